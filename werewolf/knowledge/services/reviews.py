"""Reviews each finished game exactly once.

The computation runs outside any transaction. The reports, the new generation and the `DONE` states are then stored in
one transaction, so a crash loses only computation, and a concurrent worker gets `GenerationConflictError`.
"""

import logging
from contextlib import suppress

from django.db import DatabaseError

from league.errors import NotFound
from league.tables.models import Game
from werewolf.knowledge.compressed_json import compress_json
from werewolf.knowledge.decision_trace import trace_decisions
from werewolf.knowledge.eligibility import admit_game, is_rated_game
from werewolf.knowledge.finished_games import get_board_id
from werewolf.knowledge.models import Generation, KnowledgeBase, Review
from werewolf.knowledge.replayed_choices import replay_choices
from werewolf.knowledge.report_types import StoredReview
from werewolf.knowledge.services.generations import (
    GenerationConflictError,
    add_generation,
    get_or_create_knowledge_base,
    load_current_parameters,
    lock_knowledge_base,
    record_boards,
)
from werewolf.knowledge.services.lesson_retrieval import record_trial_results
from werewolf.knowledge.services.players import load_generation_parameters
from werewolf.knowledge.services.rebuilding import rebuild_legacy_generation
from werewolf.knowledge.services.review_lessons import record_reviewed_games
from werewolf.knowledge.services.voiding import retract_game
from werewolf.players.builtin import ModelParameters, list_changes
from werewolf.players.training import FinishedGame, compute_log_loss, learn_from_game
from werewolf.players.training.findings import Finding, list_findings
from werewolf.regulars.services import remember_table

logger = logging.getLogger(__name__)

# The reviews in a batch share one generation and one transaction.
MAX_BATCH_SIZE = 25


def _load_game_parameters(game: Game, default: ModelParameters) -> ModelParameters:
    with suppress(KeyError, NotFound):
        return load_generation_parameters(game.league.slug, game.options["generation"])
    return default


def _analyze_game(
    review: Review, parameters: ModelParameters, base: KnowledgeBase
) -> tuple[ModelParameters, list[Finding]]:
    """Fill in `review` without saving it. If the league admits the game, return updated `parameters` and findings."""
    match, choices = replay_choices(review.game)
    played_with = _load_game_parameters(review.game, parameters)
    trace = trace_decisions(match.events, choices, played_with, match.options.to_dict(), match.board)
    updated, findings = parameters, []
    if admit_game(review.game):
        game = FinishedGame.from_game(match)
        updated = learn_from_game(parameters, game).copy_lessons([*base.pinned, *base.retired], parameters)
        findings = list_findings(game)
        review.generation = base.generation + 1
        if review.game.seats.exclude(bot__startswith="league:").exists():
            review.log_loss = compute_log_loss(parameters, game)
    # Habits affect only their owner's seat, so no allowance applies. At a spoken table everyone would seem silent.
    if is_rated_game(review.game) and not review.game.options.get("spoken"):
        substituted_seats = {choice.seat for choice in choices if choice.is_substitute}
        remember_table(review.game, FinishedGame.from_game(match), substituted_seats)
    changes = list_changes(parameters, updated)
    stored: StoredReview = {**trace, "changes": [(key, round(old, 4), round(new, 4)) for key, old, new in changes]}
    review.packed = compress_json(stored)
    return updated, findings


def process_due_reviews() -> bool:
    """Process one batch from the league with the oldest due review. Return True if more may be due."""
    due = Review.objects.filter(state=Review.State.DUE).select_related("game__league").order_by("pk")
    oldest = due.first()
    if oldest is None:
        return False
    base = rebuild_legacy_generation(get_or_create_knowledge_base(oldest.game.league))
    parameters, analyzed = None, {}
    for review in due.filter(league=base.pk)[:MAX_BATCH_SIZE]:
        try:
            parameters, findings = _analyze_game(review, parameters or load_current_parameters(base), base)
        except DatabaseError:
            raise
        except Exception as error:  # A game that cannot be replayed must not block the queue.
            logger.exception("The review of game %s failed", review.game_id)
            due.filter(pk=review.pk).update(state=Review.State.FAILED, fault=f"{type(error).__name__}: {error}"[:300])
        else:
            analyzed[review] = findings
    if parameters:
        with suppress(GenerationConflictError):
            _store_reviews(base.pk, base.generation, analyzed, parameters)
    # A game that was voided during its review may have been retracted before it was stored.
    for game in Game.objects.filter(pk__in=[each.game_id for each in analyzed], rating__voided_at__isnull=False):
        retract_game(game)
    return len(analyzed) == MAX_BATCH_SIZE or due.exclude(league=base.pk).exists()


def _store_reviews(
    league_id: int, parent: int, reviews: dict[Review, list[Finding]], parameters: ModelParameters
) -> None:
    """Use a constant number of statements, because on SQLite this transaction blocks all other writes."""
    with lock_knowledge_base(league_id, expected_generation=parent) as base:
        if learned := {review: findings for review, findings in reviews.items() if review.generation is not None}:
            record_boards(base, [get_board_id(review.game) for review in learned])
            record_reviewed_games(base, learned)
            add_generation(base, parameters, Generation.Source.REVIEW, len(learned))
        due = Review.objects.filter(pk__in=[review.pk for review in reviews], state=Review.State.DUE)
        if due.update(state=Review.State.DONE) != len(reviews):
            raise GenerationConflictError
        Review.objects.bulk_update(reviews, ["generation", "log_loss", "topics", "packed"])
        record_trial_results(league_id, [review.game_id for review in reviews])
