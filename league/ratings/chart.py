"""SVG geometry for the chart of a rating's history."""

from collections.abc import Sequence
from dataclasses import dataclass

from league.ratings.skill import Skill

WIDTH, HEIGHT = 600, 160


@dataclass(frozen=True)
class Chart:
    line: str
    band: str
    low: int
    high: int
    view_box: str = f"0 0 {WIDTH} {HEIGHT}"


def build_chart(skills: Sequence[Skill]) -> Chart:
    """Plot at least two `skills` in order, as a line inside a band of ±1 deviation."""
    low = min(skill.rating - skill.deviation for skill in skills)
    high = max(skill.rating + skill.deviation for skill in skills)

    def format_points(deviation_offset: int) -> list[str]:
        y_fractions = ((high - skill.rating - deviation_offset * skill.deviation) / (high - low) for skill in skills)
        return [
            f"{WIDTH * index / (len(skills) - 1):.1f},{HEIGHT * y_fraction:.1f}"
            for index, y_fraction in enumerate(y_fractions)
        ]

    return Chart(
        " ".join(format_points(0)), " ".join(format_points(1) + format_points(-1)[::-1]), round(low), round(high)
    )
