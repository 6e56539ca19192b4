"""Creates, restores and prunes generations."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Conflict, NotFound
from league.leagues.models import League
from league.tables.models import Game
from werewolf.knowledge.compressed_json import compress_json, decompress_json
from werewolf.knowledge.models import BoardMeasurement, Generation, KnowledgeBase, Measurement, Review
from werewolf.rules import DEFAULT_BOARD, list_boards
lazy from werewolf.players.builtin import ModelParameters, list_lessons

Source = Generation.Source

MEASUREMENT_DEALS = 400  # Each deal is played once in a seat of the village and once in a wolf's seat.
PRECISE_MEASUREMENT_DEALS = 2_000
MAX_MEASURED_BOARDS = 3
RETAINED_RECENT_GENERATIONS = 200
MIN_PRUNING_AGE = timedelta(minutes=10)  # A new game may have read a generation number without having committed it yet.
# Generations from these sources become the trusted baseline without an evaluation.
TRUSTED_SOURCES = (
    Source.SHIPPED,
    Source.BLANK,
    Source.TARGETED_TRAINING,
    Source.RECORDS,
    Source.ROLLBACK,
    Source.HARM,
    Source.REBUILT,
)


class GenerationConflictError(Conflict):
    """Another transaction added a generation after the caller read the parent generation."""

    def __init__(self) -> None:
        super().__init__("overtaken", _("The league's knowledge was changed meanwhile. Try again."))


def _get_initial_parameters(blank: bool) -> tuple[ModelParameters, str]:
    return (ModelParameters.blank(), Source.BLANK) if blank else (ModelParameters.shipped(), Source.SHIPPED)


def get_or_create_knowledge_base(league: League, blank: bool = False) -> KnowledgeBase:
    """Return the league's knowledge base, creating it with generation 0 on first use."""
    if base := KnowledgeBase.objects.filter(league=league).first():
        return base
    parameters, source = _get_initial_parameters(blank)
    with transaction.atomic():
        base, created = KnowledgeBase.objects.get_or_create(league=league, defaults={"began_blank": blank})
        if created:
            base.generations.create(
                number=0, source=source, games=0, kept=True, packed=compress_json(parameters.to_json())
            )
    return base


def get_current_generation_number(league: League) -> int:
    """Return the generation number that a new game should store."""
    return get_or_create_knowledge_base(league).generation


def list_playable_generations(base: KnowledgeBase) -> QuerySet[Generation]:
    """Return the generations that are never pruned, except those of an earlier release."""
    first_number = base.generation + 1 if base.baseline is None else base.baseline
    return base.generations.filter(kept=True, number__gte=first_number).defer("packed").order_by("number")


def require_playable_generation(league: League, number: int) -> None:
    if not list_playable_generations(get_or_create_knowledge_base(league)).filter(number=number).exists():
        raise NotFound("no_such_generation", _("That generation is no longer kept."))


def get_knowledge_base(league_id: int, bases: QuerySet[KnowledgeBase] | None = None) -> KnowledgeBase:
    """Return a knowledge base that existed earlier in this operation."""
    try:
        return (KnowledgeBase.objects.all() if bases is None else bases).get(pk=league_id)
    except KnowledgeBase.DoesNotExist:
        detail = "The league's knowledge base no longer exists: the league was deleted, or a backup was restored."
        raise NotFound("no_knowledge_base", detail) from None


@contextmanager
def lock_knowledge_base(league_id: int, expected_generation: int | None = None) -> Iterator[KnowledgeBase]:
    """Open a transaction that locks the row. Learning is slow, so do it before taking the lock.

    Raise `GenerationConflictError` if `expected_generation` is given and is not the current generation.
    """
    with transaction.atomic():
        base = get_knowledge_base(league_id, KnowledgeBase.objects.select_for_update(no_key=True))
        if expected_generation not in (None, base.generation):
            raise GenerationConflictError
        yield base


def get_current_generation(base: KnowledgeBase) -> Generation:
    return base.generations.get(number=base.generation)


def load_current_parameters(base: KnowledgeBase) -> ModelParameters:
    return get_current_generation(base).load_parameters()


def apply_operator_overrides(
    base: KnowledgeBase, parameters: ModelParameters, parent: ModelParameters
) -> ModelParameters:
    """Copy pinned lessons from `parent`, and reset retired lessons to their defaults."""
    if base.pinned:
        parameters = parameters.copy_lessons(base.pinned, parent)
    return parameters.reset_lessons(base.retired) if base.retired else parameters


def add_generation(
    base: KnowledgeBase, parameters: ModelParameters, source: str, games: int = 0, restores: int | None = None
) -> Generation:
    """Make `parameters` current, and add `games` to the game count. Call inside `lock_knowledge_base`."""
    base.generation += 1
    base.games += games
    generation = base.generations.create(
        number=base.generation,
        source=source,
        games=base.games,
        restores=restores,
        packed=compress_json(parameters.to_json()),
    )
    if source in TRUSTED_SOURCES:
        base.trusted = generation.number
    base.save()
    return generation


def retain_generation(base: KnowledgeBase, generation: Generation) -> None:
    """Exempt `generation`, the trusted one and the starting one from pruning, and queue their measurements."""
    retained = base.generations.filter(number__in={generation.number, base.trusted, base.get_start_number()})
    retained.update(kept=True)
    for pk in retained.filter(measurement=None).values_list("pk", flat=True):
        Measurement.objects.create(generation_id=pk, target_deals=MEASUREMENT_DEALS)
    board_measurements = [
        BoardMeasurement(generation_id=pk, board=board_id, target_deals=MEASUREMENT_DEALS)
        for board_id in base.boards
        if board_id != DEFAULT_BOARD.id
        for pk in retained.values_list("pk", flat=True)
    ]
    BoardMeasurement.objects.bulk_create(board_measurements, ignore_conflicts=True)
    base.check_at_games = base.games + min(max(base.games, 10), 200)
    base.save()


def extend_gain_measurement(base: KnowledgeBase, board_id: str) -> None:
    """Give the starting and the current generation more deals, because a gain may be only a few points."""
    rows = (
        Measurement.objects.all() if board_id == DEFAULT_BOARD.id else BoardMeasurement.objects.filter(board=board_id)
    )
    endpoints = rows.filter(generation__base=base, generation__number__in=(base.get_start_number(), base.generation))
    endpoints.update(target_deals=PRECISE_MEASUREMENT_DEALS)


def retain_current_generation(league_id: int) -> None:
    with lock_knowledge_base(league_id) as base:
        retain_generation(base, base.generations.defer("packed").get(number=base.generation))


def _require_current_format(base: KnowledgeBase, number: int) -> None:
    if base.baseline is None or number < base.baseline:
        raise Conflict("legacy_generation", _("That generation is from an earlier release, and can only be viewed."))


def restore_generation(base: KnowledgeBase, number: int, source: str) -> Generation:
    """Add a copy of generation `number`. Call inside `lock_knowledge_base`."""
    restored = base.generations.filter(number=number).first()
    if restored is None:
        raise NotFound("no_such_generation", _("That generation is no longer kept."))
    _require_current_format(base, number)
    base.games = max(base.games, restored.games)  # A fresh start since then has reset the count.
    base.learned_records.filter(generation__gt=number).delete()
    parameters = apply_operator_overrides(base, restored.load_parameters(), load_current_parameters(base))
    generation = add_generation(base, parameters, source, restores=number)
    retain_generation(base, generation)
    return generation


def roll_back_to_generation(league_id: int, number: int) -> Generation:
    with lock_knowledge_base(league_id) as base:
        return restore_generation(base, number, Source.ROLLBACK)


def restart_generations(base: KnowledgeBase, blank: bool) -> Generation:
    """Add a generation with blank or shipped parameters. Call inside `lock_knowledge_base`."""
    parameters, source = _get_initial_parameters(blank)
    Generation.objects.filter(base=base, number=base.generation).update(kept=True)
    base.pinned, base.retired, base.retired_values, base.pending_counts = [], [], b"", {}
    base.games = 0
    base.learned_records.all().delete()
    if base.baseline is None:
        base.baseline = base.generation + 1
    generation = add_generation(base, parameters, source)
    retain_generation(base, generation)
    return generation


def set_measured_lesson_state(league_id: int, key: str, state: str) -> Generation:
    with lock_knowledge_base(league_id) as base:
        _require_current_format(base, base.generation)
        learned_keys = [lesson.key for lesson in list_lessons(load_current_parameters(base))]
        if key not in {*base.pinned, *base.retired, *learned_keys}:
            raise NotFound("no_such_lesson", _("There is no such lesson."))
        return set_parameter_state(base, [key], state)


def set_parameter_state(base: KnowledgeBase, keys: list[str], state: str) -> Generation:
    """`state` is `pinned` (frozen), `retired` (fixed at the default) or `learning`. Call inside `lock_knowledge_base`.

    A key that stops being retired gets back the value that it had.
    """
    _require_current_format(base, base.generation)
    parameters, retired_values = load_current_parameters(base), ModelParameters.blank()
    if base.retired_values:
        retired_values = ModelParameters.from_json(decompress_json(base.retired_values))
    parameters = parameters.copy_lessons([key for key in keys if key in base.retired], retired_values)
    base.pinned = [key for key in base.pinned if key not in keys] + keys * (state == "pinned")
    base.retired = [key for key in base.retired if key not in keys] + keys * (state == "retired")
    base.retired_values = compress_json(retired_values.copy_lessons(keys, parameters).to_json())
    return add_generation(base, apply_operator_overrides(base, parameters, parameters), Source.OPERATOR)


def record_boards(base: KnowledgeBase, board_ids: Iterable[str]) -> None:
    """Move `board_ids`, oldest first, to the front of `base.boards`, without saving. Custom boards are left out."""
    known_ids = {board.id for board in list_boards()}
    ordered_ids = dict.fromkeys([*reversed(list(board_ids)), *base.boards])
    base.boards = [board_id for board_id in ordered_ids if board_id in known_ids][:MAX_MEASURED_BOARDS]


def prune_generations(base: KnowledgeBase) -> None:
    """Delete old generations, except kept or trusted ones and those used by a game that is not yet reviewed."""
    prunable = base.generations.filter(
        kept=False,
        number__lte=base.generation - RETAINED_RECENT_GENERATIONS,
        created_at__lt=timezone.now() - MIN_PRUNING_AGE,
    ).exclude(number=base.trusted)
    if not prunable.exists():
        return
    game_options = [
        *Game.objects.filter(league=base.pk, status__in=Game.UNFINISHED).values_list("options", flat=True),
        *Review.objects.filter(league=base.pk, state=Review.State.DUE).values_list("game__options", flat=True),
    ]
    numbers_in_use = {options["generation"] for options in game_options if "generation" in options}
    prunable.exclude(number__in=numbers_in_use).only("pk").delete()
