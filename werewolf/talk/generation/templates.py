"""Loads the TOML sentence templates. In a template, `[x|y]` is a random choice and `{a}` a placeholder."""

import re
import tomllib
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_CLAUSE = re.compile(r"[^,.:!?，。！？]+")
_SEAT = re.compile(r"(?:[Ss]eats? )?\d+号?|他|\{(?:a|b|list)\}")
_LEADING_SEAT = re.compile(r"(?:^|(?<=[.!?] ))(?=\{(?:a|b|(list))\}( and \{b\})?)")


class Variant(NamedTuple):
    """A template with every choice made."""

    text: str
    clauses: tuple[str, ...]  # the result of `split_clauses`


@cache
def load_file(language: str, name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name(language) / f"{name}.toml").read_text("utf-8"))


@cache
def load_templates(language: str, personality: str | None = None) -> dict[str, str]:
    """The templates of `personality` by key, or the common ones if it is None."""
    dialogue = load_file(language, "dialogue")
    if personality:
        return load_file(language, "personalities")[personality] | dialogue[personality]
    return load_file(language, "common") | load_file(language, "reasons") | dialogue["common"]


@cache
def expand_templates(source: str, *, omit_optional: bool, label_seats: bool) -> tuple[tuple[Variant, ...], ...]:
    """The variants of each line of `source`.

    `omit_optional` resolves every choice that has an empty option to that option. `label_seats` inserts `{label}`
    before a seat that starts a sentence, where a bare number would be ambiguous: "I trust 6. 6 voted…".
    """

    def expand_line(line: str) -> tuple[Variant, ...]:
        choices = [part.split("|") for part in _CHOICE.split(line)]
        texts = map("".join, product(*([""] if omit_optional and "" in options else options for options in choices)))
        return tuple(
            Variant(_LEADING_SEAT.sub(_get_label_placeholder, text) if label_seats else text, split_clauses(text))
            for text in texts
        )

    return tuple(map(expand_line, source.splitlines()))


def _get_label_placeholder(match: re.Match[str]) -> str:
    return "{list_label}" if match[1] else "{plural_label}" if match[2] else "{label}"


@lru_cache(maxsize=2048)  # Every seat at a table splits the same speeches.
def split_clauses(text: str) -> tuple[str, ...]:
    """The clauses of `text` in lower case with seats masked, as keys for counting repetitions."""
    return tuple(clause.strip() for clause in _CLAUSE.findall(_SEAT.sub("#", text).lower()))
