"""A feature's weights in words that people and models can read."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from werewolf.players.features.catalogue import LANGUAGES, split_term
from werewolf.rules import get_role

MIN_NOTABLE_LOG_ODDS = 0.1
MAX_FINDING_COUNT = 2
_ROLE_TEXTS = {
    "wolf": {"en": "a wolf", "zh": "狼人"},
    "god": {"en": "a god other than the seer", "zh": "预言家以外的神"},
}
_ACTOR = {"en": "they are {actor}", "zh": "此人是{actor}"}
_TARGET = {"en": "the other player is {target}", "zh": "对方是{target}"}
_BOTH = {"en": "they are {actor} and the other player is {target}", "zh": "此人是{actor}且对方是{target}"}
_FINDING = {"en": "it is {degree} that {case}", "zh": "{case}的可能性{degree}"}
_DEGREES = [  # The minimum size of the weight, then the wording if it is positive and if it is negative.
    (1.5, {"en": "far more likely", "zh": "大得多"}, {"en": "far less likely", "zh": "小得多"}),
    (0.4, {"en": "more likely", "zh": "更大"}, {"en": "less likely", "zh": "更小"}),
    (0.0, {"en": "a little more likely", "zh": "略大"}, {"en": "a little less likely", "zh": "略小"}),
]
_SENTENCE = {"en": "Other things being equal, {findings}.", "zh": "其他条件相同时，{findings}。"}
_SEPARATOR = {"en": ", and ", "zh": "；"}
_NO_FINDING = {"en": "This tells little so far.", "zh": "目前看不出什么。"}


class Lesson(NamedTuple):
    key: str
    partition: str
    kind: Literal["tell", "tactic"]  # A feature is shown to players as a tell.
    title: dict[str, str]  # By language.
    text: dict[str, str]
    evidence: int  # The times that a feature was seen, or the games in which a tactic was tried.
    effect: float  # A feature's most significant weight in log-odds; a tactic's gain in win rate over its default.
    error: float


class TermEstimate(NamedTuple):
    term: str
    weight: float
    information: float

    @property
    def significance(self) -> float:
        return abs(self.weight) * math.sqrt(self.information)


def describe_feature(key: str, title: dict[str, str], estimates: Sequence[TermEstimate], count: int) -> Lesson:
    ranked = sorted(estimates, key=lambda estimate: -estimate.significance)[:MAX_FINDING_COUNT]
    notable = [estimate for estimate in ranked if abs(estimate.weight) > MIN_NOTABLE_LOG_ODDS]
    text = {}
    for language in LANGUAGES:
        findings = _SEPARATOR[language].join(_describe_term(estimate, language) for estimate in notable)
        text[language] = (_SENTENCE if notable else _NO_FINDING)[language].format(findings=findings)
    return Lesson(key, "general", "tell", title, text, count, ranked[0].weight, (ranked[0].information + 1) ** -0.5)


def _describe_term(estimate: TermEstimate, language: str) -> str:
    actor, target = (_describe_role(role, language) if role else "" for role in split_term(estimate.term))
    case = (_BOTH if actor and target else _ACTOR if actor else _TARGET)[language].format(actor=actor, target=target)
    positive, negative = next(texts for min_size, *texts in _DEGREES if abs(estimate.weight) >= min_size)
    return _FINDING[language].format(case=case, degree=(positive if estimate.weight > 0 else negative)[language])


def _describe_role(role: str, language: str) -> str:
    if role in _ROLE_TEXTS:
        return _ROLE_TEXTS[role][language]
    name = get_role(role).get_text(language).name
    return f"the {name.lower()}" if language == "en" else name
