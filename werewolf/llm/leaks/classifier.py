"""Decides whether a speech gives away the speaker's side or private reasoning.

The decision depends on the text and the seat number alone. A check that used the role would reveal it through retries.
"""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from league.json_codec import decode_json
from werewolf.llm.leaks.features import extract_features

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
INTERCEPT = -3.0  # The log-odds of a clause without a known feature.
SHORT_CLAUSE_FEATURE_COUNT = 40
THRESHOLD = -0.75  # Below zero, because a false rejection costs only a retry.


def is_leak(text: str, seat: int) -> bool:
    return score_clauses(extract_features(text, seat), load_weights()) > THRESHOLD


def score_clauses(clauses: list[set[str]], weights: Mapping[str, float]) -> float:
    """Return the highest log-odds of a leak in any clause, so that ordinary text around a leak cannot hide it."""
    sums = (get_clause_scale(clause) * math.fsum(weights.get(name, 0) for name in clause) for clause in clauses)
    return INTERCEPT + max(sums, default=0)


def get_clause_scale(clause: set[str]) -> float:
    """A long clause is scaled down, so that many weak features do not add up to a leak."""
    return math.sqrt(SHORT_CLAUSE_FEATURE_COUNT / max(len(clause), SHORT_CLAUSE_FEATURE_COUNT))


@cache
def load_weights() -> dict[str, float]:
    return decode_json(WEIGHTS_PATH.read_bytes())
