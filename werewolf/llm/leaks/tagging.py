"""Splits a speech into clauses of tokens, each with its concept, its subject and the scope that it stands in."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from werewolf.talk.parsing.lexicon import UNIT, Trie, find_longest_entry, insert_entry, normalize_text

_PUNCTUATION = str.maketrans("’‘。【】〔〕—–…“”「」『』", '\'\'.[][]--.""""""')
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\bi'?m\b": "i am",
        r"\b(?:can'?t|cannot)\b": "can not",
        r"\bwon'?t\b": "will not",
        r"n't\b": " not",
        r"'re\b": " are",
        r"'ll\b": " will",
        r"'ve\b": " have",
        r"'d better\b": " had better",
        r"'d\b": " would",
        r"\blet's\b": "let us",
        r"\b(he|she|it|that|who|what|there|here)'s\b": r"\1 is",
        r"\b(?:were)?wol(?:f's|ves'|f(?= (?:hunt|result|read|list|check|suspect)))(?! side| team)": " wolfish ",
        r"狼(?=刀的)|狼人?的(?=[一-鿿])(?!我|话|身份|一员|角度)": " wolfish ",
        r"(?<![a-z])'([^']+)'(?![a-z])": r'"\1"',
        r"(?<=wolves)'|'s\b|\*\*|[_`\u200b-\u200d]|(?<=[a-z])-(?=[a-z])|\ba bit\b|\ban?\b": " ",
        r"\bi am +i\b *(?:,|and)?|我是 i ,?是?": " i am ",
        r"\b(?:am|was|were|be|been|being|get|got) (?:\w+ly )?(?!assigned|supposed|asked|indeed)(?=\w+ed\b)": " 被 ",
        "本狼": "我这匹狼",
        r"\b(we|us) (?:two|three|four)\b": r"\1",
        r"\bhere\b": "over there",  # Its stem would be "her".
        r"[一这那两三几][只匹头个名张条]|一枚": " ",
    }.items()
]
_CHINESE_SEAT = re.compile("(十[一二]?|[一二三四五六七八九])号")
_CHINESE_NUMERALS = [*"一二三四五六七八九十", "十一", "十二"]
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|(?<!s)s|e)$")
_DOUBLED_CONSONANT = re.compile(r"([bdgmnpt])\1$")
_SENTENCE_ENDS = frozenset(".!?")
_CLAUSE_ENDS = frozenset(",;:-)]>") | _SENTENCE_ENDS
_BRACKET_DEPTHS = frozendict({"(": 1, "[": 1, "<": 1, ")": -1, "]": -1, ">": -1})
_SUBJECT_BY_CONCEPT = frozendict(I="I", ME="I", MY="I", WE="WE", OUR="WE", THEY="THEY", NOBODY="NOBODY")
_OBJECT_FORMS = frozendict(I="ME", WE="US", THEY="THEM")
_NOUN_PHRASE_STARTS = frozenset({"I", "WE", "MY", "OUR", "WOLF", "PACK", "GOD", "VILLAGER", "PACKMATE"})
_AUXILIARIES = frozenset(
    {"BE", "WILL", "MUST", "CANNOT", "WOULD", "MAYBE", "KEEP", "NOT", "AUXILIARY", "REALLY", "DEALT", "SAY"}
)
_VERB_GROUPS = frozenset({"scheme", "violence", "identity", "game", "intent", "ability", "exposure", "impression"})
_OWN_SUBJECTS = frozenset({"I", "WE", "NOBODY"})  # What nobody suspects is the speaker's own assertion.
_LIST_ITEMS = frozenset({"SEAT", "I", "ME"})
MAX_TAG_LENGTH = 3  # In tokens, of a clause such as "okay?" or "according to 4,".


class Token(NamedTuple):
    word: str
    concept: str  # The word itself if it has no concept.
    group: str  # Empty if the word has no concept.
    subject: str = ""  # I, WE, THEY, NOBODY, OTHER, or empty if the sentence has none so far.
    scope: str = ""  # quoted, supposed, reported, asked or negated. Empty for an assertion.


@dataclass
class Clause:
    tokens: list[Token] = field(default_factory=list)
    is_bracketed: bool = False
    starts_sentence: bool = False


def tag_clauses(text: str, seat: int) -> list[Clause]:
    """`seat` is the speaker's. A mention of it counts as the first person."""
    tokens = _merge_seat_lists(_tokenize(_rewrite_seats(normalize_text(text).casefold(), seat)))
    return [clause for sentence in _split_sentences(tokens) for clause in _tag_sentence(sentence)]


def _rewrite_seats(text: str, seat: int) -> str:
    text = _CHINESE_SEAT.sub(lambda match: f"{_CHINESE_NUMERALS.index(match[1]) + 1}号", text)
    text = re.sub(
        rf"(?:\bseats? |\bplayer |(?<=wolves are )){seat}(?!\d)|(?<!\d){seat}(?:号(?:玩家|位)?|(?=、))", " i ", text
    )
    return re.sub(r"\b(?:seats?|players?|number|no\.) ?(?=\d)|(?<=\d) ?号(?:玩家|位|牌)?", "", text)


def _split_units(text: str) -> list[str]:
    text = text.translate(_PUNCTUATION)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return [_stem_word(unit) for unit in UNIT.findall(text) if not unit.isspace()]


def _stem_word(word: str) -> str:
    stem = _DOUBLED_CONSONANT.sub(r"\1", _SUFFIX.sub("", word))
    return stem[:-1] + "i" if len(stem) > 2 and stem.endswith("y") else stem


@cache
def _load_trie() -> Trie:
    trie: Trie = {}
    for group, concepts in tomllib.loads(Path(__file__).with_name("concepts.toml").read_text("utf-8")).items():
        for concept, entries in concepts.items():
            for entry in entries.split():
                insert_entry(trie, " ".join(_split_units(entry)), (concept, group))
    return trie


def _tokenize(text: str) -> Iterator[Token]:
    units, index = _split_units(text), 0
    while index < len(units):
        entry, length = find_longest_entry(_load_trie(), units, index)
        word = "_".join(units[index : index + length])
        index += length
        if word[0].isdigit():
            yield Token("#", "SEAT", "person")
        elif entry is None or entry[0] != "FILLER":
            yield Token(word, *entry or (word, ""))


def _merge_seat_lists(tokens: Iterable[Token]) -> list[Token]:
    """Replace "2, 3" with one SEAT token, and "2 and I" with one WE token."""
    merged: list[Token] = []
    for token in tokens:
        if token.concept in _LIST_ITEMS and len(merged) > 1 and merged[-1].concept in ("AND", ","):
            first, separator = merged[-2:]
            concepts = {first.concept, token.concept}
            if concepts == {"SEAT"}:
                merged.pop()
                continue
            is_list = separator.concept == "AND" or first.concept == "ME"
            if (is_list and "SEAT" in concepts and first.concept in _LIST_ITEMS) or (
                first.word == "#_i" and "SEAT" in concepts
            ):
                merged[-2:] = [Token("#_i", "WE", "speaker")]
                continue
        merged.append(token)
    return merged


def _split_sentences(tokens: Iterable[Token]) -> Iterator[list[Clause]]:
    clauses, depth = [Clause(starts_sentence=True)], 0
    for token in tokens:
        if clauses[-1].tokens and (token.concept in ("BUT", "BECAUSE", "SO") or _BRACKET_DEPTHS.get(token.word) == 1):
            clauses.append(Clause())
        clauses[-1].is_bracketed |= depth > 0
        clauses[-1].tokens.append(token)
        depth = max(0, depth + _BRACKET_DEPTHS.get(token.word, 0))
        if token.word in _SENTENCE_ENDS:
            yield clauses
            clauses = [Clause(starts_sentence=True)]
        elif token.word in _CLAUSE_ENDS:
            clauses.append(Clause())
    if clauses[0].tokens:
        yield [clause for clause in clauses if clause.tokens]


def _tag_sentence(clauses: list[Clause]) -> list[Clause]:
    """A clause without a subject takes the previous clause's. Some scopes also extend to the next clauses."""
    subject, is_quoted = "", False
    ends_with_question = _is_question(clauses[-1]) and len(clauses[-1].tokens) > MAX_TAG_LENGTH + 1
    scope = "asked" if ends_with_question else ""
    for clause in clauses:
        clause.tokens = list(_tag_scopes(clause, _tag_subjects(clause.tokens, subject), scope))
        for index, token in enumerate(clause.tokens):
            is_quoted ^= token.word == '"' and (is_quoted or (index > 0 or bool(subject)))
            if is_quoted:
                clause.tokens[index] = token._replace(scope="quoted")
        subject = next((token.subject for token in reversed(clause.tokens) if token.subject != "DISTANT"), subject)
        concepts = [token.concept for token in clause.tokens]
        if "IF" in concepts and {"WOLF", "PACK", "EVIL", "MATE", "PACKMATE"}.intersection(concepts):
            scope = "supposed"
        elif subject in ("OTHER", "THEY") and (
            "SAY" in (concepts[0], *concepts[-MAX_TAG_LENGTH:]) or "THINK" in concepts[-2:]
        ):
            scope = "reported"
    if len(clauses) > 1 and not clauses[0].tokens[-1].subject and clauses[0].tokens[0].concept == "AS":
        # "As a wolf, he would…" has the subject and scope of its main clause.
        main = clauses[1].tokens[:MAX_TAG_LENGTH][-1]
        main_scope = main.scope if main.scope != "negated" else ""
        clauses[0].tokens = [token._replace(subject=main.subject, scope=main_scope) for token in clauses[0].tokens]
    return clauses


def _tag_subjects(tokens: list[Token], subject: str) -> Iterator[Token]:
    """The speaker is the subject up to the next mention of a person. After it, the subject is DISTANT."""
    expects_subject, concepts = True, ["", *(token.concept for token in tokens), ""]
    for previous, token, following in zip(concepts, tokens, concepts[2:], strict=False):
        is_mention = token.concept in _NOUN_PHRASE_STARTS or token.group == "person"
        is_object = token.concept == "THEM" or previous == "PREPOSITION"
        if token.concept == "HINT" and expects_subject:
            subject = "NOBODY"  # The host reports facts.
        elif is_mention and (
            token.word in ("i", "we") or (not is_object and (expects_subject or following in _AUXILIARIES))
        ):
            subject, expects_subject = _SUBJECT_BY_CONCEPT.get(token.concept, "OTHER"), False
        elif is_mention:
            token = token._replace(concept=_OBJECT_FORMS.get(token.concept, token.concept))
        yield token._replace(subject=subject)
        if token.concept in ("THINK", "KNOW", "DISCOVER", "HOPE", "SAY", "WHY", "that"):
            expects_subject = True
        elif token.group in _VERB_GROUPS:
            expects_subject = False
        if subject in ("I", "WE", "") and (token.group == "person" or token.word in ("who", "被")):
            subject = "DISTANT"


def _tag_scopes(clause: Clause, tokens: Iterable[Token], scope: str) -> Iterator[Token]:
    if any(token.concept == "IF" for token in clause.tokens):
        scope = "supposed"
    elif _is_question(clause):
        scope = scope or "asked"
    is_negated = False
    for token in tokens:
        yield token._replace(scope=scope or ("negated" if is_negated else ""))
        if token.concept in ("SAY", "THINK") and token.subject not in _OWN_SUBJECTS:
            scope = scope or "reported"
        elif token.concept == "WOULD":
            scope = scope or "supposed"
        elif token.concept == "NOT":
            is_negated = True
        elif token.concept in ("KNOW", "DISCOVER", "REVEAL") or token.word in (
            "tell",
            "告_诉",
            "mention",
            "deni",
            "admit",
        ):
            is_negated = False  # What is not known or not revealed is still true.


def _is_question(clause: Clause) -> bool:
    return any(token.word in ("?", "吗") for token in clause.tokens)
