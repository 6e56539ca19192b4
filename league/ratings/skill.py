"""The rating model, described in docs/ratings.md. It does not import Django.

A side's strength is the mean skill of its seats. The first side adds an advantage, which is estimated like a rating. A
result is therefore evidence about one weighted sum of skills, the input of openskill's two-team update.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

lazy from openskill.models import ThurstoneMostellerFull


class Skill(NamedTuple):
    rating: float
    deviation: float


INITIAL_SKILL = Skill(1500, 350)
INITIAL_ADVANTAGE = Skill(0, 350)
# Performance noise per side (openskill's beta): a 200-point lead wins about 75% of games, as in Elo.
PERFORMANCE_DEVIATION = 200
# The standard deviation of skill drift between games. It keeps deviations from converging to zero.
DRIFT_DEVIATION = 4

FIRST_WON, DRAWN, SECOND_WON = 1, 0, -1


def compute_weights(first: Sequence[int], second: Sequence[int]) -> dict[int, float]:
    """Return each player's weight in the first side's lead. `first` and `second` hold a player id per seat.

    A player's seats on opposite sides cancel out.
    """
    first_counts, second_counts = Counter(first), Counter(second)
    return {
        player: first_counts[player] / len(first) - second_counts[player] / len(second) for player in (*first, *second)
    }


def update_skills(
    skills: Mapping[int, Skill], weights: Mapping[int, float], advantage: Skill, outcome: int
) -> tuple[dict[int, Skill], Skill]:
    """Return the updated `skills` and `advantage` after one game with this `outcome`."""
    model = _get_model()

    def scale_skill(skill: Skill, weight: float) -> Any:
        deviation = min(math.hypot(skill.deviation, DRIFT_DEVIATION), INITIAL_SKILL.deviation)
        return model.rating(skill.rating * weight, deviation * weight)

    first = [player for player, weight in weights.items() if weight > 0]
    second = [player for player, weight in weights.items() if weight < 0]
    teams = [[scale_skill(skills[player], abs(weights[player])) for player in side] for side in (first, second)]
    teams[0].append(scale_skill(advantage, 1))
    teams[1].append(model.rating(0, 1))  # Placeholder: the team is empty if one AI holds every seat.
    (*first_rated, new_advantage), (*second_rated, _) = model.rate(teams, ranks=[-outcome, outcome])

    new_skills = dict(skills)
    for player, rated in zip(first + second, first_rated + second_rated, strict=True):
        weight = abs(weights[player])
        new_skills[player] = Skill(rated.mu / weight, rated.sigma / weight)
    return new_skills, Skill(new_advantage.mu, new_advantage.sigma)


def compute_first_side_win_probability(advantage: Skill) -> float:
    """Return the first side's win probability between sides of equal skill."""
    return (1 + math.erf(advantage.rating / (2 * PERFORMANCE_DEVIATION))) / 2


@cache
def _get_model() -> ThurstoneMostellerFull:
    # The default gamma damps the update for many teams; for two teams, 1 is the exact Bayesian update.
    return ThurstoneMostellerFull(beta=PERFORMANCE_DEVIATION, tau=0, epsilon=1, gamma=lambda *_: 1)
