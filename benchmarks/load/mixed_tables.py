"""Tables of people and the league's AI. The AI's moves cannot be scripted, so each person picks a random legal move."""

import asyncio
import time
from dataclasses import dataclass, field
from itertools import batched
from random import Random
from typing import Any

from django.db import transaction
from picows import WSFrame, WSListener, WSMsgType, WSTransport

from benchmarks.load.driver import MAX_CONCURRENT_CONNECTS, open_socket
from league.accounts.models import Account
from league.json_codec import decode_json, encode_json
from league.tables.live.command_processor import command_processor
from league.tables.services import join_game
from werewolf.rules import Board
from werewolf.web.services import create_table

SPEECHES = (
    "I have no information yet. Seat {0} talked a lot and said little, so I suspect {0}.",
    "I am a villager. {0}'s vote yesterday made no sense to me, and I will vote for {0} today.",
)


@dataclass
class Measurements:
    # From sending a move until its acknowledgement.
    move_latencies: list[float] = field(default_factory=list)
    # From the start of an AI seat's turn to speak until a person has its speech.
    ai_speech_latencies: list[float] = field(default_factory=list)
    delivery_count: int = 0


@dataclass
class MixedTable:
    index: int
    game_id: str
    tokens: dict[int, str]


def open_mixed_tables(tokens: dict[Account, str], people_count: int, board: Board, seed: int) -> list[MixedTable]:
    """Started tables with `people_count` accounts each."""
    tables, rng = [], Random(seed)
    for index, (host, *others) in enumerate(batched(tokens, people_count, strict=True)):
        with transaction.atomic():
            deal = {"seed": f"{seed} {index}"}
            game = create_table(
                host, deal=deal, board=board.id, human_seat=rng.choice(board.seats), open_seats=len(others)
            )
            for account in others:
                join_game(account, game)
        accounts = {account.player.pk: account for account in (host, *others)}
        seats = game.seats.filter(bot="").values_list("number", "player")
        tables.append(MixedTable(index, str(game.pk), {number: tokens[accounts[player]] for number, player in seats}))
    command_processor.sessions.clear()
    return tables


class Person(WSListener):
    """Answers each turn after a random delay with the mean `think_seconds`."""

    def __init__(self, table: MixedTable, seat: int, think_seconds: float) -> None:
        self._people, self._think_seconds, self._rng = (
            table.tokens.keys(),
            think_seconds,
            Random(f"{table.index} {seat}"),
        )
        self.finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._measurements: Measurements | None = None
        self._view: dict[str, Any] = {"turn": None}
        self._answered_turn_id, self._sent_at = None, 0.0
        self._ai_speaker, self._ai_turn_opened_at = None, 0.0

    def start_playing(self, measurements: Measurements) -> None:
        self._measurements = measurements
        self._schedule_move()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type != WSMsgType.TEXT or self.finished.done():
            return
        view = decode_json(frame.get_payload_as_bytes())
        if view["type"] == "error":
            self.finished.set_exception(RuntimeError(view["detail"]))
            return
        self._view = view
        if self._measurements:
            self._record_view(view, self._measurements)
            self._schedule_move()
        if view["status"] != "running":
            self.finished.set_result(None)

    def _record_view(self, view: dict[str, Any], measurements: Measurements) -> None:
        now = time.perf_counter()
        if "ack" in view:
            measurements.move_latencies.append(now - self._sent_at)
        if "now" in view and not view["events"]:  # A heartbeat.
            return
        measurements.delivery_count += 1
        if any(event["kind"] == "speech" and event["seat"] == self._ai_speaker for event in view["events"]):
            measurements.ai_speech_latencies.append(now - self._ai_turn_opened_at)
        is_ai_speaking = view["phase"].endswith("speech") and self._people.isdisjoint(view["waiting_for"])
        speaker = view["waiting_for"][0] if is_ai_speaking and view["waiting_for"] else None
        if speaker != self._ai_speaker:
            self._ai_speaker, self._ai_turn_opened_at = speaker, now

    def _schedule_move(self) -> None:
        turn = self._view["turn"]
        if turn and turn["id"] != self._answered_turn_id:
            self._answered_turn_id = turn["id"]
            asyncio.get_running_loop().call_later(self._rng.uniform(0, 2 * self._think_seconds), self._send_move, turn)

    def _send_move(self, turn: dict[str, Any]) -> None:
        if self._view["turn"] is None or self._view["turn"]["id"] != turn["id"]:
            return  # The server has played the only possible move.
        action, offer = self._rng.choice(list(turn["actions"].items()))
        move = {"turn": turn["id"], "action": action}
        if "targets" in offer:
            move["target"] = self._rng.choice(offer["targets"])
        if action == "direction":
            move["text"] = "left"
        elif action == "speech":
            suspect = self._rng.choice([seat for seat in self._view["alive"] if seat != self._view["seat"]])
            claims = [{"kind": "suspect", "target": suspect}]
            move |= {"text": self._rng.choice(SPEECHES).format(suspect), "claims": claims, "questions": []}
        self._sent_at = time.perf_counter()
        self._transport.send(WSMsgType.TEXT, encode_json(move))


async def connect_people(tables: list[MixedTable], url: str, think_seconds: float) -> list[Person]:
    semaphore = asyncio.Semaphore(MAX_CONCURRENT_CONNECTS)

    async def connect_person(table: MixedTable, seat: int) -> Person:
        person = Person(table, seat, think_seconds)
        async with semaphore:
            await open_socket(url, table.game_id, table.tokens[seat], person)
        return person

    return await asyncio.gather(*(connect_person(table, seat) for table in tables for seat in table.tokens))


async def play_games(people: list[Person], timeout_seconds: float | None) -> Measurements:
    """Play until every game has ended, or for `timeout_seconds`."""
    measurements = Measurements()
    for person in people:
        person.start_playing(measurements)
    futures = [person.finished for person in people]
    done, _pending = await asyncio.wait(futures, timeout=timeout_seconds, return_when=asyncio.FIRST_EXCEPTION)
    for future in done:
        future.result()
    return measurements
