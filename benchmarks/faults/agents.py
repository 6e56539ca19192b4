"""An agent that plays one seat by REST or by socket, and records what it sent and received."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.faults.network import (
    DUPLICATE_PROBABILITY,
    RETRY_SECONDS,
    TIMEOUT_SECONDS,
    Credentials,
    Json,
    UnexpectedResponse,
    UnreliableNetwork,
)
from bidding.rules.messages import seal_bid
from league.json_codec import decode_json, encode_json
from werewolf.players import make_player

# The probability of each client fault, for each move.
DROP_PROBABILITY, STALL_PROBABILITY = 0.05, 0.02
STALL_SECONDS = 2


@dataclass
class SeatLog:
    """The events that one seat received and the moves that it sent, for comparison with the database."""

    game_id: str
    seat: int = 0
    events: list[Json] = field(default_factory=list)
    sent: dict[int, Json] = field(default_factory=dict)
    acknowledged: set[int] = field(default_factory=set)


class Agent:
    def __init__(self, network: UnreliableNetwork, credentials: Credentials, kind: str, seat_log: SeatLog) -> None:
        self.network, self.credentials, self.kind, self.seat_log = network, credentials, kind, seat_log
        self._werewolf = make_player("random", network.rng.getrandbits(32))
        self._reveal: Json = {}

    async def play_by_rest(self) -> None:
        path = f"{self.kind}/games/{self.seat_log.game_id}/"
        while True:
            view = await self.network.call_api(self.credentials, f"{path}?after={len(self.seat_log.events)}&wait=10")
            if self._record_view(view):
                return
            if move := await self._prepare_move(view):
                await self.network.call_api(self.credentials, f"{path}actions/", move)
                self._record_acknowledgement(move["turn"])
            elif view["turn"]:
                await asyncio.sleep(RETRY_SECONDS)

    async def play_by_socket(self) -> None:
        while True:
            origin = self.network.rng.choice(self.network.urls)
            url = f"ws{origin.removeprefix('http')}/ws/{self.kind}/{self.seat_log.game_id}/"
            with suppress(OSError, WebSocketException):
                async with connect(
                    f"{url}?after={len(self.seat_log.events)}",
                    additional_headers={**self.credentials, "Origin": origin},
                    proxy=None,
                    ping_interval=None,
                ) as socket:
                    if await self._exchange_frames(socket):
                        return
            await asyncio.sleep(RETRY_SECONDS)

    async def _exchange_frames(self, socket: ClientConnection) -> bool:
        answered = None
        while True:
            frame = decode_json(await asyncio.wait_for(socket.recv(), TIMEOUT_SECONDS))
            if frame["type"] == "error" and frame["code"] == "not_stored":
                self.network.counts["refused_as_unavailable"] += 1
                return False
            if frame["type"] == "error":
                raise UnexpectedResponse(f"A socket of {self.seat_log.game_id} said {frame}")
            if "ack" in frame:
                self._record_acknowledgement(frame["ack"]["turn"])
            if self._record_view(frame):
                return True
            if frame["turn"] and frame["turn"]["id"] != answered and (move := await self._prepare_move(frame)):
                answered = move["turn"]
                for _ in range(1 + self.network.draw_fault("frames_sent_twice", DUPLICATE_PROBABILITY)):
                    await socket.send(encode_json(move), text=True)
                if self.network.draw_fault("sockets_dropped", DROP_PROBABILITY):
                    socket.transport.abort()

    def _record_view(self, view: Json) -> bool:
        """Record `view`'s events and return whether the game is over. A duplicate client may have recorded some."""
        known = self.seat_log.events
        self.seat_log.seat = view["seat"]
        for event in view["events"]:
            if event["n"] == len(known) + 1:
                known.append(event)
            elif known[event["n"] - 1 : event["n"]] != [event]:
                raise UnexpectedResponse(
                    f"Event {event['n']} of {self.seat_log.game_id} came after a gap, or has changed."
                )
        return view["status"] in ("finished", "aborted")

    async def _prepare_move(self, view: Json) -> Json | None:
        """Return the move for the open turn. An acknowledged move is never resent, so a lost one stalls the game."""
        turn = view["turn"]
        if not turn or turn["id"] in self.seat_log.acknowledged:
            return None
        if turn["id"] not in self.seat_log.sent:
            self.seat_log.sent[turn["id"]] = {**self._choose_move(view), "turn": turn["id"]}
        if self.network.allow_stalls and self.network.draw_fault("clients_stalled", STALL_PROBABILITY):
            await asyncio.sleep(STALL_SECONDS)
        return self.seat_log.sent[turn["id"]]

    def _choose_move(self, view: Json) -> Json:
        rng = self.network.rng
        if self.kind == "werewolf":
            move = self._werewolf.act(view)
            return {**move, "text": f"Note {rng.random()}", "claims": []} if move["action"] == "speech" else move
        if offer := view["turn"]["actions"].get("commit"):
            bid = rng.randint(offer["min_bid"], offer["max_bid"])
            commit, self._reveal = seal_bid(offer["round"], bid, rng.randbytes(16).hex())
            return commit
        return self._reveal

    def _record_acknowledgement(self, turn_id: int) -> None:
        self.network.counts["moves_acknowledged"] += turn_id not in self.seat_log.acknowledged
        self.seat_log.acknowledged.add(turn_id)
