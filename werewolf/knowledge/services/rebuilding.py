"""Replaces the model parameters that release 0.1.0 stored, which were trained to tell players apart by style."""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import DatabaseError

from league.tables.models import Game
from werewolf.knowledge.compressed_json import compress_json
from werewolf.knowledge.eligibility import admit_game
from werewolf.knowledge.finished_games import load_finished_game
from werewolf.knowledge.models import Generation, KnowledgeBase, Review
from werewolf.knowledge.services.generations import (
    GenerationConflictError,
    add_generation,
    apply_operator_overrides,
    lock_knowledge_base,
    retain_generation,
)
from werewolf.knowledge.services.review_lessons import GameEvidence, record_tally, summarize_games
from werewolf.players.builtin import ModelParameters, list_lessons
from werewolf.players.training import learn_from_game
from werewolf.players.training.findings import Finding, list_findings

logger = logging.getLogger(__name__)

MAX_REBUILD_GAMES = 2_000  # The most recent rated games.


def rebuild_legacy_generation(base: KnowledgeBase) -> KnowledgeBase:
    """Return `base`, after adding a generation from the shipped one and the league's rated games if it needs one."""
    while base.baseline is None:
        with suppress(GenerationConflictError):
            parameters, findings = _learn_from_stored_games(base)
            _store_rebuilt_generation(base, parameters, summarize_games(findings))
        base = KnowledgeBase.objects.get(pk=base.pk)
    return base


def _learn_from_stored_games(base: KnowledgeBase) -> tuple[ModelParameters, dict[UUID, list[Finding]]]:
    parameters, findings = ModelParameters.shipped(), {}
    games = Game.objects.filter(league=base.pk, rated=True, review__state=Review.State.DONE).order_by("-ended_at", "pk")
    for game in reversed(list(games[:MAX_REBUILD_GAMES])):
        try:
            if admit_game(game):
                finished_game = load_finished_game(game)
                parameters = learn_from_game(parameters, finished_game)
                findings[game.pk] = list_findings(finished_game)
        except DatabaseError:
            raise
        except Exception:  # One unreadable game must not keep the league on its old generation.
            logger.exception("Game %s was skipped in the rebuild of league %s", game.pk, base.pk)
    return parameters, findings


def _store_rebuilt_generation(base: KnowledgeBase, parameters: ModelParameters, evidence: GameEvidence) -> None:
    shipped = ModelParameters.shipped()
    lesson_keys = {lesson.key for lesson in list_lessons(shipped)}
    with lock_knowledge_base(base.pk, expected_generation=base.generation) as locked_base:
        locked_base.generations.filter(number=locked_base.generation).update(kept=True)
        locked_base.pinned = [key for key in locked_base.pinned if key in lesson_keys]
        locked_base.retired = [key for key in locked_base.retired if key in lesson_keys]
        locked_base.baseline, locked_base.games = locked_base.generation + 1, 0
        locked_base.retired_values = compress_json(parameters.to_json())
        record_tally(locked_base, *evidence)
        overridden = apply_operator_overrides(locked_base, parameters, shipped)
        game_count = parameters.game_count - shipped.game_count
        retain_generation(locked_base, add_generation(locked_base, overridden, Generation.Source.REBUILT, game_count))
