"""Compiles grammar rules: regular expressions whose upper-case words are token names or the macros below.

Every repetition in a rule is bounded, so parsing takes linear time. Spaces in a rule are ignored.
"""

import re
from collections.abc import Sequence

from werewolf.talk.parsing.lexicon import encode_tokens

type Pattern = re.Pattern[str]
type Rewrite = tuple[Pattern, str]

# Sets of tokens. Outside a character class, each stands for one token of the set.
_CLASSES = {
    "@": "1-<",  # a seat
    "ROLE": "SEER WITCH HUNTER GUARD IDIOT KNIGHT VILLAGER",
    "ATTRIBUTE": "SEER WITCH HUNTER GUARD IDIOT KNIGHT VILLAGER GOOD WOLF SHADY FAKE",
    "REPORT": "GOLD BLACK SILVER",
    "VERB": "VOTE TRUST SUSPECT CHECK SAVE POISON PROTECT KILL",
    "TIME": "PAST NIGHT TODAY LATER",
    "MODAL": "WILL SHOULD",
    "PERSON": "1-< ME WE YOU THEY AUDIENCE SOMEONE",
    "BOUNDARY": "COMMA STOP ASK BREAK",
}
_FRAGMENTS = {
    "SEATS": "(?:@ (?:AND? @){0,7})",
    "START": "(?<![^BOUNDARY])",
    "END": "(?![^BOUNDARY])",
    "ANY": "[^BOUNDARY]",
}
_WORD = re.compile(r"@|[A-Z_]{2,}")
_CHARACTER_CLASS_OR_WORD = re.compile(r"\[[^\]]*\]|@|[A-Z_]{2,}")


def _expand_classes(match: re.Match[str]) -> str:
    if match[0][0] == "[":
        return _WORD.sub(lambda word: _CLASSES.get(word[0], word[0]), match[0])
    return f"[{_CLASSES[match[0]]}]" if match[0] in _CLASSES else match[0]


def compile_pattern(source: str) -> Pattern:
    source = _WORD.sub(lambda word: _FRAGMENTS.get(word[0], word[0]), source)
    return re.compile(encode_tokens(_CHARACTER_CLASS_OR_WORD.sub(_expand_classes, source)))


def compile_patterns(*sources: str) -> list[Pattern]:
    return [compile_pattern(source) for source in sources]


def compile_rewrites(*pairs: tuple[str, str]) -> list[Rewrite]:
    return [(compile_pattern(source), encode_tokens(replacement)) for source, replacement in pairs]


def apply_rewrites(tokens: str, rewrites: Sequence[Rewrite]) -> str:
    for pattern, replacement in rewrites:
        tokens = pattern.sub(replacement, tokens)
    return tokens


def search_patterns(patterns: Sequence[Pattern], tokens: str) -> re.Match[str] | None:
    """The match of the first pattern that has one."""
    return next(filter(None, (pattern.search(tokens) for pattern in patterns)), None)
