"""Selects the results of a league's measured generations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import NamedTuple

from django.db.models import Q

from league.leagues.models import League
from werewolf.knowledge.estimates import Estimate, estimate_mean
from werewolf.knowledge.models import BoardMeasurement, Generation, KnowledgeBase, Measurement
from werewolf.players.training import Rate
from werewolf.rules import DEFAULT_BOARD

MAX_LISTED_GENERATIONS = 30

type BallotCounts = Sequence[tuple[int, int]]  # For each deal, the ballots that hit a wolf and those cast.


class Score(NamedTuple):
    rate: float
    interval: tuple[float, float]
    gain: Estimate  # Relative to the first listed generation, paired by deal.


@dataclass(frozen=True, slots=True)
class GenerationStrength:
    generation: Generation
    deals: int
    village: Score
    wolves: Score
    ballots: Score | None  # The share of the village seat's first-round ballots that hit a wolf.
    harmful: bool


def parse_ballots(ballots: str) -> BallotCounts:
    return [(int(hits), int(count)) for hits, count in batched(ballots, 2, strict=True)]


def estimate_ballot_gain(counts: BallotCounts, baseline_counts: BallotCounts) -> Estimate:
    """Estimate the difference of two ratios, hits over ballots, on the deals that both have."""
    deal_count = min(len(counts), len(baseline_counts))
    first, second = (_linearize_ratio(each[:deal_count]) for each in (counts, baseline_counts))
    return estimate_mean([value - baseline for value, baseline in zip(first, second, strict=True)])


def _linearize_ratio(counts: BallotCounts) -> list[float]:
    """Return a value for each deal, whose mean is the ratio and whose variance gives its standard error."""
    total_hits, total_count = map(sum, zip(*counts, strict=True))
    accuracy, mean_count = total_hits / max(total_count, 1), max(total_count, 1) / len(counts)
    return [accuracy + (hits - accuracy * count) / mean_count for hits, count in counts]


def _score_ballots(ballots: str, baseline_ballots: str) -> Score | None:
    if not (ballots and baseline_ballots):
        return None
    counts = parse_ballots(ballots)
    accuracy = estimate_mean(_linearize_ratio(counts))
    interval = max(accuracy.low, 0), min(accuracy.high, 1)
    return Score(accuracy.value, interval, estimate_ballot_gain(counts, parse_ballots(baseline_ballots)))


def _score_wins(results: str, baseline_results: str) -> Score:
    wins = Rate(tuple(result == "1" for result in results))
    pairs = zip(results, baseline_results, strict=False)
    return Score(wins.rate, wins.interval, estimate_mean([int(result) - int(baseline) for result, baseline in pairs]))


def list_measured_boards(league: League) -> list[str]:
    board_ids = BoardMeasurement.objects.filter(generation__base=league.pk).values_list("board", flat=True)
    return [DEFAULT_BOARD.id, *board_ids.order_by("board").distinct()]


def list_generation_strengths(
    league: League, board_id: str = DEFAULT_BOARD.id, *, is_legacy: bool = False
) -> list[GenerationStrength]:
    """Return the measured generations since the latest fresh start, sampled evenly down to `MAX_LISTED_GENERATIONS`.

    With `is_legacy`, return those of release 0.1.0, whose figures are not comparable with later ones.
    """
    base = KnowledgeBase.objects.filter(league=league).first()
    if base is None:
        return []
    baseline = base.generation + 1 if base.baseline is None else base.baseline
    is_listed = Q(generation__number__lt=baseline)
    if not is_legacy:
        is_listed = Q(generation__number__gte=max(baseline, base.get_start_number()))
    checks = Measurement.objects.filter(generation__base=league.pk)
    measurements = checks if board_id == DEFAULT_BOARD.id else BoardMeasurement.objects.filter(board=board_id)
    rows: list[Measurement | BoardMeasurement] = list(
        measurements.filter(is_listed, generation__base=league.pk, deals__gt=0)
        .select_related("generation")
        .defer("generation__packed")
        .order_by("generation__number")
    )
    if len(rows) > MAX_LISTED_GENERATIONS:
        last_index, interval_count = len(rows) - 1, MAX_LISTED_GENERATIONS - 1
        rows = [rows[round(index * last_index / interval_count)] for index in range(MAX_LISTED_GENERATIONS)]
    harmful_ids = set(checks.filter(harmful=True).values_list("pk", flat=True))
    return [
        GenerationStrength(
            row.generation,
            row.deals,
            _score_wins(row.village, rows[0].village),
            _score_wins(row.wolves, rows[0].wolves),
            _score_ballots(row.ballots, rows[0].ballots),
            row.generation_id in harmful_ids,
        )
        for row in rows
    ]
