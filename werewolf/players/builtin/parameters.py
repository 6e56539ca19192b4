"""Everything that distinguishes a trained player from a blank one, and its stored form."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from league.json_codec import decode_json
from werewolf.players.belief.inference import FloatArray
from werewolf.players.features.catalogue import FEATURE_INDEX, FEATURES, PRIOR_MEANS, TERMS, WEIGHT_INDICES
from werewolf.players.features.layout import PROOF_LOG_ODDS
from werewolf.players.features.public_state import Rules
from werewolf.players.policy.tactics import OPTIONS, TACTICS, OptionShares

type Habits = Mapping[str, str | float]  # The fields of a scripted `Style`.

FORMAT = 2
LEGACY_FORMAT = 1
SHIPPED_FILE_NAME = "shipped.json"
DECIMALS = 4

# Claims come in another order without an election, so such games add a second row of weights to the shared one.
SHARED_ROW, NO_SHERIFF_ROW = 0, 1
PRIOR_WEIGHTS = np.array([PRIOR_MEANS, np.zeros_like(PRIOR_MEANS)])

PRIOR_TRIAL_COUNT = 400  # An option starts as if it had been tried this often with no effect.
DEFAULT_OPTION_GAIN = 0.015  # The gain in win rate that an untried default is assumed to have.
MIXING_TEMPERATURE = 0.008  # An option whose win rate is lower by this is played e times less often.
EXPLORATION_RATE = 0.6
RESULT_DEVIATION = 0.48  # The standard deviation of one game's result.


@dataclass(frozen=True, eq=False)
class ModelParameters:
    game_count: int
    weights: FloatArray  # [row, term], in log-odds.
    information: FloatArray  # The summed squared gradients of each weight.
    observation_counts: NDArray[np.int64]  # By feature.
    trials: FloatArray  # For each option: the games played with it, and its wins beyond its tactic's win rate.
    exploiters: tuple[Habits, ...] = ()  # The scripts that the last search found to do best as a wolf.
    legacy: Mapping[str, Any] | None = field(default=None, repr=False)  # The stored form, if it has `LEGACY_FORMAT`.

    def __post_init__(self) -> None:
        for array in (self.weights, self.information, self.observation_counts, self.trials):
            array.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelParameters) and self.to_json() == other.to_json()

    def __reduce__(self) -> tuple[Any, ...]:
        """Each table sends its parameters to the bot process, where equal ones share an instance."""
        return _unpickle_parameters, (pickle.dumps([getattr(self, each.name) for each in fields(self)]),)

    @staticmethod
    @cache
    def blank() -> ModelParameters:
        counts = np.zeros(len(FEATURES), np.int64)
        return ModelParameters(0, PRIOR_WEIGHTS, np.zeros_like(PRIOR_WEIGHTS), counts, np.zeros((len(OPTIONS), 2)))

    @staticmethod
    @cache
    def shipped() -> ModelParameters:
        return ModelParameters.from_json(decode_json(files(__package__).joinpath(SHIPPED_FILE_NAME).read_bytes()))

    def to_json(self) -> dict[str, Any]:
        """Return the stored form. That of a legacy generation is the one of the parameters that play for it."""
        columns = np.vstack([self.weights, self.information]).T.round(DECIMALS).tolist()
        trials = self.trials.round(DECIMALS).tolist()
        return {
            "format": FORMAT,
            "games": self.game_count,
            "features": {
                key: {"seen": count, "terms": {TERMS[index][1]: columns[index] for index in WEIGHT_INDICES[key]}}
                for key, count in zip(FEATURES, self.observation_counts.tolist(), strict=True)
                if count
            },
            "tactics": {
                f"{option.tactic}.{option.name}": trial
                for option, trial in zip(OPTIONS, trials, strict=True)
                if trial[0]
            },
            "exploiters": [dict(habits) for habits in self.exploiters],
        }

    @staticmethod
    def from_json(stored: Any) -> ModelParameters:
        """Unknown keys are dropped and missing ones start blank. Raise `ValueError` if `stored` is malformed.

        The weights of `LEGACY_FORMAT` are for other features. Such a generation plays with the shipped parameters.
        """
        try:
            if stored["format"] == LEGACY_FORMAT:
                return replace(ModelParameters.shipped(), legacy={key: stored[key] for key in ("tells", "tactics")})
            if stored["format"] != FORMAT:
                raise ValueError(f"`format` is {stored['format']!r}; this release reads {LEGACY_FORMAT} and {FORMAT}")
            return _parse_parameters(stored)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise ValueError(f"The stored model parameters are invalid: {error!r}") from error

    def copy_lessons(self, keys: Iterable[str], source: ModelParameters) -> ModelParameters:
        """Return these parameters with the features and tactics named in `keys` taken from `source`."""
        weights, information, counts, trials = self._copy_arrays()
        for key in keys:
            if key in FEATURES:
                indices, feature_index = WEIGHT_INDICES[key], FEATURE_INDEX[key]
                weights[:, indices], information[:, indices] = (
                    source.weights[:, indices],
                    source.information[:, indices],
                )
                counts[feature_index] = source.observation_counts[feature_index]
            elif key in TACTICS:
                trials[TACTICS[key].option_indices] = source.trials[TACTICS[key].option_indices]
        return ModelParameters(self.game_count, weights, information, counts, trials, self.exploiters)

    def reset_lessons(self, keys: Iterable[str]) -> ModelParameters:
        return self.copy_lessons(keys, ModelParameters.blank())

    def get_weights(self, rules: Rules) -> list[float]:
        """Return the weights for a game under `rules`, followed by the weight of a proof."""
        return self._weight_lists[SHARED_ROW if rules["sheriff"] else NO_SHERIFF_ROW]

    @cached_property
    def _weight_lists(self) -> list[list[float]]:
        return [[*row, PROOF_LOG_ODDS] for row in self.weights.cumsum(0).tolist()]

    @cached_property
    def option_gains(self) -> list[float]:
        """The estimated win rate of each option, relative to its tactic's mean."""
        game_counts, surpluses = self.trials.T
        gains = surpluses.copy()
        gains[[tactic.option_indices[0] for tactic in TACTICS.values()]] += DEFAULT_OPTION_GAIN * PRIOR_TRIAL_COUNT
        return (gains / (game_counts + PRIOR_TRIAL_COUNT)).tolist()

    @cached_property
    def option_errors(self) -> list[float]:
        return (RESULT_DEVIATION / np.sqrt(self.trials[:, 0] + PRIOR_TRIAL_COUNT)).tolist()

    @cached_property
    def option_shares(self) -> OptionShares:
        """The mixed strategy that is played outside training."""
        all_gains, game_counts = np.array(self.option_gains), self.trials[:, 0]
        confidence = game_counts / (game_counts + PRIOR_TRIAL_COUNT)
        shares = {}
        for key, tactic in TACTICS.items():
            gains = all_gains[tactic.option_indices]
            min_shares = np.array([OPTIONS[index].min_share for index in tactic.option_indices])
            odds = np.exp((gains - gains.max()) / MIXING_TEMPERATURE) * confidence[tactic.option_indices]
            odds[gains.argmax()] = 1
            shares[key] = (min_shares + (1 - min_shares.sum()) * odds / odds.sum()).tolist()
        return shares

    @cached_property
    def exploration_shares(self) -> OptionShares:
        """The mixed strategy of a learning seat, which keeps trying every option."""
        exploring = {}
        for key, shares in self.option_shares.items():
            min_shares = [OPTIONS[index].min_share for index in TACTICS[key].option_indices]
            uniform = [min_share + (1 - sum(min_shares)) / len(shares) for min_share in min_shares]
            exploring[key] = [
                share + EXPLORATION_RATE * (even - share) for share, even in zip(shares, uniform, strict=True)
            ]
        return exploring

    def _copy_arrays(self) -> tuple[FloatArray, FloatArray, NDArray[np.int64], FloatArray]:
        return self.weights.copy(), self.information.copy(), self.observation_counts.copy(), self.trials.copy()


def _parse_parameters(stored: Any) -> ModelParameters:
    weights, information, counts, trials = ModelParameters.blank()._copy_arrays()
    for key in stored["features"].keys() & FEATURES.keys():
        feature = stored["features"][key]
        counts[FEATURE_INDEX[key]] = feature["seen"]
        for index in WEIGHT_INDICES[key]:
            if (column := feature["terms"].get(TERMS[index][1])) is not None:
                weights[:, index], information[:, index] = np.reshape(column, (2, -1))
    for index, option in enumerate(OPTIONS):
        trials[index] = stored["tactics"].get(f"{option.tactic}.{option.name}", 0)
    if not all(np.isfinite(array).all() for array in (weights, information, trials)):
        raise ValueError("a number is not finite")
    if min(information.min(), counts.min(), trials[:, 0].min()) < 0:
        raise ValueError("a count is negative")
    exploiters = tuple(dict(habits) for habits in stored["exploiters"])
    return ModelParameters(int(stored["games"]), weights, information, counts, trials, exploiters)


@lru_cache(maxsize=16)
def _unpickle_parameters(pickled_fields: bytes) -> ModelParameters:
    return ModelParameters(*pickle.loads(pickled_fields))
