"""Replays a stored game's step log into the choices that its seats made."""

from typing import cast

from league.tables.live.game_session import GameSession
from league.tables.models import Game
from league.tables.selectors import iterate_replay
from werewolf.knowledge.decision_trace import Choice, create_choice
from werewolf.knowledge.finished_games import create_match
from werewolf.rules import Game as Match
from werewolf.rules import Move
from werewolf.rules.pack import PACK_PHASE


def list_substitute_turns(game: Game) -> set[tuple[int, int]]:
    """Return the seat and the id of each turn that the AI played for an absent player."""
    return GameSession(game).substitute_turns if game.seats.filter(bot="").exists() else set()


def replay_choices(game: Game) -> tuple[Match, list[Choice]]:
    match, substitute_turns = create_match(game), list_substitute_turns(game)
    choices: list[Choice | None] = []
    for step in iterate_replay(game, match):
        if step.action in ("move", "timeout"):
            choices.append(create_choice(match, step.seat, cast("Move", step.data) if step.action == "move" else None))
        elif step.action == "resume" and match.windowed:
            # The end of a window times out its open turns. A wolf may leave the pick to its packmates.
            seats = [seat for seat, turn in match.turns.items() if turn.phase != PACK_PHASE]
            choices += [create_choice(match, seat, None) for seat in seats]
    return match, [
        choice._replace(is_substitute=(choice.seat, choice.turn) in substitute_turns) for choice in choices if choice
    ]
