"""Extracts the candidates for a catchphrase from a speech: how its clauses start and end, and its punctuation."""

import re
import unicodedata

MAX_EDGE_CLAUSES = 6  # Only this many clauses are read at each end of a speech.
MAX_PREFIX_TOKENS = 3
MAX_SUFFIX_TOKENS = 2
MAX_PHRASE_LENGTH = 40

_CLAUSE = re.compile(r"[^,.;:!?。、]+")
_MARK = re.compile(r"[!?]|\.\.\.")
_TOKEN = re.compile(r"[^\W\d\u3040-\u9fff]+(?:['\u2019][a-z]+)?|\S")  # A word, a Chinese character or a symbol.


def extract_phrases(text: str) -> set[str]:
    """The phrases are case-folded. Those with a digit are dropped, because they name a seat."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\n", ",").split())
    clauses, phrases = _CLAUSE.findall(text), set(_MARK.findall(text))
    for clause in {*clauses[:MAX_EDGE_CLAUSES], *clauses[-MAX_EDGE_CLAUSES:]}:
        tokens = list(_TOKEN.finditer(clause))
        phrases.update(clause[: token.end()].strip() for token in tokens[:MAX_PREFIX_TOKENS])
        phrases.update(clause[token.start() :].strip() for token in tokens[-MAX_SUFFIX_TOKENS:])
    return {
        phrase
        for phrase in phrases
        if len(phrase) <= MAX_PHRASE_LENGTH and phrase.isprintable() and not any(map(str.isdigit, phrase))
    }
