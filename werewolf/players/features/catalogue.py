"""The features of `catalogue.toml`, and the index of each term's weight."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from werewolf.players.features.layout import WOLF_SLOT, Layout
from werewolf.rules import get_role

LANGUAGES = ("en", "zh")
CLAIMABLE_GODS = ("witch", "hunter", "guard", "idiot", "knight")  # The seer has separate features.
DEFAULT_PRIOR_DEVIATION = 0.5
STANCE_PRIOR_DEVIATION = 0.3  # A game has dozens of stances, which largely repeat each other.
CONTEXT_PRIOR_DEVIATION = 0.2
LARGE_PRIOR = 0.75  # A prior at least this large has a standard deviation of 1.


class Feature(NamedTuple):
    title: dict[str, str]  # By language.
    priors: dict[str, float]  # By term.
    prior_deviation: float
    is_human_habit: bool = False


class CompiledTerm(NamedTuple):
    """A term's cell in a potential is `offset + actor * actor_stride + target * target_stride`."""

    weight_index: int
    offset: int
    actor_stride: int
    target_stride: int


def split_term(term: str) -> tuple[str, str]:
    """Return the roles of the actor and the target; either may be empty."""
    actor_role, _, target_role = term.partition("on_")
    return actor_role.removesuffix("_"), target_role


def _iterate_features() -> Iterator[tuple[str, Feature]]:
    sections = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    for verb, entry in sections["verbs"].items():
        for context, target_text in sections["contexts"].items():
            title = {language: entry[language].format(target_text[language]) for language in LANGUAGES}
            if context:
                yield f"{verb}.{context}", Feature(title, dict.fromkeys(entry["terms"], 0), CONTEXT_PRIOR_DEVIATION)
            else:
                yield verb, Feature(title, entry["terms"], STANCE_PRIOR_DEVIATION)
    for role in CLAIMABLE_GODS:
        names = {language: get_role(role).get_text(language).name.lower() for language in LANGUAGES}
        for key, entry in sections["per_god"].items():
            title = {language: entry[language].format(names[language]) for language in LANGUAGES}
            priors = {term.replace("ROLE", role): prior for term, prior in entry["terms"].items()}
            yield key.replace("ROLE", role), Feature(title, priors, DEFAULT_PRIOR_DEVIATION)
    for key, entry in sections["features"].items():
        title = {language: entry[language] for language in LANGUAGES}
        yield key, Feature(title, entry["terms"], DEFAULT_PRIOR_DEVIATION, entry.get("human_habit", False))


FEATURES = dict(_iterate_features())
FEATURE_INDEX = {key: index for index, key in enumerate(FEATURES)}
TERMS = [(key, term) for key, feature in FEATURES.items() for term in feature.priors]
WEIGHT_INDEX = {key_and_term: index for index, key_and_term in enumerate(TERMS)}
WEIGHT_INDICES = {key: [WEIGHT_INDEX[key, term] for term in feature.priors] for key, feature in FEATURES.items()}
PROOF_WEIGHT_INDEX = len(TERMS)  # The index of a constant that is appended to the weights.
PRIOR_MEANS = np.array([FEATURES[key].priors[term] for key, term in TERMS], float)
PRIOR_DEVIATIONS = np.where(np.abs(PRIOR_MEANS) >= LARGE_PRIOR, 1, [FEATURES[key].prior_deviation for key, _ in TERMS])


@lru_cache(maxsize=64)
def compile_features(layout: Layout) -> Mapping[str, list[CompiledTerm]]:
    """Return each feature's terms for `layout`, without those that name a role which the board lacks."""
    compiled: dict[str, list[CompiledTerm]] = {key: [] for key in FEATURES}
    for index, (key, term) in enumerate(TERMS):
        actor_role, target_role = split_term(term)
        if not target_role:
            slots, strides = layout.list_slots(actor_role), (layout.seat_stride, 0)
        elif not actor_role:
            slots, strides = layout.list_slots(target_role), (0, layout.seat_stride)
        elif target_role == layout.slots[WOLF_SLOT]:
            slots, strides = layout.list_slots(actor_role), (layout.seat_stride, 1)
        else:
            slots, strides = layout.list_slots(target_role), (1, layout.seat_stride)
        compiled[key] += [CompiledTerm(index, layout.get_cell(0, slot), *strides) for slot in slots]
    return compiled
