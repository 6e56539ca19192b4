"""The topics of `topics.toml`, and the wording of a lesson from a topic's counts."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, TypedDict

import msgspec

from werewolf.knowledge.estimates import estimate_rate_difference
from werewolf.rules import get_role
lazy from werewolf.players.features.catalogue import CLAIMABLE_GODS, FEATURES
lazy from werewolf.players.policy.tactics import TACTICS

type Localized = dict[str, str]  # By language.

LANGUAGES = ("en", "zh")
MIN_LEAD_Z = 1.28  # One group leads clearly if it is ahead by this many standard errors.
MIN_LOW_CASES = 5  # `low` advice goes against common practice, so it needs more than a few cases.
MIN_SETTLED_CASES = 10  # With fewer cases in a group, the lesson is worded as an early sign.
_EARLY_PREFIX = {"en": "An early sign: ", "zh": "初步迹象："}


class Counts(TypedDict):
    """A topic's evidence. Each list has one value for each of two groups."""

    hits: list[int]
    cases: list[int]
    simulated: int  # How many of the cases are from training games.
    imported: int  # How many are from an imported file.


def create_counts() -> Counts:
    return {"hits": [0, 0], "cases": [0, 0], "simulated": 0, "imported": 0}


class Topic(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    partition: str
    parameters: list[str]
    title: Localized
    high: Localized
    middle: Localized
    evidence: Localized
    low: Localized = {}
    actions: list[str] = []
    min_high: float | None = None  # None if the topic compares two groups.
    max_low: float = -1

    def has_evidence(self, counts: Counts) -> bool:
        return self._count_smallest_group(counts) > 0

    def choose_advice(self, counts: Counts) -> Literal["high", "middle", "low"]:
        (hits, other_hits), (cases, other_cases) = counts["hits"], counts["cases"]
        if self.min_high is None:
            lead = estimate_rate_difference(hits, cases, other_hits, other_cases)
            if abs(lead.value) < MIN_LEAD_Z * lead.error:
                return "middle"
            return "high" if lead.value > 0 else "low"
        if hits >= self.min_high * cases:
            return "high"
        return "low" if cases >= MIN_LOW_CASES and hits <= self.max_low * cases else "middle"

    def format_title(self, language: str) -> str:
        return self.title[language].format(role=self._get_role_name(language))

    def format_text(self, counts: Counts, language: str) -> str:
        """Return one sentence of advice and one of evidence."""
        (hits, other_hits), (cases, other_cases) = counts["hits"], counts["cases"]
        numbers = {"hits": hits, "cases": cases, "other_hits": other_hits, "other_cases": other_cases}
        fields = {name: f"{number:,}" if language == "en" else str(number) for name, number in numbers.items()}
        fields |= {"role": self._get_role_name(language), "s": "s" * (cases != 1)}
        advice = getattr(self, self.choose_advice(counts))[language].format_map(fields)
        evidence = self.evidence[language].format_map(fields)
        if self._count_smallest_group(counts) < MIN_SETTLED_CASES:
            evidence = _EARLY_PREFIX[language] + evidence[0].lower() + evidence[1:]
        return f"{advice} {evidence}" if language == "en" else advice + evidence

    def _count_smallest_group(self, counts: Counts) -> int:
        return min(counts["cases"]) if self.min_high is None else counts["cases"][0]

    def _get_role_name(self, language: str) -> str:
        return get_role(self.partition).get_text(language).name.lower() if self.partition in CLAIMABLE_GODS else ""


def _iterate_topics() -> Iterator[tuple[str, Topic]]:
    sections = tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))
    yield from msgspec.convert(sections["topics"], dict[str, Topic]).items()
    for role in CLAIMABLE_GODS:
        for key, entry in sections["per_god"].items():
            parameters = [name.replace("ROLE", role) for name in entry["parameters"]]
            parameters = [name for name in parameters if name in FEATURES or name in TACTICS]
            topic = msgspec.convert({**entry, "partition": role, "parameters": parameters}, Topic)
            yield key.replace("ROLE", role), topic


@cache
def load_topics() -> Mapping[str, Topic]:
    return dict(_iterate_topics())
