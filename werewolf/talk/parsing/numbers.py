"""Decides whether a number in a speech is a seat, a list of seats or a count."""

import re
from functools import lru_cache

from werewolf.talk.parsing.lexicon import MAX_SEAT, TOKEN, encode_seat, load_word_set

_NUMERALS = dict(zip("一二三四五六七八九幺两", "12345678912", strict=True)) | {"十": "10"}
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBER_WORDS = {word: str(number) for number, word in enumerate(_WORDS, start=1)}
# Speech-to-text errors, accepted only after a seat label.
_HOMOPHONES = {"won": "1", "to": "2", "too": "2", "tree": "3", "for": "4", "fore": "4", "ate": "8"}
_SEAT_LABELS = frozenset(["player", "seat", "number", "#"])
NUMBER_UNITS = frozenset(_NUMERALS | _NUMBER_WORDS | _HOMOPHONES)

_COUNT_SUFFIXES = load_word_set("count_suffixes")
_COUNT_PREFIXES = load_word_set("count_prefixes")
_BEFORE_SEAT_ONE = _SEAT_LABELS | load_word_set("before_seat_one")
_AFTER_HOMOPHONE = load_word_set("after_homophone")
_AFTER_SEAT_ONE = load_word_set("after_seat_one")
_NOUN_AFTER_ONE = load_word_set("nouns_after_one")
_SEAT_IN_RUN = re.compile(r"1[0-2]|[1-9]")
_MAX_RUN_SEATS = 4
_MAX_LOW_PERCENT = 30


def read_number(units: list[str], index: int, seat_count: int) -> tuple[str | None, int]:
    """The tokens of the number at `units[index]` and its length in units. The tokens are None if it names no seat."""
    unit, length = units[index], 1
    before = units[index - 1] if index else "."
    digits = _NUMERALS.get(unit) or _NUMBER_WORDS.get(unit, unit)
    if unit == "十" and units[index + 1 : index + 2] in (["一"], ["二"]):
        digits, length = "1" + _NUMERALS[units[index + 1]], 2
    after = units[index + length] if index + length < len(units) else "."
    if unit in _HOMOPHONES:
        if before not in _SEAT_LABELS or (after.isalnum() and after not in _AFTER_HOMOPHONE):
            return None, 1
        digits = _HOMOPHONES[unit]
    if not (digits.isascii() and digits.isdigit()) or len(digits) > 2 * _MAX_RUN_SEATS:
        return None, length
    if after in ("%", "percent"):
        return (TOKEN["LOW"], length + 1) if int(digits) <= _MAX_LOW_PERCENT else ("", length + 1)
    if after != "号" and before not in _SEAT_LABELS and not _is_seat_context(unit, before, after):
        return None, length
    return _split_run(digits.removeprefix("0"), seat_count), length


def _is_seat_context(unit: str, before: str, after: str) -> bool:
    if after in _COUNT_SUFFIXES or before in _COUNT_PREFIXES or unit == "两":
        return False
    if after in ("狼", "神", "民") and (unit in _NUMERALS or before in "有下"):
        return False
    if unit == "one":
        return (before in _BEFORE_SEAT_ONE and after not in _NOUN_AFTER_ONE) or (
            after in _AFTER_SEAT_ONE and before in ".,!?"
        )
    if unit in _NUMERALS and (after == "十" or (before in _NUMERALS and unit == "十")):
        return False
    return unit != "一" or after in _NUMERALS or after in "是查金银.,。!"


@lru_cache(maxsize=256)
def _split_run(digits: str, seat_count: int) -> str | None:
    """The seat tokens of "7", "11" or a run such as "378"; None if any seat repeats or is not on the board."""
    if len(digits) <= 2 and digits and int(digits) <= MAX_SEAT:
        parts = [digits]
    else:
        parts = _SEAT_IN_RUN.findall(digits) if seat_count > 9 else list(digits)
    seats = [int(part) for part in parts]
    is_valid = "".join(parts) == digits and 0 < len(seats) == len(set(seats)) <= _MAX_RUN_SEATS
    return "".join(map(encode_seat, seats)) if is_valid and all(0 < seat <= seat_count for seat in seats) else None
