"""Delivery of moves through REST and MCP long polling, in real nine-agent games against `moontable serve`.

python -m benchmarks.polling --tables 100 --json

Each table makes a move a second, and starts at a random point of its game. A seat with no turn always has a long poll
open. A seat with a turn cannot wait, so it reads its view after the acknowledgement of any move that changes it.
A latency runs from a move's scheduled time until it is acknowledged and every seat that may see it has it.
"""

import argparse
import asyncio
import gc
import json
import time
from random import Random
from typing import Any
from uuid import UUID

import aiohttp
import uvloop
from django.db import transaction

from benchmarks.load.site import Server, create_temporary_site, run_server
from league.json_codec import decode_json, encode_json
lazy from benchmarks.load.scripts import Move, Script, create_accounts, open_tables
lazy from league.tables.live.command_processor import command_processor
lazy from league.tables.services import submit_move

type Json = dict[str, Any]
# A view's `n`, and the id of its turn.
type Position = tuple[int, int | None]

# The last revision with a handshake, which most clients use, and the first without one.
HANDSHAKE_REVISION, ENVELOPE_REVISION = "2025-11-25", "2026-07-28"
# Most agents send only the text of a speech, so the server must parse it.
SPEECH_ANNOTATIONS = ("claims", "questions", "answers")
WAIT_SECONDS = 45
WARM_UP_SECONDS = 2


class RestClient:
    request_count = 0

    def __init__(self, http: aiohttp.ClientSession, game_id: str, token: str) -> None:
        self.http, self.game_id = http, game_id
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    async def get_view(self, after: int, wait: int) -> Json:
        return await self.send_request("GET", f"/api/v1/werewolf/games/{self.game_id}/?after={after}&wait={wait}")

    async def send_move(self, move: Json) -> Json:
        return await self.send_request("POST", f"/api/v1/werewolf/games/{self.game_id}/actions/", encode_json(move))

    async def send_request(self, method: str, path: str, body: bytes | None = None, **headers: str) -> Json:
        RestClient.request_count += 1
        async with self.http.request(method, path, data=body, headers=self.headers | headers) as response:
            return decode_json(await response.read())


class McpClient(RestClient):
    """Uses plain JSON-RPC, so that the SDK client's overhead is not measured."""

    revision = HANDSHAKE_REVISION

    async def get_view(self, after: int, wait: int) -> Json:
        return await self.call_tool("werewolf_wait", {"after": after, "wait": wait})

    async def send_move(self, move: Json) -> Json:
        return await self.call_tool("werewolf_act", move)

    async def call_tool(self, name: str, arguments: Json) -> Json:
        params: Json = {"name": name, "arguments": {"game_id": self.game_id, **arguments}}
        headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": self.revision}
        if self.revision == ENVELOPE_REVISION:
            headers |= {"Mcp-Method": "tools/call", "Mcp-Name": name}
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": self.revision,
                "io.modelcontextprotocol/clientCapabilities": {},
            }
        body = encode_json({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        result = (await self.send_request("POST", "/mcp", body, **headers))["result"]
        assert not result["isError"], result
        return result["structuredContent"]


class Table:
    def __init__(self, clients: dict[int, RestClient], moves: list[Move]) -> None:
        self.clients, self.moves = clients, iter(moves)
        self.positions: dict[int, Position] = {}
        self.expected_positions: dict[int, Position] = {}
        self.is_delivered = asyncio.Event()
        self.read_requests = {seat: asyncio.Event() for seat in clients}

    async def read_view(self, seat: int, wait: int) -> Json:
        after, _turn_id = self.positions.get(seat, (0, None))
        view = await self.clients[seat].get_view(after, wait)
        assert len(view["events"]) == view["n"] - after
        self.positions[seat] = view["n"], view["turn"] and view["turn"]["id"]
        if self.expected_positions.get(seat) == self.positions[seat]:
            del self.expected_positions[seat]
            if not self.expected_positions:
                self.is_delivered.set()
        return view

    async def read_initial_views(self) -> None:
        for seat in self.clients:
            await self.read_view(seat, 0)

    async def poll_views(self, seat: int) -> None:
        while True:
            if self.positions[seat][1] is not None:
                await self.read_requests[seat].wait()
                self.read_requests[seat].clear()
            if (await self.read_view(seat, WAIT_SECONDS))["status"] != "running":
                return

    async def play_move(self, move: Move) -> None:
        positions = {seat: signature[:2] for seat, signature in move.expected.items()}
        seats_to_wake = [
            seat for seat in positions if self.positions[seat][1] and positions[seat] != self.positions[seat]
        ]
        # A turn that closes with no event, as after a secret ballot, ends no long poll.
        self.expected_positions = {
            seat: (n, turn_id)
            for seat, (n, turn_id) in positions.items()
            if n > self.positions[seat][0] or turn_id not in (None, self.positions[seat][1])
        }
        self.is_delivered.clear()
        fields = {name: value for name, value in decode_json(move.frame).items() if name not in SPEECH_ANNOTATIONS}
        await self.clients[move.seat].send_move(fields)
        for seat in seats_to_wake:
            self.positions[seat] = self.positions[seat][0], positions[seat][1]
            self.read_requests[seat].set()
        if self.expected_positions:
            await self.is_delivered.wait()

    async def play_paced(self, start: float, seconds: int) -> list[float]:
        latencies = []
        for second in range(seconds):
            await asyncio.sleep(start + second - time.perf_counter())
            await self.play_move(next(self.moves))
            latencies.append(time.perf_counter() - start - second)
        return latencies


def advance_tables(scripts: list[Script], remaining_move_count: int) -> None:
    """Play a random number of each table's moves in this process, so that the timed moves cover every phase."""
    rng = Random(0)
    with transaction.atomic():
        for script in scripts:
            assert len(script.moves) >= remaining_move_count, f"A game has only {len(script.moves)} moves."
            for _ in range(rng.randint(0, len(script.moves) - remaining_move_count)):
                move = script.moves.pop(0)
                submit_move(UUID(script.game_id), move.seat, decode_json(move.frame))
    command_processor.sessions.clear()


async def play_tables(tables: list[Table], seconds: int) -> list[float]:
    rng, start = Random(0), time.perf_counter()
    results = await asyncio.gather(*(table.play_paced(start + rng.random(), seconds) for table in tables))
    return sorted(latency for latencies in results for latency in latencies)


async def measure_interface(server: Server, client: type[RestClient], scripts: list[Script], seconds: int) -> Json:
    session = aiohttp.ClientSession(
        server.url,
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        raise_for_status=True,
    )
    async with session as http, asyncio.TaskGroup() as group:
        tables = [
            Table({seat: client(http, script.game_id, token) for seat, token in script.tokens.items()}, script.moves)
            for script in scripts
        ]
        await asyncio.gather(*(table.read_initial_views() for table in tables))
        polls = [group.create_task(table.poll_views(seat)) for table in tables for seat in table.clients]
        await play_tables(tables, WARM_UP_SECONDS)
        gc.freeze()  # A full collection in the driver would count as latency.
        cpu_seconds_before, RestClient.request_count = server.get_cpu_seconds(), 0
        latencies = await play_tables(tables, seconds)
        cpu_seconds = server.get_cpu_seconds() - cpu_seconds_before
        for poll in polls:
            poll.cancel()
    return {
        **{f"p{rank}_ms": round(latencies[(len(latencies) - 1) * rank // 100] * 1000, 1) for rank in (50, 99)},
        "requests_per_move": round(RestClient.request_count / len(latencies), 1),
        "server_cpu_ms_per_request": round(cpu_seconds * 1000 / RestClient.request_count, 2),
        "memory_mb": server.get_rss_megabytes(),
    }


def main() -> None:
    clients = {"rest": RestClient, "mcp": McpClient}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    parser.add_argument("--interfaces", nargs="+", choices=clients, default=list(clients))
    parser.add_argument("--mcp-revision", choices=[HANDSHAKE_REVISION, ENVELOPE_REVISION], default=HANDSHAKE_REVISION)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    McpClient.revision, result = options.mcp_revision, {"tables": options.tables, "server": options.server}
    with create_temporary_site():
        tokens = create_accounts(options.tables * 9)
        for interface in options.interfaces:
            scripts = open_tables(tokens, seed=1)
            advance_tables(scripts, WARM_UP_SECONDS + options.seconds)
            with run_server("--server", options.server) as server:
                figures = uvloop.run(measure_interface(server, clients[interface], scripts, options.seconds))
            result |= {f"{interface}_{name}": value for name, value in figures.items()}
    print(json.dumps(result, indent=None if options.json else 2))


if __name__ == "__main__":
    main()
