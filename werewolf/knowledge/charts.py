"""Geometry of the Evolution page's charts. Coordinates are percentages of the plot, so it scales to any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

from werewolf.knowledge.measurements import Score

MAX_AXIS_LABELS = 6


@dataclass(frozen=True)
class Point:
    x: str
    y: str
    games: str  # The axis label; empty if it would overlap adjacent labels.
    generation: int
    rate: float
    harmful: bool


@dataclass(frozen=True)
class Chart:
    points: list[Point]
    line: str
    band: str
    ticks: list[tuple[str, str]]  # Pairs of y coordinate and label.
    reference_y: str  # Empty if there is no reference line.


def _abbreviate_count(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count / 1000:.3g}k" if count < 999_500 else f"{count / 10**6:.3g}M"


def build_band_chart(rows: Sequence[tuple[int, int, Score, bool]], reference: float | None = None) -> Chart:
    """Each row is (generation number, games learned from, score, whether the generation is harmful)."""
    rates = [rate for _, _, rate, _ in rows]
    bounds = [bound for rate in rates for bound in rate.interval] + ([] if reference is None else [reference])
    min_decile = max(0, min(9, floor(10 * min(bounds))))
    max_decile = max(min_decile + 1, min(10, ceil(10 * max(bounds))))
    # A single generation is drawn as a horizontal segment with a centered point.
    x_values = [100 * index / (len(rows) - 1) for index in range(len(rows))] if len(rows) > 1 else [50.0]
    stride = ceil(len(rows) / MAX_AXIS_LABELS)
    labelled_indexes = {*range(0, len(rows) - stride, stride), len(rows) - 1}

    def format_y(value: float) -> str:
        return f"{100 * (max_decile - 10 * value) / (max_decile - min_decile):.1f}"

    def format_path(values: list[float]) -> list[str]:
        pairs = zip(x_values, values, strict=True) if len(rows) > 1 else [(0, values[0]), (100, values[0])]
        return [f"{x:.1f},{format_y(value)}" for x, value in pairs]

    points = [
        Point(
            f"{x:.1f}",
            format_y(rate.rate),
            _abbreviate_count(games) if index in labelled_indexes else "",
            number,
            rate.rate,
            is_harmful,
        )
        for index, (x, (number, games, rate, is_harmful)) in enumerate(zip(x_values, rows, strict=True))
    ]
    return Chart(
        points,
        line=" ".join(format_path([rate.rate for rate in rates])),
        band=" ".join(
            format_path([rate.interval[1] for rate in rates]) + format_path([rate.interval[0] for rate in rates])[::-1]
        ),
        ticks=[(format_y(decile / 10), f"{10 * decile}%") for decile in range(min_decile, max_decile + 1)],
        reference_y="" if reference is None else format_y(reference),
    )
