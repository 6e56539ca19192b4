"""Converts a speech into one set of features for each clause. A feature's first word is its family."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

from werewolf.llm.leaks.tagging import Clause, Token, tag_clauses

MAX_PAIR_DISTANCE = 4
MAX_TRIPLE_DISTANCE = 3
_SALIENT_GROUPS = frozenset({"violence", "scheme", "exposure", "impression", "prompt"})


def extract_features(text: str, seat: int) -> list[set[str]]:
    clauses = tag_clauses(text, seat)
    padded = [Clause(), *clauses, Clause()]
    return [
        {
            *_list_word_features(clause),
            *_list_concept_features(clause),
            *_list_relation_features(previous, clause, following),
        }
        for previous, clause, following in zip(padded, clauses, padded[2:], strict=False)
    ]


def _list_word_features(clause: Clause) -> Iterator[str]:
    tokens = [token for token in clause.tokens if token.word not in ".,!;"]
    for token in tokens:
        yield f"word {token.word} {_get_stance(token)}"
    sequence = ["^", *(token.concept for token in tokens), "$"]
    for length in (2, 3):
        for index in range(len(sequence) - length + 1):
            yield "ngram " + " ".join(sequence[index : index + length])


def _list_concept_features(clause: Clause) -> Iterator[str]:
    concepts = [token for token in clause.tokens if token.group]
    if clause.is_bracketed:
        yield f"frame bracket {clause.starts_sentence} {min(len(clause.tokens) // 3, 2)}"
    for index, token in enumerate(concepts):
        stance = _get_stance(token)
        for name in (token.concept, token.group):
            family = "salient" if token.group in _SALIENT_GROUPS else "concept"
            yield f"{family} {name} {stance}"
            yield f"concept {name} {token.subject} {token.scope}"
            if clause.is_bracketed:
                yield f"concept {name} bracketed"
        for first in concepts[max(0, index - MAX_PAIR_DISTANCE) : index]:
            yield f"pair {first.concept} {token.concept} {stance}"
            yield f"groups {first.group} {token.group} {stance}"
        for first, second in combinations(concepts[max(0, index - MAX_TRIPLE_DISTANCE) : index], 2):
            yield f"triple {first.concept} {second.concept} {token.concept} {bool(token.scope)}"


def _list_relation_features(previous: Clause, clause: Clause, following: Clause) -> Iterator[str]:
    """A neighbouring clause can attribute, confirm or deny this one."""
    anchors = [f"{token.group} {_get_stance(token)}" for token in clause.tokens if token.group in _SALIENT_GROUPS]
    for name, token in _match_frames(clause):
        anchors.append(f"{name} {_get_stance(token)}")
        yield f"frame {anchors[-1]}"
        yield f"salient {name} {token.subject} {token.scope}"
        yield f"salient {name} {bool(token.scope)}"
    for side, neighbour in (("before", previous), ("after", following)):
        for token in neighbour.tokens:
            if token.group or token.word in "?:":
                yield from (f"context {anchor} {side} {token.concept}" for anchor in anchors)


def _get_stance(token: Token) -> str:
    """Whether `token` is asserted, and of whom."""
    if token.scope:
        return "negated" if token.scope == "negated" and token.subject in ("I", "WE", "") else "unasserted"
    return token.subject if token.subject in ("I", "WE", "", "DISTANT") else "other"


def _match_frames(clause: Clause) -> Iterator[tuple[str, Token]]:
    """Yield the name and the last token of each match."""
    encoded = "".join(f"<{token.group or 'x'}/{token.concept}>\n" for token in clause.tokens)
    for name, pattern in _load_frames().items():
        for match in pattern.finditer(encoded):
            yield name, clause.tokens[encoded.count("\n", 0, match.end()) - 1]


@cache
def _load_frames() -> dict[str, re.Pattern[str]]:
    def compile_name(match: re.Match[str]) -> str:
        name = re.escape(match[0])
        return "(?:<.*\n)" if name == "_" else f"(?:<(?:{name}/.*|.*/{name}>)\n)"

    frames = tomllib.loads(Path(__file__).with_name("frames.toml").read_text("utf-8"))
    return {
        name: re.compile(re.sub(r"[^\s\d(){}|?^,]+|(?<= ),", compile_name, "|".join(patterns)).replace(" ", ""))
        for name, patterns in frames.items()
    }
