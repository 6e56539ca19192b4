"""Point estimates with standard errors, for the effects of lessons and generations."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

Z_95 = 1.96
# Significance is tested again after every game, so the threshold is higher than for a single test.
Z_SEQUENTIAL = 2.8


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    error: float

    @property
    def low(self) -> float:
        return self.value - Z_95 * self.error

    @property
    def high(self) -> float:
        return self.value + Z_95 * self.error

    @property
    def is_significantly_positive(self) -> bool:
        return self.value > Z_SEQUENTIAL * self.error

    @property
    def is_significantly_negative(self) -> bool:
        return self.value < -Z_SEQUENTIAL * self.error


def estimate_rate_difference(wins: int, seats: int, other_wins: int, other_seats: int) -> Estimate:
    """Estimate the difference of two win rates by the Agresti-Caffo method, which is conservative for small samples."""
    first, second = (wins + 1) / (seats + 2), (other_wins + 1) / (other_seats + 2)
    return Estimate(first - second, sqrt(first * (1 - first) / (seats + 2) + second * (1 - second) / (other_seats + 2)))


def estimate_mean(differences: Sequence[float]) -> Estimate:
    """Estimate the mean of `differences`, which must have at least two values."""
    count = len(differences)
    mean = sum(differences) / count
    return Estimate(mean, sqrt(sum((difference - mean) ** 2 for difference in differences) / (count - 1) / count))
