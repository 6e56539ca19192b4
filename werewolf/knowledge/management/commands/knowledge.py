"""`moontable knowledge`: import, export, learn from records, and check."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db.models import F, Sum

from league import commands
from league.errors import ServiceError
from league.leagues.models import League
from werewolf.knowledge.models import BoardMeasurement, KnowledgeBase, Measurement
from werewolf.knowledge.services import import_export
from werewolf.knowledge.services.generations import get_or_create_knowledge_base, retain_current_generation
from werewolf.knowledge.services.players import get_league_by_slug
from werewolf.records import read_records, replay

# These load NumPy, which the import subcommand does not need.
lazy from werewolf.knowledge.measurements import list_generation_strengths
lazy from werewolf.knowledge.services.evaluation import DEALS_PER_STEP, run_evaluation_step
lazy from werewolf.knowledge.services.offline_learning import learn_from_records
lazy from werewolf.knowledge.services.rebuilding import rebuild_legacy_generation
lazy from werewolf.players.training import FinishedGame


class Command(commands.Command):
    help = "Work with a league's knowledge base."

    def add_arguments(self, parser: CommandParser) -> None:
        subparsers = parser.add_subparsers(dest="subcommand", required=True)
        for name, summary in (
            ("import", "Add the written lessons of a knowledge.json file."),
            ("export", "Write the league's lessons as knowledge.json."),
            ("learn", "Learn from game records, one to a line."),
            ("check", "Measure the league's generations now, as a running server does in the background."),
        ):
            subparser = self.add_subcommand(subparsers, name, summary)
            subparser.add_argument("league", help="The league's slug, such as open.")
            if name != "check":
                subparser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        league = get_league_by_slug(options["league"])
        if options["subcommand"] == "check":
            return _evaluate_generations(league)
        return {"import": _import_file, "export": _export_file, "learn": _learn_from_file}[options["subcommand"]](
            league, options["file"]
        )


def _import_file(league: League, path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            entries = import_export.read_entries(file, str(path))
    except OSError as error:
        raise ServiceError("bad_file", f"Cannot read {path}: {error.strerror}.") from None
    return import_export.import_lessons(league, entries)


def _export_file(league: League, path: Path) -> dict[str, Any]:
    document = import_export.export_lessons(league)
    try:
        path.write_bytes(import_export.encode_document(document))
    except OSError as error:
        raise ServiceError("bad_file", f"Cannot write {path}: {error.strerror}.") from None
    return {name: len(lessons) for name, lessons in document.items()}


def _learn_from_file(league: League, path: Path) -> dict[str, Any]:
    total = sum(1 for _record in read_records(path)) if path.is_file() else None  # A pipe can be read only once.
    spoken_ids: list[str | int] = []

    def iterate_games(advance: Callable[[int], None]) -> Iterator[tuple[str, FinishedGame]]:
        for record in read_records(path):
            game = FinishedGame.from_game(replay(record), record.get("players"))
            if record.get("spoken"):  # Its speeches are incomplete.
                spoken_ids.append(record["id"])
            else:
                yield str(record["id"]), game
            advance(1)

    with commands.show_progress("Learning", total) as advance:
        result = learn_from_records(league, iterate_games(advance))
    skipped_count = result.skipped_count + len(spoken_ids)
    if not result.learned_count + skipped_count:
        raise ServiceError("bad_file", f"{path} contains no records.")
    return {"games": result.learned_count, "skipped": skipped_count, "generation": result.generation}


def _count_remaining_deals(league: League) -> int:
    remaining = Sum(F("target_deals") - F("deals"), default=0)
    measurements = (model.objects.filter(generation__base=league.pk) for model in (Measurement, BoardMeasurement))
    return sum(rows.aggregate(remaining=remaining)["remaining"] for rows in measurements)


def _evaluate_generations(league: League) -> dict[str, Any]:
    retain_current_generation(rebuild_legacy_generation(get_or_create_knowledge_base(league)).pk)
    bases = KnowledgeBase.objects.filter(pk=league.pk)
    # An evaluation can raise `target_deals`; the additional deals get a new progress bar.
    while run_evaluation_step(bases):
        if remaining_deals := _count_remaining_deals(league):
            with commands.show_progress("Deals", remaining_deals) as advance:
                for _step in range(remaining_deals // DEALS_PER_STEP):
                    run_evaluation_step(bases)
                    advance(DEALS_PER_STEP)
    latest = list_generation_strengths(league)[-1]
    return {
        "generation": bases.get().generation,
        "deals": latest.deals,
        "village": latest.village.rate,
        "wolves": latest.wolves.rate,
        "ballots_on_wolves": latest.ballots.rate if latest.ballots else None,
    }
