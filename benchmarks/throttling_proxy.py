"""A TCP proxy on loopback that emulates a slow link.

Chromium's own throttling delays each request once, and omits the handshakes of new connections and of WebSockets.
"""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

SEGMENT_BYTES = 1460


@dataclass
class Link:
    """One direction of the link. All connections share its bandwidth."""

    bits_per_second: float
    delay_seconds: float
    _idle_at: float = 0

    async def forward_stream(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()
        with suppress(ConnectionError):
            while segment := await reader.read(SEGMENT_BYTES):
                self._idle_at = sent_at = max(self._idle_at, time.monotonic()) + 8 * len(segment) / self.bits_per_second
                loop.call_at(sent_at + self.delay_seconds, _write_if_open, writer, segment)
                # Reading ahead by at most the delay keeps the link busy, and interleaves the connections.
                await asyncio.sleep(sent_at - time.monotonic() - self.delay_seconds)
        await asyncio.sleep(max(0, self._idle_at - time.monotonic()) + self.delay_seconds)
        writer.close()


def _write_if_open(writer: asyncio.StreamWriter, segment: bytes) -> None:
    if not writer.is_closing():
        writer.write(segment)


@contextmanager
def run_throttling_proxy(server_port: int, downlink: Link, uplink: Link) -> Iterator[str]:
    """Yield the URL of a proxy for the server on `server_port`."""

    async def relay_connection(client_reader: asyncio.StreamReader, client_writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(uplink.delay_seconds + downlink.delay_seconds)  # The TCP handshake.
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", server_port)
        await asyncio.gather(
            uplink.forward_stream(client_reader, server_writer), downlink.forward_stream(server_reader, client_writer)
        )

    async def stop_proxy() -> None:
        proxy.close()
        proxy.abort_clients()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    loop = asyncio.new_event_loop()
    proxy = loop.run_until_complete(asyncio.start_server(relay_connection, "127.0.0.1", 0))
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    finally:
        asyncio.run_coroutine_threadsafe(stop_proxy(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
