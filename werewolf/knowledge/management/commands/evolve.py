"""`moontable evolve`: trains a league's model parameters on simulated games."""

import os
import signal
from typing import Any

from django.core.management.base import CommandError, CommandParser

from league import commands
from league.errors import ServiceError
from league.leagues.models import League
from league.leagues.services import create_league
from werewolf.knowledge.models import Training
from werewolf.knowledge.services.generations import get_knowledge_base, get_or_create_knowledge_base
from werewolf.knowledge.services.queues import get_or_create_training
from werewolf.knowledge.services.training import run_training
from werewolf.players import get_player_factory
from werewolf.players.duel import Duel
from werewolf.players.python_players import allow_python_players
from werewolf.rules import DEFAULT_BOARD, load_board

MAX_TRAINING_GAMES = 100_000_000
INTERRUPTED_EXIT_CODE = 130


def _get_cpu_seconds() -> float:
    """Return the CPU time of this process and of its terminated child processes."""
    return sum(os.times()[:4])


def _validate_numbers(games: int, workers: int, seed: int) -> None:
    if not 0 <= games <= MAX_TRAINING_GAMES:
        raise ServiceError("bad_number", f"--games is {games:,}; it must be from 0 to {MAX_TRAINING_GAMES:,}.")
    if workers < 1:
        raise ServiceError("bad_number", f"--workers is {workers}; it must be at least 1.")
    if abs(seed) >= 2**63:
        raise ServiceError("bad_number", f"--seed is {seed}; it must fit in a signed 64-bit integer.")


class Command(commands.Command):
    help = "Play all-AI games that a league learns from. After an interruption, the same command resumes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league", help="The league's slug, such as open. The league is created if needed.")
        parser.add_argument("--games", type=int, default=1000)
        parser.add_argument("--against", default="", metavar="PLAYER", help="Train against this player alone.")
        parser.add_argument("--blank", action="store_true", help="Start a new league with no knowledge.")
        parser.add_argument("--board", default=DEFAULT_BOARD.id, metavar="ID", help="Default: %(default)s.")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--workers", type=int, default=os.cpu_count() or 1, help="Default: one for each core.")

    def _validate_opponent(self, name: str) -> None:
        """Resolve `name` before a league is created, and warn if a `python:` player fails a move in a test game."""
        opponent = get_player_factory(name)
        if name.startswith("python:") and (
            failures := Duel(get_player_factory("textbook"), opponent).play_deal(0).fallbacks
        ):
            self.stderr.write(f"{name} failed a move in a test game; failed moves are passed: {failures[0][1]}")

    @allow_python_players()
    def run(self, **options: Any) -> dict[str, Any]:
        _validate_numbers(options["games"], options["workers"], options["seed"])
        if options["against"]:
            self._validate_opponent(options["against"])
        board = load_board(options["board"])
        league = _get_or_create_league(options["league"], options["blank"])
        training = get_or_create_training(league, options["games"], options["seed"], options["against"], board.id)
        resumed_at, initial_cpu_seconds = training.done, _get_cpu_seconds()
        _train_with_progress(training, options["workers"])
        base = get_knowledge_base(league.pk)
        return {
            "league": league.slug,
            "generation": base.generation,
            "games": training.games - resumed_at,
            "resumed_at": resumed_at,
            "games_learned_from": base.games,
            "games_per_cpu_second": round(
                (training.games - resumed_at) / max(_get_cpu_seconds() - initial_cpu_seconds, 0.01), 1
            ),
        }


def _get_or_create_league(slug: str, blank: bool) -> League:
    league = League.objects.filter(slug=slug).first() or create_league(slug)
    if not get_or_create_knowledge_base(league, blank).began_blank and blank:
        raise ServiceError(
            "not_blank",
            f"The league {slug} already has knowledge, which --blank would discard. "
            "Choose a new name, or start it again from nothing in the admin.",
        )
    return league


def _train_with_progress(training: Training, workers: int) -> None:
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    reported_count = 0
    try:
        with commands.show_progress("Training", training.games) as advance:

            def report_progress(game_count: int) -> None:
                nonlocal reported_count
                advance(game_count - reported_count)
                reported_count = game_count

            report_progress(training.done)
            run_training(training, workers, report_progress)
    except KeyboardInterrupt:
        training.refresh_from_db()
        message = f"Stopped after {training.done} of {training.games} games. Run the same command to resume."
        raise CommandError(message, returncode=INTERRUPTED_EXIT_CODE) from None
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
