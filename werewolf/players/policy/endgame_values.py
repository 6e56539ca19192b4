"""Lookahead: the village's chance to win from a head count, under a simple model of the rest of the game."""

from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from werewolf.players.belief.private_belief import SeatBelief
from werewolf.players.features.public_state import PublicState

type Phase = Literal["day", "night"]

INFORMED_VOTE_PROBABILITY = 0.4  # The village exiles a known wolf; otherwise it picks at random.
EVEN_VOTE_PROBABILITY = 0.3  # The village wins a vote against a pack that is half the table.
GOD_EXILE_WEIGHT = 0.6  # Relative to a villager, because a god can claim its role.
INFORMED_KILL_PROBABILITY = 0.6  # The pack kills on the side that it prefers; otherwise it picks at random.
COUNT_RESOLUTION = 8  # Expected counts are rounded to 1/8, so that results can be cached.


class WinRule(NamedTuple):
    wins_by_side: bool
    wins_on_majority: bool


class Outlook(NamedTuple):
    """The village's chance to win as the table stands, and after one more death of each kind."""

    current: float
    without_wolf: float
    without_god: float
    without_villager: float

    def get_expected_value(self, belief: SeatBelief, seat: int) -> float:
        """Return the village's chance to win if `seat` dies."""
        wolf, god = belief.wolf[seat], belief.god[seat]
        return wolf * self.without_wolf + god * self.without_god + (1 - wolf - god) * self.without_villager

    def get_advantage(self, belief: SeatBelief, seat: int) -> float:
        """Return the gain from the death of `seat`, scaled to how far its wolf probability is above break-even."""
        stake = self.without_wolf - (self.without_god + self.without_villager) / 2
        return (self.get_expected_value(belief, seat) - self.current) / max(stake, 1e-3)


def can_afford_a_miss(state: PublicState, belief: SeatBelief) -> bool:
    """Whether the village would probably still outvote the pack after two more good seats have died."""
    wolf_count = sum([belief.wolf[seat] for seat in state.alive])
    return len(state.alive) - 2 - 2 * wolf_count > 0.5


def estimate_outlook(state: PublicState, belief: SeatBelief, next_phase: Phase, dying_wolves: int = 0) -> Outlook:
    """Interpolate between the head counts that `belief` allows, less `dying_wolves`."""
    wolves = round(COUNT_RESOLUTION * sum([belief.wolf[seat] for seat in state.alive]))
    gods = round(COUNT_RESOLUTION * sum([belief.god[seat] for seat in state.alive]))
    villagers = COUNT_RESOLUTION * len(state.alive) - wolves - gods
    rule = WinRule(state.rules["win_condition"] == "side", bool(state.rules["wolves_win_on_majority"]))
    return _build_outlook(wolves - COUNT_RESOLUTION * dying_wolves, gods, villagers, next_phase, rule)


@lru_cache(maxsize=16384)
def _build_outlook(wolves: int, gods: int, villagers: int, phase: Phase, rule: WinRule) -> Outlook:
    """The counts are in units of 1 / `COUNT_RESOLUTION`."""
    values = [0.0] * len(Outlook._fields)
    neighbours = [_list_neighbours(count) for count in (wolves, gods, villagers)]
    for (wolf_count, wolf_share), (god_count, god_share), (villager_count, villager_share) in product(*neighbours):
        for index, (dead_wolf, dead_god, dead_villager) in enumerate([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]):
            counts = wolf_count - dead_wolf, god_count - dead_god, villager_count - dead_villager
            values[index] += wolf_share * god_share * villager_share * get_village_value(*counts, phase, rule)
    return Outlook(*values)


def _list_neighbours(scaled_count: int) -> list[tuple[int, float]]:
    count, remainder = divmod(max(scaled_count, 0), COUNT_RESOLUTION)
    share = remainder / COUNT_RESOLUTION
    return [(count, 1 - share), (count + 1, share)] if remainder else [(count, 1)]


@cache
def get_village_value(wolves: int, gods: int, villagers: int, phase: Phase, rule: WinRule) -> float:
    good_count = gods + villagers
    if good_count <= 0 or (rule.wins_by_side and min(gods, villagers) <= 0):
        return 0
    if wolves <= 0 or (rule.wins_on_majority and wolves > good_count):
        return float(wolves <= 0)
    if min(gods, villagers) < 0:  # Only the total matters under this win condition.
        return get_village_value(wolves, good_count * (villagers < 0), good_count * (gods < 0), phase, rule)
    next_phase: Phase = "day" if phase == "night" else "night"
    without_god = get_village_value(wolves, gods - 1, villagers, next_phase, rule)
    without_villager = get_village_value(wolves, gods, villagers - 1, next_phase, rule)
    if phase == "night":
        at_random = (gods * without_god + villagers * without_villager) / good_count
        return at_random + INFORMED_KILL_PROBABILITY * (min(without_god, without_villager) - at_random)
    if wolves >= good_count:
        hit_probability = EVEN_VOTE_PROBABILITY * (wolves == good_count)
    else:
        hit_probability = 1 - (1 - INFORMED_VOTE_PROBABILITY) * good_count / (wolves + good_count)
    god_weight = GOD_EXILE_WEIGHT * gods
    after_miss = (god_weight * without_god + villagers * without_villager) / (god_weight + villagers)
    after_hit = get_village_value(wolves - 1, gods, villagers, next_phase, rule)
    return after_miss + hit_probability * (after_hit - after_miss)
