"""Runs the stages that every kind of result shares."""

from collections.abc import Mapping
from functools import lru_cache

from werewolf.talk.parsing.names import Names
from werewolf.talk.parsing.scope import assign_moods
from werewolf.talk.parsing.segmentation import Clause, split_clauses
from werewolf.talk.parsing.tokenizer import MAX_CHARACTERS, tokenize

type DisplayNames = Mapping[int, str] | Mapping[str, str] | None


def parse_speech(text: str, speaker: int, seat_count: int, names: DisplayNames) -> tuple[Clause, ...]:
    """The clauses of `text` with their moods. The result is cached, so callers must not modify it."""
    return _parse_cached(text[:MAX_CHARACTERS], speaker, seat_count, _normalize_names(names, seat_count))


def tokenize_speech(text: str, seat_count: int, names: DisplayNames) -> str:
    """The tokens of `text` before any rewrite."""
    return tokenize(text, seat_count, _normalize_names(names, seat_count))


def _normalize_names(names: DisplayNames, seat_count: int) -> Names:
    return tuple((int(seat), name) for seat, name in (names or {}).items() if 0 < int(seat) <= seat_count)


@lru_cache(maxsize=256)  # Every seat at a table parses the same speech.
def _parse_cached(text: str, speaker: int, seat_count: int, names: Names) -> tuple[Clause, ...]:
    clauses = split_clauses(tokenize(text, seat_count, names), speaker)
    assign_moods(clauses)
    return tuple(clauses)
