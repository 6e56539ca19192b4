"""The village's chance to win after each kind of move except a speech.

Only differences between the moves of one turn are meaningful.
"""

import math
from collections.abc import Callable
from functools import cached_property

from werewolf.players.base import list_targets
from werewolf.players.coaching.position import Position
from werewolf.players.features.extraction import Observation
from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import Phase
from werewolf.players.policy.vote_lookahead import estimate_vote_gains
from werewolf.rules import Actions

# These are shares of `Position.get_stake`.
CHECK_WORTH = 0.25  # For a check on a seat that is as likely a wolf as not.
BADGE_WORTH = 0.1
# The probability that a witch lives to use a potion that she keeps.
HIDDEN_WITCH_SURVIVAL = 0.6
CLAIMED_WITCH_SURVIVAL = 0.3
LATER_POISON_ACCURACY = 0.75
FIRST_NIGHT_RESCUE_RATE = 0.8


def get_pivot_probability(voter_count: int) -> float:
    """Return the probability that one ballot decides an evenly contested poll."""
    return math.sqrt(2 / (math.pi * max(voter_count, 1)))


class MoveValues:
    def __init__(self, policy: Policy, actions: Actions) -> None:
        self.position = Position(policy)
        self.exile_values: dict[tuple[Observation, ...], float] = {}  # A cache, by the features of a speech.
        self._policy, self._state, self._actions = policy, policy.state, actions
        self._wolf = self.position.belief.wolf

    def get_value(self, action: str, target: int) -> float:
        """All moves of an unknown action have the same value."""
        if action in ("witch_save", "witch_poison", "witch_none"):
            return self._value_potion(action, target)
        if action in ("sheriff_run", "sheriff_not", "sheriff_stay", "sheriff_quit"):
            is_seer_standing = self.position.private.role == "seer" and action in ("sheriff_run", "sheriff_stay")
            return is_seer_standing * BADGE_WORTH * self.position.get_stake()
        value_functions: dict[str, Callable[[int], float]] = {
            "vote": self.value_ballot,
            "kill": self._value_kill,
            "hunter": self._value_shot,
            "seer": self._value_check,
            "protect": self._value_protection,
            "duel": self._value_duel,
            "self_destruct": self._value_self_destruct,
            "pass_sheriff": self._value_badge,
            "sheriff_vote": self._value_sheriff_ballot,
        }
        return value_functions[action](target) if action in value_functions else 0

    @cached_property
    def undecided_exile_value(self) -> float:
        suspicion = self._policy.belief.public.get_wolf_probabilities()
        return self.position.get_mean_value({seat: suspicion[seat] for seat in self._list_exile_targets()}, "night")

    def _list_exile_targets(self) -> list[int]:
        if "vote" in self._actions:
            return list_targets(self._actions, "vote", self.position.seat)
        return [seat for seat in self._state.tied or self._state.list_voters() if seat != self.position.seat]

    @cached_property
    def _wolf_ballot_gains(self) -> dict[int, float]:
        targets = self._list_exile_targets()
        return estimate_vote_gains(self._policy, targets) if targets and self.position.is_wolf else {}

    def value_ballot(self, target: int) -> float:
        """A good seat cannot tell which announced votes are honest, so its ballot has the same weight on any target.

        A wolf's is weighed against the likely tally, so that voting for a doomed packmate costs nothing.
        """
        baseline = self.undecided_exile_value
        if target in self._wolf_ballot_gains:
            return baseline - self._wolf_ballot_gains[target]
        if target not in self._state.alive:
            return baseline
        weight = self._state.get_vote_weight(self.position.seat) * get_pivot_probability(len(self._state.list_voters()))
        return baseline + min(weight, 1) * (self.position.get_value_without(target, "night") - baseline)

    def _value_potion(self, action: str, target: int) -> float:
        position, private = self.position, self.position.private
        victim, night = private.victims.get(private.night, 0), position.get_outlook("night")
        unused = position.get_value_without(victim, "day") if victim else night.current
        saved = position.get_outlook("day").current if victim else unused
        survival = CLAIMED_WITCH_SURVIVAL if position.seat in self._state.claimed_roles else HIDDEN_WITCH_SURVIVAL
        later_poison = night.without_wolf - (1 - LATER_POISON_ACCURACY) * position.get_stake() - night.current
        kept_poison = ("witch_poison" in self._actions) * survival * max(later_poison, 0)
        if action == "witch_save":
            return saved + kept_poison
        # A kept potion is worthless if she dies tonight, and worth little if tonight's death all but ends the game.
        retention = (victim != position.seat) * (min(unused / saved, 1) if saved > 0 else 0)
        value = unused + retention * survival * max(saved - unused, 0)
        if action == "witch_none":
            return value + retention * kept_poison
        return value + (target != victim) * (position.get_value_without(target, "night") - night.current)

    def _value_kill(self, target: int) -> float:
        position = self.position
        has_antidote = position.private.night == 1 and "witch" in self._state.board.counts
        rescue_rate = FIRST_NIGHT_RESCUE_RATE * has_antidote
        value = position.get_value_without(target, "day")
        return value + rescue_rate * (position.get_outlook("day").current - value)

    def _value_shot(self, target: int) -> float:
        next_phase: Phase = "day" if self.position.seat in self._state.dawns.get(self._state.day, ()) else "night"
        return self.position.get_value_without(target, next_phase)

    def _value_check(self, target: int) -> float:
        uncertainty = 4 * self._wolf[target] * (1 - self._wolf[target]) if target else 0
        return CHECK_WORTH * uncertainty * self.position.get_stake()

    def _value_protection(self, target: int) -> float:
        """The pack attacks a good seat in proportion to the square of what it gains. The first night is blind."""
        position = self.position
        if not target or position.private.night == 1:
            return 0
        current = position.get_outlook("day").current
        losses = {seat: max(current - position.get_value_without(seat, "day"), 0) for seat in self._state.alive}
        return losses.get(target, 0) ** 3 / (sum(loss**2 for loss in losses.values()) or 1)

    def _value_duel(self, target: int) -> float:
        win, loss = self.position.get_outlook("night").without_wolf, self.position.get_outlook("day").without_god
        return loss + self._wolf[target] * (win - loss)

    def _value_self_destruct(self, target: int) -> float:
        return self.position.get_value_without(target, "night", dying_wolves=1)

    def _value_badge(self, target: int) -> float:
        return BADGE_WORTH * (1 - 2 * self._wolf[target]) * self.position.get_stake() if target else 0

    def _value_sheriff_ballot(self, target: int) -> float:
        voter_count = len(self._state.alive) - len(self._state.candidates)
        return get_pivot_probability(voter_count) * self._value_badge(target)
