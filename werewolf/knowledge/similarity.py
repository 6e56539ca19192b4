"""Duplicate detection for lessons in English and Chinese.

No list of antonyms is complete, so any replaced term makes two texts distinct, unless it is a listed synonym. A text
repeats another if it only adds a few neutral terms, and does not exchange two terms around a third ("the witch, not
the hunter"). A missed duplicate costs one slot; a wrong merge would lose a lesson.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import inf

MIN_SHARED_TERM_RATIO = 0.75
MAX_CANDIDATES = 200  # Bounds a lookup in `DuplicateIndex`. An identical term sequence is always found.
QUOTATION_TERM_COUNT = 3  # A Chinese character counts as half a term.

_MASK_BITS = 1024
_NEGATION_MARK = "¬"
# Chinese has no word separators, so each character is a token.
_TOKEN = re.compile(rf"{_NEGATION_MARK}|[一-鿿]|\d+|[^\W\d一-鿿_]+")
_SUFFIX = re.compile(r"(?<=\w{3})(ing|ed|es|ly|e|s)$")
_NEGATION = re.compile(
    r"\b(not|no|never|avoid|cannot|dont|without)\b|\b\w+n['’]t\b"
    r"|不[能可]?|切?[勿莫]|没有?|(?<![识辨特分区级类性个])别(?![人的])|避免|切忌"
)
_CHINESE_FILLER = re.compile(
    r"应该|应当|一定|必须|务必|需要|就是|并且?|而且|记得|记住|自己|的时候|[的地得了应要就会是和与或之请在时]"
)
_STOP_WORDS = frozenset(
    "a an the and or of in on at as it its is are be being that this you your their they them his her who which has "  # noqa: SIM905
    "have been was were any some also too should must ought always will do does really very just so s when if while "
    "during please remember".split()
)
# These are ignored, except as the middle term of an exchange: "A over B" differs from "B over A".
_CONNECTIVES = frozenset({"to", "for", "with", "by", "over", "than", "then", "because"})
_ENGLISH_SYNONYMS = (
    "wolf wolves werewolf werewolves",
    "kill knife murder",
    "exile lynch banish",
    "check inspect investigate verify",
    "reveal disclose",
    "hide conceal hidden",
    "trust believe",
    "suspect distrust doubt",
    "quiet silent",
    "player person people someone somebody",
    "packmate teammate",
    "choose pick select",
    "use using used uses",
    "day daytime",
    "1 one first",
    "2 two second",
    "3 three third",
)
_CHINESE_SYNONYMS = {
    **dict.fromkeys(["第一", "首"], "第1"),
    **dict.fromkeys(["晚上", "夜里", "夜间", "夜晚"], "夜"),
    **dict.fromkeys(["亮明", "亮出", "表明"], "公开"),
    **{"第二": "第2", "第三": "第3", "狼人": "狼", "村民": "平民", "信任": "相信", "隐瞒": "隐藏", "尽快": "尽早"},
}
_CHINESE_SYNONYM = re.compile("|".join(_CHINESE_SYNONYMS))
# Adding one of these terms changes the advice: roles, powers, times, quantities and words that reverse a statement.
_DECISIVE_TERMS = (
    "wolf seer witch hunter villager guard idiot knight king sheriff save antidote poison trust suspect "
    "early earlier before late later last after more most less least few fewer left right "
    "against from out off down away rarely seldom hardly barely sometimes stop quit refuse refrain decline resist "
    "fake false pretend ignore forget unless except only instead opposite wrong mistake bad worst poor useless "
    "pointless harmful dangerous risky unwise foolish fail skip nobody nothing none neither nor non un other "
    "狼 预 巫 猎 民 守 痴 骑 王 救 毒 疑 早 晚 前 后 多 少 左 右 "
    "假 装 错 误 反 拒 弃 禁 无 非 否 忌 停 难 未 免 除 只 仅 坏 差 慎 忽 防"
)


def _strip_suffix(word: str) -> str:
    return _SUFFIX.sub("", word)


_CANONICAL_STEMS = {
    _strip_suffix(word): _strip_suffix(group.split()[0]) for group in _ENGLISH_SYNONYMS for word in group.split()
}
_DECISIVE_STEMS = frozenset(map(_strip_suffix, _DECISIVE_TERMS.split()))


@lru_cache(maxsize=2**14)
def _normalize_word(word: str) -> str:
    stem = _strip_suffix(word)
    return sys.intern(_CANONICAL_STEMS.get(stem, stem))


def _extract_terms(text: str) -> tuple[str, ...]:
    """Return the normalized terms in order. A negation becomes a prefix of the term that follows it."""
    normalized = unicodedata.normalize("NFKC", text).casefold()
    marked = _CHINESE_FILLER.sub("", _NEGATION.sub(_NEGATION_MARK, normalized))
    terms, prefix = [], ""
    for token in _TOKEN.findall(_CHINESE_SYNONYM.sub(lambda match: _CHINESE_SYNONYMS[match[0]], marked)):
        if token == _NEGATION_MARK:
            prefix += token
        elif token in _CONNECTIVES:
            terms.append(token)
        elif token not in _STOP_WORDS:
            terms.append(prefix + _normalize_word(token))
            prefix = ""
    return tuple(filter(None, [*terms, prefix])) or (normalized,)


@dataclass(frozen=True, slots=True)
class Fingerprint:
    terms: tuple[str, ...]
    decisive_terms: frozenset[str]
    mask: int  # One bit for each term's hash, which rejects most pairs with one operation.

    def is_duplicate_of(self, other: Fingerprint) -> bool:
        if self.decisive_terms != other.decisive_terms or self.mask & other.mask not in (self.mask, other.mask):
            return False
        shorter, longer = sorted((_count_terms(self.terms), _count_terms(other.terms)), key=Counter.total)
        return (
            shorter <= longer
            and shorter.total() >= MIN_SHARED_TERM_RATIO * longer.total()
            and not any(term.startswith(_NEGATION_MARK) for term in longer - shorter)
            and not _has_exchanged_terms(self.terms, other.terms)
        )


def compute_fingerprint(text: str) -> Fingerprint:
    terms = _extract_terms(text)
    distinct_terms = set(terms) - _CONNECTIVES
    return Fingerprint(
        terms,
        frozenset(term for term in distinct_terms if term in _DECISIVE_STEMS or not term[:1].isalpha()),
        sum(1 << bit for bit in {hash(term) % _MASK_BITS for term in distinct_terms}),
    )


def _count_terms(terms: Sequence[str]) -> Counter[str]:
    return Counter(term for term in terms if term not in _CONNECTIVES)


def _has_exchanged_terms(first: Sequence[str], second: Sequence[str]) -> bool:
    """Return whether three shared terms occur in reverse order. Moving one phrase or clause reverses no three."""
    first_counts, second_counts = Counter(first), Counter(second)
    positions = defaultdict(list)
    for position, term in reversed(list(enumerate(second))):
        positions[term].append(position)
    highest = highest_displaced = -inf
    for term in first:
        if first_counts[term] == second_counts[term]:
            position = positions[term].pop()
            if position < highest_displaced:
                return True
            if position < highest:
                highest_displaced = position
            highest = max(highest, position)
    return False


class DuplicateIndex[T]:
    """Finds the value whose text a new text repeats, with a bounded number of comparisons."""

    def __init__(self) -> None:
        self._by_sequence: dict[tuple[str, ...], T] = {}
        self._by_term: defaultdict[str, list[Fingerprint]] = defaultdict(list)
        # Each fingerprint under one of its terms, which every longer duplicate must contain.
        self._by_rarest_term: defaultdict[str, list[Fingerprint]] = defaultdict(list)

    def add(self, fingerprint: Fingerprint, value: T) -> None:
        self._by_sequence.setdefault(fingerprint.terms, value)
        terms = self._sort_terms_by_frequency(fingerprint)
        for term in terms:
            self._by_term[term].append(fingerprint)
        self._by_rarest_term[terms[0]].append(fingerprint)

    def find(self, fingerprint: Fingerprint) -> T | None:
        if fingerprint.terms in self._by_sequence:
            return self._by_sequence[fingerprint.terms]
        terms = self._sort_terms_by_frequency(fingerprint)
        longer = self._by_term.get(terms[0], ())
        shorter = chain.from_iterable(self._by_rarest_term.get(term, ()) for term in terms)
        candidates = chain(islice(longer, MAX_CANDIDATES), islice(shorter, MAX_CANDIDATES))
        duplicate = next(filter(fingerprint.is_duplicate_of, candidates), None)
        return self._by_sequence[duplicate.terms] if duplicate else None

    def _sort_terms_by_frequency(self, fingerprint: Fingerprint) -> list[str]:
        terms = [term for term in dict.fromkeys(fingerprint.terms) if term not in _CONNECTIVES]
        return sorted(terms or fingerprint.terms, key=lambda term: len(self._by_term.get(term, ())))


def contains_quotation(text: str, source: str) -> bool:
    """Return whether `text` has `QUOTATION_TERM_COUNT` consecutive terms of `source`, or all of a shorter `source`."""
    source_terms, terms = (
        [term for term in _extract_terms(value) if term not in _CONNECTIVES] for value in (source, text)
    )
    joined_terms = f" {' '.join(terms)} "
    for start in range(len(source_terms)):
        end, length = start, 0.0
        while end < len(source_terms) and length < QUOTATION_TERM_COUNT:
            length += 0.5 if "一" <= source_terms[end][-1] <= "鿿" else 1
            end += 1
        if (length >= QUOTATION_TERM_COUNT or not start) and f" {' '.join(source_terms[start:end])} " in joined_terms:
            return True
    return False
