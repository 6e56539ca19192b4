"""Plays scripts over signed-in WebSockets, one to a seat, and times each move until every seat has it."""

import asyncio
import time
from random import Random
from typing import Any, TypedDict

import msgspec
from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from benchmarks.load.scripts import Move, Script, Signature, get_view_signature

MAX_CONCURRENT_CONNECTS = 4


class Frame(TypedDict, total=False):
    """The fields that the driver reads. It shares the cores with the server, so it only validates the others."""

    type: str
    detail: str
    n: int
    turn: dict[str, Any] | None
    phase: str
    waiting_for: list[int]


decode_frame = msgspec.json.Decoder(Frame).decode


class Table:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.moves = iter(script.moves)
        self.sockets: dict[int, WSTransport] = {}
        self.awaited: dict[int, Signature] = {}
        # The frames that have carried a move's news to a seat.
        self.delivery_count = 0
        self.done: asyncio.Future[None] | None = None

    async def connect(self, url: str) -> None:
        for seat, token in self.script.tokens.items():
            self.sockets[seat] = await open_socket(url, self.script.game_id, token, Seat(self, seat))

    def close(self) -> None:
        for socket in self.sockets.values():
            socket.send_close()
            socket.disconnect()

    async def play(self, move: Move) -> None:
        self.awaited, self.done = dict(move.expected), asyncio.get_running_loop().create_future()
        self.sockets[move.seat].send(WSMsgType.TEXT, move.frame)
        await self.done

    def handle_frame(self, seat: int, frame: Frame) -> None:
        if frame["type"] == "error":
            self.done.set_exception(RuntimeError(frame["detail"]))
        elif self.awaited.get(seat) == get_view_signature(frame):
            del self.awaited[seat]
            self.delivery_count += 1
            if not self.awaited:
                self.done.set_result(None)


class Seat(WSListener):
    def __init__(self, table: Table, number: int) -> None:
        self.table, self.number = table, number

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.TEXT:
            self.table.handle_frame(self.number, decode_frame(frame.get_payload_as_bytes()))


async def open_socket(url: str, game_id: str, token: str, listener: WSListener) -> WSTransport:
    transport, _listener = await ws_connect(
        lambda: listener,
        f"{url.replace('http', 'ws', 1)}/ws/werewolf/{game_id}/",
        extra_headers={"Authorization": f"Bearer {token}"},
        websocket_handshake_timeout=60,
    )
    return transport


async def connect_tables(scripts: list[Script], urls: list[str]) -> list[Table]:
    tables, semaphore = [Table(script) for script in scripts], asyncio.Semaphore(MAX_CONCURRENT_CONNECTS)

    async def connect_table(number: int) -> None:
        async with semaphore:
            await tables[number].connect(urls[number % len(urls)])

    await asyncio.gather(*map(connect_table, range(len(tables))))
    return tables


async def play_unpaced(tables: list[Table], max_moves: int | None = None) -> list[float]:
    """Send each table's next move once the last is delivered, up to `max_moves`. Returns the latencies."""
    latencies = []

    async def play_table(table: Table) -> None:
        for count, move in enumerate(table.moves, 1):
            sent = time.perf_counter()
            await table.play(move)
            latencies.append(time.perf_counter() - sent)
            if count == max_moves:
                return

    await asyncio.gather(*map(play_table, tables))
    return latencies


async def play_paced(tables: list[Table], seconds: int) -> list[float]:
    """Send one move a second at each table. Each latency is measured from the move's scheduled time."""
    latencies, start, rng = [], time.perf_counter(), Random(0)

    async def play_table(table: Table, offset: float) -> None:
        for second, move in zip(range(seconds), table.moves, strict=False):
            due = start + offset + second
            await asyncio.sleep(due - time.perf_counter())
            await table.play(move)
            latencies.append(time.perf_counter() - due)

    await asyncio.gather(*(play_table(table, rng.random()) for table in tables))
    return latencies
