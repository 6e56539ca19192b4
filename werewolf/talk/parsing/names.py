"""Finds display names in a speech. A name that is also an ordinary word ("Will", "开心") needs supporting context."""

from collections import Counter
from functools import lru_cache

from werewolf.talk.parsing.lexicon import (
    Trie,
    encode_seat,
    encode_tokens,
    find_longest_entry,
    insert_entry,
    load_trie,
    normalize_text,
)

type Names = tuple[tuple[int, str], ...]

MAX_NAME_LENGTH = 60
SEAT_UNIT_PREFIX = "\0"  # The tokenizer removes control characters, so no text can produce this unit.

# After one of these, a word is not a name unless it is capitalised: "I hope", "the mark", "挺开心".
_NON_NAME_PREFIXES = frozenset([*"很挺太蛮超", "i", "we", "you", "he", "she", "they", "the", "a", "my", "no", "let's"])
_TOKENS_BEFORE_NAME = frozenset(encode_tokens("VOTE TRUST SUSPECT CHECK SAVE POISON PROTECT KILL TO FOLLOW BA GIVE"))
_UNITS_AFTER_NAME = frozenset(
    [*"是像你,:", "is", "isn't", "'s", "was", "seems", "looks", "sounds", "what", "who", "why"]
)
_FUNCTION_TOKENS = frozenset(encode_tokens("AUX WILL WE MAYBE X"))


@lru_cache(maxsize=256)
def _build_name_trie(names: Names) -> Trie:
    keys = {seat: normalize_text(name[:MAX_NAME_LENGTH]).lower().strip() for seat, name in names}
    counts = Counter(keys.values())
    trie: Trie = {}
    for seat, key in keys.items():
        if counts[key] == 1 and any(character.isalpha() for character in key):
            insert_entry(trie, key, seat)
    return trie


def replace_names(units: list[str], cased_units: list[str], names: Names) -> None:
    """Replace each display name in `units` with a seat unit, padded with empty units so that indexes do not move."""
    trie = _build_name_trie(names)
    for index, unit in enumerate(units):
        if unit not in trie:
            continue
        seat, length = find_longest_entry(trie, units, index)
        if seat and _is_name(units, index, length, is_capitalised=cased_units[index].istitle()):
            units[index : index + length] = [SEAT_UNIT_PREFIX + encode_seat(seat)] + [SEAT_UNIT_PREFIX] * (length - 1)


def _is_name(units: list[str], index: int, length: int, *, is_capitalised: bool) -> bool:
    before = units[index - 1] if index else "."
    after = units[index + length] if index + length < len(units) else "."
    if before in ("@", "号"):
        return True
    tokens, entry_length = find_longest_entry(load_trie(), units, index)
    if tokens is None or entry_length < length:
        return before not in _NON_NAME_PREFIXES or is_capitalised
    if before in _NON_NAME_PREFIXES or entry_length > length:
        return False
    # The name is in the lexicon. A game word ("Hunter", "预言家") keeps its meaning unless it is capitalised.
    is_function_word = _FUNCTION_TOKENS.issuperset(tokens)
    previous_tokens = load_trie().get(before, {}).get("") or ""
    follows_name = before == "and" and index > 1 and units[index - 2].startswith(SEAT_UNIT_PREFIX) and after in ".,!"
    has_context = after in _UNITS_AFTER_NAME or follows_name or not _TOKENS_BEFORE_NAME.isdisjoint(previous_tokens)
    if is_function_word:
        return has_context or (is_capitalised and before not in ".!?")
    return has_context and (is_capitalised or previous_tokens == encode_tokens("VOTE"))
