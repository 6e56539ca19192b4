"""The village's chance to win as one seat sees it: the head-count lookahead, corrected for the gods' powers."""

import math
from collections.abc import Mapping

from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import Outlook, Phase, estimate_outlook

# What a living god adds to the log-odds of the village's win, beyond being counted as a god.
POWER_LOG_ODDS = {"seer": 0.7, "witch": 0.25, "guard": 0.25, "knight": 0.2}
# The head-count model underrates the village. These map its log-odds to the outcomes of simulated games, as fitted by
# `benchmarks.coach_calibration` with the seeds 100 and 101.
CALIBRATION_SLOPE = 0.8
CALIBRATION_INTERCEPT = 0.6


def shift_probability(probability: float, log_odds: float) -> float:
    """0 and 1 are unchanged."""
    weight = probability * math.exp(log_odds)
    return weight / (weight + 1 - probability)


def calibrate_probability(probability: float) -> float:
    """0 and 1 are unchanged."""
    win, loss = (math.pow(max(value, 0), CALIBRATION_SLOPE) for value in (probability, 1 - probability))
    return shift_probability(win / (win + loss), CALIBRATION_INTERCEPT)


class Position:
    def __init__(self, policy: Policy) -> None:
        self.state, self.seat, self.private = policy.state, policy.seat, policy.private
        self.belief = policy.belief.get_belief()
        self.is_wolf = self.private.role in self.state.board.wolf_roles
        self._role_probabilities = {
            role: self.belief.estimate_role(role) for role in POWER_LOG_ODDS if role in self.state.board.counts
        }
        self._powers = {
            role: POWER_LOG_ODDS[role] * sum(probabilities[seat] for seat in self.state.alive)
            for role, probabilities in self._role_probabilities.items()
        }
        # The head-count table assumes that half of the powers are in play.
        self._log_odds = sum(power - POWER_LOG_ODDS[role] / 2 for role, power in self._powers.items())
        self._outlooks: dict[tuple[Phase, int], Outlook] = {}

    def get_outlook(self, next_phase: Phase, dying_wolves: int = 0) -> Outlook:
        key = next_phase, dying_wolves
        if key not in self._outlooks:
            outlook = estimate_outlook(self.state, self.belief, next_phase, dying_wolves)
            values = (shift_probability(value, self._log_odds) for value in outlook)
            self._outlooks[key] = Outlook(*map(calibrate_probability, values))
        return self._outlooks[key]

    def get_value_without(self, seat: int, next_phase: Phase, dying_wolves: int = 0) -> float:
        """Return the village's chance if `seat` dies. With `seat` 0, nobody does."""
        outlook = self.get_outlook(next_phase, dying_wolves)
        if seat not in self.state.alive:
            return outlook.current
        lost_power = sum(
            probabilities[seat] * (outlook.without_god - shift_probability(outlook.without_god, -self._powers[role]))
            for role, probabilities in self._role_probabilities.items()
        )
        return outlook.get_expected_value(self.belief, seat) - lost_power

    def get_mean_value(self, weights: Mapping[int, float], next_phase: Phase) -> float:
        """Return the village's chance if one seat dies, drawn in proportion to `weights`."""
        total = sum(weights.values())
        if total <= 0:
            return self.get_outlook(next_phase).current
        return sum(weight * self.get_value_without(seat, next_phase) for seat, weight in weights.items()) / total

    def get_stake(self) -> float:
        """Return the difference between the death of a wolf and that of a good seat."""
        outlook = self.get_outlook("night")
        return outlook.without_wolf - (outlook.without_god + outlook.without_villager) / 2
