"""Stores the results of training and of learning from records, while reviews concurrently add generations."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from league.json_codec import encode_json
from league.leagues.models import League
from werewolf.knowledge.finished_games import load_finished_game
from werewolf.knowledge.models import Generation, KnowledgeBase, LearnedRecord, Review
from werewolf.knowledge.services.generations import (
    GenerationConflictError,
    add_generation,
    apply_operator_overrides,
    get_knowledge_base,
    get_or_create_knowledge_base,
    load_current_parameters,
    lock_knowledge_base,
    record_boards,
    retain_generation,
)
from werewolf.knowledge.services.rebuilding import rebuild_legacy_generation
from werewolf.knowledge.services.review_lessons import record_tally
from werewolf.players.builtin import ModelParameters
from werewolf.players.training import FinishedGame, learn_from_game
from werewolf.players.training.findings import Tally, count_findings, list_findings
from werewolf.regulars.services import NamedSample, sample_named_seats, store_samples


def rebase_and_store_generation(
    league_id: int,
    parent: int,
    parameters: ModelParameters,
    store: Callable[[KnowledgeBase, ModelParameters], Generation],
) -> Generation:
    """Update `parameters` with the games reviewed since generation `parent`, then call `store` under the lock.

    Raise `GenerationConflictError` if a later generation has any source but a review, so that an operator's rollback is
    not overwritten.
    """
    while True:
        base = get_knowledge_base(league_id)
        later_generations = base.generations.filter(number__gt=parent, number__lte=base.generation)
        if later_generations.exclude(source=Generation.Source.REVIEW).exists():
            raise GenerationConflictError
        reviews = Review.objects.filter(league=league_id, generation__gt=parent, generation__lte=base.generation)
        for review in reviews.select_related("game").defer("packed").order_by("pk"):
            parameters = learn_from_game(parameters, load_finished_game(review.game))
        if base.pinned or base.retired:
            parameters = apply_operator_overrides(base, parameters, load_current_parameters(base))
        parent = base.generation
        try:
            with lock_knowledge_base(league_id, expected_generation=parent) as base:
                return store(base, parameters)
        except GenerationConflictError:
            continue


class RecordsResult(NamedTuple):
    learned_count: int
    skipped_count: int
    generation: int


def learn_from_records(league: League, games: Iterable[tuple[str, FinishedGame]]) -> RecordsResult:
    """Add one generation from those of `games`, each with its record's id, that the league has not learned from.

    If iterating `games` raises, nothing is stored.
    """
    base = rebuild_legacy_generation(get_or_create_knowledge_base(league))
    known_digests = set(base.learned_records.values_list("digest", flat=True))
    played_ids = set(map(str, Review.objects.filter(league=league, generation__gt=0).values_list("game", flat=True)))
    parameters, new_digests, skipped_count = load_current_parameters(base), [], 0
    habit_samples: list[NamedSample] = []
    tally: Tally = Counter()
    board_ids = []
    for record_id, game in games:
        digest = hashlib.sha256(encode_json(game.events)).hexdigest()
        if digest in known_digests or record_id in played_ids:
            skipped_count += 1
            continue
        known_digests.add(digest)
        new_digests.append(digest)
        habit_samples += sample_named_seats(digest, game)
        parameters = learn_from_game(parameters, game)
        tally.update(count_findings(list_findings(game)))
        board_ids.append(game.board.id)
    if not new_digests:
        return RecordsResult(0, skipped_count, base.generation)
    store_samples(league, habit_samples)

    def store_generation(base: KnowledgeBase, parameters: ModelParameters) -> Generation:
        record_boards(base, board_ids)
        record_tally(base, tally)
        generation = add_generation(base, parameters, Generation.Source.RECORDS, len(new_digests))
        retain_generation(base, generation)
        rows = [LearnedRecord(base=base, digest=digest, generation=generation.number) for digest in new_digests]
        LearnedRecord.objects.bulk_create(rows)
        return generation

    generation = rebase_and_store_generation(league.pk, base.generation, parameters, store_generation)
    return RecordsResult(len(new_digests), skipped_count, generation.number)
