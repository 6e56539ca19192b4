"""`moontable records check FILE` and `moontable records export LEAGUE FILE`."""

from collections.abc import Iterator
from typing import Any, cast

from django.core.management.base import CommandError, CommandParser
from rich.console import Console

from league import commands
from league.database_setup import prepare_database
from league.errors import NotFound
from league.leagues.models import League
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from werewolf.records import Record, check_file, write_records
from werewolf.records.export import build_record
from werewolf.regulars.selectors import get_rememberable_names
from werewolf.rules import Event
from werewolf.web.game_type import WEREWOLF
from werewolf.web.table_rules import is_spoken


class Command(commands.Command):
    help = "Check Werewolf game records against the rules, or export a league's games as records."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        subcommands = parser.add_subparsers(dest="subcommand", required=True)
        check = self.add_subcommand(subcommands, "check", "Replay each record through the rules.")
        check.add_argument("file", metavar="FILE")
        export = self.add_subcommand(subcommands, "export", "Write a league's finished games, one record a line.")
        export.add_argument("league", metavar="LEAGUE")
        export.add_argument("file", metavar="FILE")
        export.add_argument("--players", action="store_true", help="Name the players. Without it, seats are anonymous.")

    def run(self, **options: Any) -> dict[str, Any]:
        if options["subcommand"] == "check":
            return _check_records(options["file"])
        return _export_records(options["league"], options["file"], options["players"])

    def describe(self, result: dict[str, Any]) -> str:
        if "file" in result and not result["games"]:
            return f"{result['file']} is empty: no table of this league has finished a game. Training stores none."
        if "file" in result:
            return f"Wrote {result['games']} games to {result['file']}."
        if not result["games"]:
            return "The file holds no games."
        lines = [
            f"{row['game']}, {row['phase']} (line {row['line']}): {row['cause']}"
            if row["phase"]
            else f"{row['game']}: {row['cause']}"
            for row in result["disagreements"]
        ]
        return "\n".join(
            [*map(_escape_unprintable, lines), f"The rules agree with {result['agree']} of {result['games']} games."]
        )

    def report(self, result: dict[str, Any], *, as_json: bool) -> None:
        super().report(result, as_json=as_json)
        if not as_json and result.get("disagreements"):
            raise CommandError(f"{len(result['disagreements'])} of {result['games']} records disagree.")


def _check_records(path: str) -> dict[str, Any]:
    results = []
    with Console(stderr=True).status("Replaying") as status:
        for failure in check_file(path):
            results.append(failure)
            if len(results) % 500 == 0:
                status.update(f"Replayed {len(results):,} games")
    disagreements = [failure for failure in results if failure]
    return {"games": len(results), "agree": len(results) - len(disagreements), "disagreements": disagreements}


def _export_records(slug: str, path: str, has_names: bool) -> dict[str, Any]:
    prepare_database()
    league = League.objects.filter(slug=slug).first()
    if league is None:
        raise NotFound("no_such_league", f"There is no league {slug!r}.")
    with Console(stderr=True).status("Exporting"):
        return {"games": write_records(path, _iterate_finished_records(league, has_names)), "file": path}


def _iterate_finished_records(league: League, has_names: bool) -> Iterator[Record]:
    games = league.games.filter(kind=WEREWOLF.key, status=Game.Status.FINISHED).order_by("ended_at")
    for game in games.iterator(chunk_size=500):
        events = [cast(Event, event) for _, event in read_stored_events(game)]
        setup = WEREWOLF.create_match(game)  # Not played: it supplies the stored board, options and mode.
        record = build_record(events, setup.board, setup.options, str(game.pk), game.language, windowed=setup.windowed)
        if is_spoken(game):
            record["spoken"] = True
        if has_names:
            record["players"] = get_rememberable_names(game)
        yield record


def _escape_unprintable(line: str) -> str:
    """Replace control characters, so that a record cannot send escape sequences to the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
