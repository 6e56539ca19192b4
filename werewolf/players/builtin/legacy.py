"""The lessons of a generation that release 0.1.0 stored. They can be displayed, but no player uses them."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from werewolf.players.builtin.wording import Lesson, TermEstimate, describe_feature
from werewolf.players.features.catalogue import LANGUAGES

_ROLES = ("wolf", "seer", "witch", "hunter")
_TERMS = (
    *_ROLES,
    *(f"on_{role}" for role in _ROLES),
    *(f"{role}_on_wolf" for role in _ROLES),
    *(f"wolf_on_{role}" for role in _ROLES[1:]),
)
_LONG_SPEAKER_SUFFIX = ".orator"
_LONG_SPEAKER_TITLE = {"en": "{} (long speakers)", "zh": "{}（长发言者）"}
# The constants with which 0.1.0 chose a tactic's option.
_PRIOR_TRIAL_COUNT = 150
_DEFAULT_OPTION_GAIN = 0.012
_RESULT_DEVIATION = 0.45


@cache
def _load_catalogue() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("legacy.toml").read_text("utf-8"))


def iterate_legacy_lessons(stored: Mapping[str, Any]) -> Iterator[Lesson]:
    for key, feature in stored["tells"].items():
        if title := _get_feature_title(key):
            estimates = list(map(TermEstimate, _TERMS, feature["weights"], feature["information"], strict=True))
            yield describe_feature(key, title, estimates, feature["seen"])
    for key, tactic in _load_catalogue()["tactics"].items():
        trials = [stored["tactics"].get(f"{key}.{option}", (0, 0)) for option in tactic["options"]]
        if game_count := sum(count for count, _ in trials):
            mean = sum(surplus for _, surplus in trials) / max(game_count, 1)
            gains = [(surplus - mean * count) / (count + _PRIOR_TRIAL_COUNT) for count, surplus in trials]
            errors = [_RESULT_DEVIATION / math.sqrt(count + _PRIOR_TRIAL_COUNT) for count, _ in trials]
            gains[0] += tactic.get("handicap", 0)
            gains[0] += _DEFAULT_OPTION_GAIN * math.sqrt(_PRIOR_TRIAL_COUNT / (trials[0][0] + _PRIOR_TRIAL_COUNT))
            best = gains.index(max(gains))
            text = list(tactic["options"].values())[best]
            effect, error = gains[best] - gains[0], math.hypot(errors[best], errors[0] if best else 0)
            yield Lesson(key, tactic["partition"], "tactic", tactic["title"], text, round(game_count), effect, error)


def _get_feature_title(key: str) -> dict[str, str] | None:
    catalogue = _load_catalogue()
    name, _, standing = key.removesuffix(_LONG_SPEAKER_SUFFIX).partition(".")
    title = catalogue["features"].get(name)
    if name in catalogue["verbs"] and standing in catalogue["standings"]:
        title = {
            each: catalogue["verbs"][name][each].format(catalogue["standings"][standing][each]) for each in LANGUAGES
        }
    if title and key.endswith(_LONG_SPEAKER_SUFFIX):
        return {language: _LONG_SPEAKER_TITLE[language].format(title[language]) for language in LANGUAGES}
    return title
