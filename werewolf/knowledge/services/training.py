"""Training runs on simulated games. The games are not stored and do not affect ratings."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress

import django
from django.db.models import F, Sum
from django.utils import timezone

from league.errors import Conflict, ServiceError
from werewolf.knowledge.models import Generation, KnowledgeBase, Training
from werewolf.knowledge.services.generations import (
    GenerationConflictError,
    add_generation,
    extend_gain_measurement,
    get_or_create_knowledge_base,
    load_current_parameters,
    record_boards,
    retain_generation,
)
from werewolf.knowledge.services.offline_learning import rebase_and_store_generation
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.rebuilding import rebuild_legacy_generation
from werewolf.knowledge.services.review_lessons import record_tally
from werewolf.players import PlayerFactory, get_player_factory
from werewolf.players.builtin import ModelParameters
from werewolf.players.training import train
from werewolf.players.training.findings import Tally
from werewolf.rules import load_board

State = Training.State

CHECKPOINT_SECONDS = 10
MAX_PAST_OPPONENTS = 3
LONG_RUN_GAMES = 1_000  # The gain of a run of at least this length is measured more precisely.


class LeaseLostError(Conflict):
    def __init__(self) -> None:
        super().__init__("superseded", "This training run was stopped in the admin, or taken over by another command.")


def get_next_milestone(games: int) -> int:
    """Return the first of 10, 20, 50, 100, 200… above `games`. Training retains and measures a generation at each."""
    return next(step * 10**power for power in range(1, 20) for step in (1, 2, 5) if step * 10**power > games)


def _resolve_opponent(name: str) -> ModelParameters | PlayerFactory | None:
    """Return parameters where there are any, because such an opponent needs no speech text and plays faster."""
    if name.startswith("league:"):
        return load_parameters_by_name(name.removeprefix("league:"))
    if name in ("blank", "builtin"):
        return ModelParameters.blank() if name == "blank" else ModelParameters.shipped()
    return get_player_factory(name) if name else None


class _TrainingRun:
    """Holds the lease on a `Training` row, and the parameters learned since the last checkpoint."""

    def __init__(self, training: Training) -> None:
        self.training = training
        same_seed = Training.objects.filter(league=training.league_id, seed=training.seed, pk__lt=training.pk)
        training.offset = same_seed.aggregate(game_count=Sum("games", default=0))["game_count"]
        acquired = Training.objects.filter(pk=training.pk, lease=training.lease).update(
            lease=F("lease") + 1, state=State.RUNNING, offset=training.offset, seen_at=timezone.now()
        )
        if not acquired:
            raise LeaseLostError
        training.refresh_from_db()
        self.leased_row = Training.objects.filter(pk=training.pk, lease=training.lease, state=State.RUNNING)
        self.reload()

    def reload(self) -> None:
        self.base = rebuild_legacy_generation(get_or_create_knowledge_base(self.training.league))
        self.training.refresh_from_db(fields=["done"])
        self.unsaved: tuple[int, ModelParameters, Tally] | None = None
        self.saved_at = time.monotonic()

    def train_until_conflict(self, workers: int, report_progress: Callable[[int], None]) -> None:
        """Train until the run is complete, or until a checkpoint merges other generations and training must restart."""
        training, offset = self.training, self.training.offset
        batches = train(
            load_current_parameters(self.base),
            offset + training.games,
            training.seed,
            opponent=_resolve_opponent(training.against),
            start=offset + training.done,
            worker_count=workers,
            frozen_keys=[*self.base.pinned, *self.base.retired],
            past_generations=self.load_past_opponents(),
            boards=[load_board(training.board)],
            worker_initializer=django.setup if training.against.startswith("llm:") else None,
        )
        with closing(batches):  # type: ignore[type-var]
            for batch in batches:
                done = batch.done_count - offset
                self.unsaved = (done, batch.parameters, batch.tally + (self.unsaved[2] if self.unsaved else Counter()))
                report_progress(done)
                learned_from = self.base.games + done - training.done
                is_milestone = done == training.games or learned_from >= get_next_milestone(self.base.games)
                if is_milestone or time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
                    parent = self.base.generation
                    self.save_checkpoint(retain=is_milestone)
                    if self.base.generation != parent + 1:
                        return

    def load_past_opponents(self) -> list[ModelParameters]:
        """Return opponents from generations that predate the run, so that a resumed run selects the same ones."""
        past_generations = self.base.generations.filter(
            kept=True, number__gte=self.base.baseline, games__range=(1, self.base.games - self.training.done - 1)
        )
        return [
            generation.load_parameters() for generation in past_generations.order_by("-number")[:MAX_PAST_OPPONENTS]
        ]

    def save_checkpoint(self, retain: bool) -> None:
        if self.unsaved is None:
            return
        done, learned, tally = self.unsaved
        source = Generation.Source.TARGETED_TRAINING if self.training.against else Generation.Source.TRAINING

        def store_generation(base: KnowledgeBase, parameters: ModelParameters) -> Generation:
            # Filtering on `done` prevents storing the same games twice after an interrupt that follows the commit.
            if not self.leased_row.filter(done=self.training.done).update(done=done, fault="", seen_at=timezone.now()):
                raise LeaseLostError
            record_boards(base, [self.training.board])
            record_tally(base, tally, is_simulated=True)
            generation = add_generation(base, parameters, source, done - self.training.done)
            if retain:
                retain_generation(base, generation)
            if done == self.training.games >= LONG_RUN_GAMES:
                extend_gain_measurement(base, self.training.board)
            self.base = base
            return generation

        rebase_and_store_generation(self.base.pk, self.base.generation, learned, store_generation)
        self.training.done, self.unsaved, self.saved_at = done, None, time.monotonic()


def run_training(training: Training, workers: int, report_progress: Callable[[int], None] = lambda done: None) -> None:
    """Play the remaining games of `training`. Progress is saved even if an exception or interrupt ends the run."""
    run = _TrainingRun(training)
    try:
        while training.done < training.games:
            try:
                run.train_until_conflict(workers, report_progress)
            # An operator added a generation. Replay the games since the last checkpoint.
            except GenerationConflictError:
                run.reload()
    except BaseException as error:
        # A server shutdown also raises here, so a background run is marked failed only on its second consecutive error.
        can_retry = training.in_background and run.leased_row.filter(fault="").exists()
        with suppress(ServiceError):
            run.save_checkpoint(retain=not can_retry)
        if isinstance(error, Exception):
            fault = f"{type(error).__name__}: {error}"[:300]
            run.leased_row.update(state=State.QUEUED if can_retry else State.FAILED, fault=fault)
        else:
            run.leased_row.update(state=State.STOPPED)
        raise
    run.leased_row.update(state=State.DONE)
