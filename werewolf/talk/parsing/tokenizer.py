"""Converts text to a string of tokens."""

import re
import unicodedata
from collections.abc import Iterator

from werewolf.talk.parsing.lexicon import TOKEN, UNIT, correct_typo, find_longest_entry, load_trie, normalize_text
from werewolf.talk.parsing.names import SEAT_UNIT_PREFIX, Names, replace_names
from werewolf.talk.parsing.numbers import NUMBER_UNITS, read_number

MAX_CHARACTERS = 2000

_SINGLE_QUOTES = re.compile(r"(?<![a-zA-Z0-9])'((?:[^'\n]|(?<=[a-zA-Z])'(?=[a-z])){3,120})'(?![a-zA-Z])")
_ENCLOSING_QUOTES = re.compile(r'\s*["“]([^"“”]*)["”]\s*')
_NUMBER_ABBREVIATION = re.compile(r"\b(?:No\. ?|no\.)(?=\d)")  # "No. 3", but not "Hmm, no. 3."
_HYPHEN = re.compile(r"(?<=[a-zA-Z])-(?=[a-zA-Z])")
_ELLIPSIS = re.compile(r"\.{2,}|。{2,}")
_IGNORED_CATEGORIES = frozenset(["Cf", "Cc", "Mn", "Me"])


def tokenize(text: str, seat_count: int, names: Names = ()) -> str:
    """The tokens of the first `MAX_CHARACTERS` characters of `text`."""
    text = normalize_text(text[:MAX_CHARACTERS])[: 2 * MAX_CHARACTERS]
    if enclosed := _ENCLOSING_QUOTES.fullmatch(text):
        text = enclosed[1]
    text = _ELLIPSIS.sub(",", _SINGLE_QUOTES.sub(r'"\1"', text)).replace("\n", ".")
    text = _NUMBER_ABBREVIATION.sub("number ", _HYPHEN.sub(" ", text))
    cased_units: list[str] = []
    gap_indexes = set()
    for unit in UNIT.findall(text):
        if unit.isspace():
            gap_indexes.add(len(cased_units))
        elif unit.isalnum() or unicodedata.category(unit[0]) not in _IGNORED_CATEGORIES:
            cased_units.append(unit)
    units = [unit.lower() for unit in cased_units]
    if names:
        replace_names(units, cased_units, names)
    trie = load_trie()
    units = [correct_typo(unit) if len(unit) > 3 and unit not in trie and unit.isalpha() else unit for unit in units]
    return "".join(_scan_units(units, gap_indexes, seat_count))


def _scan_units(units: list[str], gap_indexes: set[int], seat_count: int) -> Iterator[str]:
    trie = load_trie()
    index = unknown_word_end = 0
    while index < len(units):
        unit = units[index]
        if index in gap_indexes and index and not units[index - 1].isascii():
            yield TOKEN["GAP"]
        tokens, length = find_longest_entry(trie, units, index)
        if unit[0] == SEAT_UNIT_PREFIX:
            tokens = unit[1:]
        elif length == 1 and (unit in NUMBER_UNITS or unit.isdigit()):
            seat_tokens, length = read_number(units, index, seat_count)
            tokens = tokens if seat_tokens is None else seat_tokens
        if tokens is not None:
            yield tokens
        elif not unit[0].isalnum():
            yield TOKEN["COMMA"]  # an emoji or another symbol separates clauses
        elif unit.isascii() or index != unknown_word_end:
            yield TOKEN["X"]
            unknown_word_end = index + 1  # an unknown Chinese word is assumed to have two characters
        index += length
