"""Decides which of a player's habits depend on the role, and by how much.

Each habit is tested with a Bayes factor. Below `MIN_BAYES_FACTOR` it has no effect at all, so that a player without
habits is treated exactly as a stranger.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from statistics import fmean, median
from typing import NamedTuple

from werewolf.players.regulars.catalogue import (
    HABITS,
    ROLE_GROUPS,
    NoticedHabit,
    Precedents,
    RoleGroup,
    Sample,
    is_habit_shown,
)

type Rates = Mapping[RoleGroup, float]
type LeagueRates = Mapping[str, Rates]  # By the habit's key.

MAX_HISTORY_GAMES = 40
HALF_LIFE_GAMES = 40
MIN_BAYES_FACTOR = 10
MIN_PHRASE_GAMES = 4
MAX_PHRASE_CANDIDATES = 60  # The most frequent ones. This bounds the time of `notice_habits`.
# The weight of each prior, in games.
LEAGUE_PRIOR_GAMES = 10  # A league's rate starts at the stranger's, or at one half.
PLAYER_PRIOR_GAMES = 1  # A player's rate starts at the league's.
ROLE_PRIOR_GAMES = 2  # A good role's rate starts at the player's rate in all good roles.
VILLAGE_GROUPS = ROLE_GROUPS[1:]


class Count(NamedTuple):
    shown: float = 0
    absent: float = 0

    def estimate_rate(self, prior_rate: float, prior_games: float) -> float:
        return (self.shown + prior_rate * prior_games) / (self.shown + self.absent + prior_games)

    def compute_log_marginal(self) -> float:
        """Return the log-likelihood under a uniform prior on the rate."""
        return math.lgamma(self.shown + 1) + math.lgamma(self.absent + 1) - math.lgamma(self.shown + self.absent + 2)

    def compute_log_likelihood(self, rate: float) -> float:
        return self.shown * math.log(rate) + self.absent * math.log(1 - rate)


type Counts = Mapping[RoleGroup, Count]
type WeightedSamples = Sequence[tuple[float, Sample]]


def _count_acts(samples: WeightedSamples, key: str) -> Counts:
    totals = {group: [0.0, 0.0] for group in ROLE_GROUPS}
    for weight, sample in samples:
        if (is_shown := is_habit_shown(sample, key)) is not None:
            totals[sample["group"]][not is_shown] += weight
    return {group: Count(*total) for group, total in totals.items()}


def _sum_counts(counts: Counts, groups: Sequence[RoleGroup]) -> Count:
    return Count(sum(counts[group].shown for group in groups), sum(counts[group].absent for group in groups))


def estimate_league_rates(samples: Iterable[Sample]) -> LeagueRates:
    """A habit that the belief ignores in strangers gets one rate for all roles."""
    league_rates, weighted_samples = {}, [(1.0, sample) for sample in samples]
    for key, habit in HABITS.items():
        counts = _count_acts(weighted_samples, key)
        if rates := habit.stranger_rates:
            league_rates[key] = {
                group: counts[group].estimate_rate(rates[group], LEAGUE_PRIOR_GAMES) for group in rates
            }
        else:
            rate = _sum_counts(counts, ROLE_GROUPS).estimate_rate(0.5, LEAGUE_PRIOR_GAMES)
            league_rates[key] = dict.fromkeys(ROLE_GROUPS, rate)
    return league_rates


def notice_habits(history: Sequence[Sample], league_rates: LeagueRates) -> dict[str, NoticedHabit]:
    """Return the significant habits in `history`, which is oldest first. The most significant comes first."""
    samples = [(0.5 ** (age / HALF_LIFE_GAMES), sample) for age, sample in enumerate(reversed(history))]
    noticed: list[tuple[float, str, NoticedHabit]] = []
    for name, key, log_penalty in _iterate_candidates(samples):
        counts, stranger_rates = _count_acts(samples, key), HABITS[name].stranger_rates
        log_factor = _test_difference(counts, stranger_rates) if stranger_rates else _test_within_claims(samples, key)
        log_factor -= log_penalty
        if log_factor < math.log(MIN_BAYES_FACTOR):
            continue
        null_rates, own_rates = _estimate_rates(counts, stranger_rates, league_rates[name])
        null_probability = 1 / (1 + math.exp(log_factor) / MIN_BAYES_FACTOR)
        rates = {group: rate + null_probability * (null_rates[group] - rate) for group, rate in own_rates.items()}
        shown, absent = (_build_precedents(history, key, is_shown, rates, null_rates) for is_shown in (True, False))
        if stranger_rates and _test_side_dependence(counts) < math.log(MIN_BAYES_FACTOR):
            # The player is only unlike a stranger, for instance by never lying. That must not make them more suspect.
            for log_odds in (shown["log_odds"], absent["log_odds"]):
                log_odds["wolf"] = min(log_odds["wolf"], 0)
        noticed.append((-log_factor, key, {"shown": shown, "absent": absent}))
    return {key: habit for _, key, habit in sorted(noticed)}


def _iterate_candidates(samples: WeightedSamples) -> Iterator[tuple[str, str, float]]:
    """Yield each habit's name, its key with the best argument, and what to subtract from its log Bayes factor.

    The subtraction leaves the mean factor over all the arguments, which corrects for having chosen the best.
    """
    lengths = sorted({sample["speech_bytes"] for _weight, sample in samples if "speech_bytes" in sample})
    phrase_counts = Counter(phrase for _weight, sample in samples for phrase in sample.get("phrases", ()))
    arguments: dict[str, list[int] | list[str]] = {
        "longer_than": [(shorter + longer) // 2 for shorter, longer in pairwise(lengths)],
        "says": [each for each, count in phrase_counts.most_common(MAX_PHRASE_CANDIDATES) if count >= MIN_PHRASE_GAMES],
    }
    for name in HABITS:
        if name not in arguments:
            yield name, name, 0
        elif keys := [f"{name}:{argument}" for argument in arguments[name]]:
            log_factors = {key: _test_within_claims(samples, key) for key in keys}
            best_key = max(keys, key=lambda key: (log_factors[key], len(key)))
            yield name, best_key, log_factors[best_key] - math.log(fmean(map(math.exp, log_factors.values())))


def _estimate_rates(counts: Counts, stranger_rates: Rates | None, league_rates: Rates) -> tuple[Rates, Rates]:
    """Return the rates if there is no personal habit, and the rates if there is one."""
    own_rates = {group: counts[group].estimate_rate(league_rates[group], PLAYER_PRIOR_GAMES) for group in ROLE_GROUPS}
    if stranger_rates:
        # The league's rate must not move a player away from a stranger's further than their own games do.
        for group, count in counts.items():
            observed_rate = count.shown / sum(count) if any(count) else stranger_rates[group]
            own_rates[group] = median([own_rates[group], observed_rate, stranger_rates[group]])
        return stranger_rates, own_rates
    total, village = _sum_counts(counts, ROLE_GROUPS), _sum_counts(counts, VILLAGE_GROUPS)
    village_rate = village.estimate_rate(league_rates["villager"], PLAYER_PRIOR_GAMES)
    own_rates |= {group: counts[group].estimate_rate(village_rate, ROLE_PRIOR_GAMES) for group in VILLAGE_GROUPS}
    null_rate = total.estimate_rate(league_rates["villager"], PLAYER_PRIOR_GAMES)
    return dict.fromkeys(ROLE_GROUPS, null_rate), own_rates


def _test_difference(counts: Counts, stranger_rates: Rates) -> float:
    """Return the log Bayes factor for the rate in some role differing from a stranger's."""
    return max(
        count.compute_log_marginal() - count.compute_log_likelihood(stranger_rates[group])
        for group, count in counts.items()
    )


def _test_within_claims(samples: WeightedSamples, key: str) -> float:
    """Sum `_test_side_dependence` over the games with a seer claim and those without.

    The belief already weighs that claim, so an act that only accompanies it, such as standing, must not count again.
    """
    strata = (
        [(weight, sample) for weight, sample in samples if sample["acts"].get("claims_seer", False) == has_claimed]
        for has_claimed in (True, False)
    )
    return sum(_test_side_dependence(_count_acts(stratum, key)) for stratum in strata)


def _test_side_dependence(counts: Counts) -> float:
    """Return the log Bayes factor for a wolf's rate differing from that of all good roles, or from a villager's."""
    return max(
        counts["wolf"].compute_log_marginal()
        + _sum_counts(counts, groups).compute_log_marginal()
        - _sum_counts(counts, ("wolf", *groups)).compute_log_marginal()
        for groups in (VILLAGE_GROUPS, ("villager",))
    )


def _build_precedents(
    history: Sequence[Sample], key: str, is_shown: bool, rates: Rates, null_rates: Rates
) -> Precedents:
    log_ratios = {
        group: math.log(rate / null_rates[group] if is_shown else (1 - rate) / (1 - null_rates[group]))
        for group, rate in rates.items()
    }
    was_wolf = [sample["group"] == "wolf" for sample in reversed(history) if is_habit_shown(sample, key) == is_shown]
    streak = len(list(takewhile(lambda value: value == was_wolf[0], was_wolf)))
    return {
        "log_odds": {group: round(value - log_ratios["villager"], 3) for group, value in log_ratios.items()},
        "wolf_games": sum(was_wolf),
        "village_games": len(was_wolf) - sum(was_wolf),
        "streak": streak if any(was_wolf[:1]) else -streak,
    }


def extend_history(history: Sequence[Sample], new_samples: Sequence[Sample]) -> list[Sample]:
    """Append `new_samples`, which replace any earlier samples of the same games, and drop the oldest."""
    new_games = {sample["game"] for sample in new_samples}
    return [*(sample for sample in history if sample["game"] not in new_games), *new_samples][-MAX_HISTORY_GAMES:]
