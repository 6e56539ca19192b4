"""`moontable duel A B`: compares two players, each playing a whole side."""

import json
from typing import Any

import django
from django.core.management.base import CommandParser

from league import commands
from league.database_setup import prepare_database
from league.errors import ServiceError
from werewolf.players import get_player_factory
from werewolf.players.duel import Duel, summarize_results
from werewolf.players.python_players import allow_python_players
from werewolf.rules import DEFAULT_BOARD, PRESETS, Board, Options, load_board

MAX_DEALS = 1_000_000


class Command(commands.Command):
    help = "Play two Werewolf players against each other: each deal twice, with the sides swapped. Stores nothing."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        names = "random, textbook, blank, builtin, league:SLUG[@GENERATION], llm:NAME or python:module:Class."
        parser.add_argument("a", metavar="A", help=names)
        parser.add_argument("b", metavar="B", help="The opponent, named in the same way.")
        parser.add_argument("--games", type=int, default=200, help="How many deals (default 200).")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--board", default=DEFAULT_BOARD.id, metavar="ID", help="Default: %(default)s.")
        parser.add_argument("--rules", default="classic", help="classic, club, or a JSON object of options.")
        parser.add_argument("--language", choices=("en", "zh"), default="en")
        parser.add_argument("--workers", type=int, help="How many processes (default: every core, if that pays).")

    def run(self, **options: Any) -> dict[str, Any]:
        a, b, deal_count = options["a"], options["b"], options["games"]
        if not 1 <= deal_count <= MAX_DEALS:
            raise ServiceError("bad_games", f"--games is {deal_count:,}; it must be from 1 to {MAX_DEALS:,}.")
        if any(name.startswith(("league:", "llm:")) for name in (a, b)):
            prepare_database()
        board, results = load_board(options["board"]), []
        # A worker process needs Django to unpickle a model player.
        initializer = django.setup if any(name.startswith("llm:") for name in (a, b)) else None
        with allow_python_players():
            duel = Duel(
                get_player_factory(a),
                get_player_factory(b),
                options["seed"],
                _parse_rules(options["rules"], board),
                options["language"],
                board,
            )
            with commands.show_progress("Deals", deal_count) as advance:
                for result in duel.play_deals(deal_count, options["workers"], initializer):
                    results.append(result)
                    advance(1)
        return {"a": a, "b": b, "board": board.id, "seed": options["seed"], **summarize_results(results)}

    def describe(self, result: dict[str, Any]) -> str:
        low, high = result["interval"]
        return "\n".join(
            [
                f"{result['a']} scores {result['a_score']:.1%} against {result['b']} (95%: {low:.1%} to {high:.1%})",
                f"  as the village  {result['a_village']:.1%}",
                f"  as the wolves   {result['a_wolves']:.1%}",
                f"{result['games']} games, {result['games_per_cpu_second']:g} a CPU second; "
                f"{result['stalemates']} stalemates; {result['fallbacks']} moves replaced",
                *(
                    f"  {row['count']} by {result[row['player']]}: {row['reason']}"
                    for row in result["fallback_reasons"]
                ),
            ]
        )


def _parse_rules(text: str, board: Board) -> Options:
    try:
        return board.parse_options(text if text in PRESETS else json.loads(text))
    except json.JSONDecodeError:
        raise ServiceError(
            "bad_rules", f"--rules must be {' or '.join(PRESETS)}, or a JSON object of options."
        ) from None
