"""Precomputed games, so that the load driver spends no CPU on decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from random import Random
from typing import Any

from django.db import transaction

from league.accounts.models import Account
from league.accounts.services import create_account, create_token
from league.json_codec import encode_json
from league.leagues.models import OPEN_SLUG, League
from league.tables.live.command_processor import command_processor
from league.tables.services import join_game
from werewolf import rules
from werewolf.players import make_player
from werewolf.talk import read_questions
from werewolf.web.services import create_table

Signature = tuple[Any, ...]


@dataclass
class Move:
    seat: int
    frame: bytes
    # The view signature that each affected seat must receive.
    expected: dict[int, Signature]


@dataclass
class Script:
    game_id: str
    tokens: dict[int, str]
    moves: list[Move]


def get_view_signature(view: dict[str, Any]) -> Signature:
    return view["n"], view["turn"] and view["turn"]["id"], view["phase"], view["waiting_for"]


def create_accounts(count: int, bot_delay_seconds: float = 0) -> dict[Account, str]:
    """Create accounts with tokens, and disable the open league's pauses, which would dominate the timings."""
    pauses = {"night_pause": 0, "death_pause": 0, "bot_delay": bot_delay_seconds, "timeout": 3600, "cap": 3600}
    League.objects.filter(slug=OPEN_SLUG).update(game_settings={"werewolf": pauses})
    with transaction.atomic():
        return {(account := create_account(f"player{number}")): create_token(account) for number in range(count)}


def open_tables(tokens: dict[Account, str], seed: int, board: rules.Board = rules.DEFAULT_BOARD) -> list[Script]:
    """Rated tables with an account in every seat, started and waiting for their first move."""
    groups = batched(tokens, len(board.seats), strict=True)
    with transaction.atomic():
        scripts = [
            _open_table(accounts, tokens, f"{seed} {index * len(accounts)}", board)
            for index, accounts in enumerate(groups)
        ]
    command_processor.sessions.clear()
    return scripts


def _open_table(accounts: Sequence[Account], tokens: dict[Account, str], seed: str, board: rules.Board) -> Script:
    roles = rules.deal(Random(seed), board)
    deal = {"roles": [roles[seat] for seat in board.seats], "seed": seed}
    game = create_table(accounts[0], deal=deal, board=board.id, human_seat=1, open_seats=len(accounts) - 1)
    seats = {1: tokens[accounts[0]]} | {join_game(account, game): tokens[account] for account in accounts[1:]}
    game.refresh_from_db()
    return Script(str(game.id), seats, _precompute_moves(game.game_type.create_match(game), Random(seed)))


def _precompute_moves(match: rules.Game, rng: Random) -> list[Move]:
    players = {seat: make_player("textbook", rng.getrandbits(32)) for seat in match.board.seats}
    viewers = {seat: rules.Viewer(match, seat) for seat in match.board.seats}
    counts, counted = dict.fromkeys(match.board.seats, 0), 0

    def get_signatures() -> dict[int, Signature]:
        nonlocal counted
        for audience, _ in match.events[counted:]:
            for seat in counts:
                counts[seat] += audience >> seat & 1
        counted = len(match.events)
        turns = {seat: {"id": turn.id} for seat, turn in match.turns.items()}
        return {
            s: get_view_signature({**match.get_summary(s), "n": counts[s], "turn": turns.get(s)})
            for s in match.board.seats
        }

    moves, before = [], get_signatures()
    while not match.over:
        seat, turn = next(iter(match.turns.items()))
        move = {**players[seat].act(viewers[seat].view()), "turn": turn.id}
        if move["action"] == "speech":  # The page sends the chips that it has shown under the text.
            move["questions"] = read_questions(move["text"], seat, board=match.board)
        match.move(seat, move)
        after = get_signatures()
        moves.append(Move(seat, encode_json(move), {s: after[s] for s in after if after[s] != before[s]}))
        before = after
    return moves
