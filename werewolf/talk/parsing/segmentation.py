"""Splits a token string into clauses, and resolves pronouns and corrected fragments."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from werewolf.talk.parsing.lexicon import TOKEN, encode_seat
from werewolf.talk.parsing.patterns import compile_pattern
from werewolf.talk.parsing.rewrites import rewrite_tokens

MAX_CLAUSE_TOKENS = 48


class Mood(Enum):
    """How the speaker presents a clause. Only an asserted clause can yield a claim."""

    ASSERTED = auto()
    ASKED = auto()
    CONDITIONAL = auto()
    PLANNED = auto()  # a later night or day
    REPORTED = auto()  # another player's words, view or action
    HABITUAL = auto()  # other games, or general advice
    DENIED = auto()  # "I never said that…"


@dataclass(slots=True)
class Clause:
    tokens: str
    sentence: int  # the index of its sentence
    connective: str  # the conjunction token that introduces it, or ""
    terminator: str  # the boundary token that ends it
    addressees: str = ""  # the tokens of the seats that it is addressed to
    is_second_person: bool = False
    mood: Mood = Mood.ASSERTED


_CLAUSE = compile_pattern(
    f"(?P<connective>[BUT SO ALSO OTHERWISE THEN]?) [AND THEN]? (?P<tokens>ANY{{0,{MAX_CLAUSE_TOKENS}}})"
    f"(?P<end>BOUNDARY?)"
)
_SEAT = compile_pattern("@")
_VOCATIVE = compile_pattern(
    "(?<![VERB TO THINK GIVE FOLLOW]) (SEATS) ROLE? [YOU AUDIENCE] | YOU (@) (?!OF) | ^ [X TIME ROLE]? (SEATS) HERE? $"
    "| INQUIRE TO? (SEATS) | ^ (?:X|SAY|ME SAY) TO? (@) $"
    "| ^ [X WE]? (@) [WHO WHAT WHY WHETHER EXPLAIN CLAIM GIVE] ANY{0,8} YOU"
)
_REPEATED_SEAT = compile_pattern(r"(@) ROLE? \1")
_PRONOUN = compile_pattern("[THEY YOU]")
_MAX_ANTECEDENT_SENTENCES = 1
_MAX_ANTECEDENT_CLAUSES = 4
_OTHER_PLAYER = compile_pattern("[@ SOMEONE]")

_CORRECTION_MARKER = compile_pattern(
    "^ (?:[CORRECTION HESITATION NOT]{1,3} IS? (?:@ (?:NOT IS)?)?|IS? X? CORRECTION|ME SAY) $"
)
_REPLACEMENT = compile_pattern(
    "^ (?:NOT IS @)? (?:ME SAY|X)? OF? [IS MODAL]{0,2} (?P<value>[@ ROLE WOLF GOOD BLACK GOLD]) [DONE TODAY]? $"
)
_REPLACEABLE = [compile_pattern(f"({kind}) [^{kind}]{{0,12}} $") for kind in ("@", "ROLE")]
_REPLACEABLE.append(compile_pattern("([WOLF GOOD BLACK GOLD]) [^WOLF GOOD BLACK GOLD]{0,12} $"))


def split_clauses(tokens: str, speaker: int) -> list[Clause]:
    """The clauses of `tokens`, in which the seat `speaker` is the token ME and pronouns are seats."""
    tokens = rewrite_tokens(tokens.replace(encode_seat(speaker), TOKEN["ME"]))
    clauses, sentence, connective = [], 0, ""
    for match in _CLAUSE.finditer(tokens):
        connective = match["connective"] or connective
        if match["tokens"]:
            clauses.append(Clause(match["tokens"], sentence, connective, match["end"] or TOKEN["STOP"]))
            connective = ""
        if match["end"] in (TOKEN["STOP"], TOKEN["ASK"]):
            sentence, connective = sentence + 1, ""
    _resolve_pronouns(clauses)
    return _apply_replacements(clauses)


def is_correction_marker(clause: Clause) -> bool:
    """Whether `clause` only signals a correction: "wait, no", "不对", "not 6"."""
    return bool(_CORRECTION_MARKER.match(clause.tokens))


def find_third_person_antecedent(clauses: Sequence[Clause], index: int) -> Clause | None:
    """The latest earlier clause of the sentence that names a player, unless it names the speaker.

    If `clauses[index]` has no subject, it may inherit that player: "9号是金水，也跳守卫".
    """
    for earlier_index in range(index - 1, max(index - _MAX_ANTECEDENT_CLAUSES, 0) - 1, -1):
        earlier = clauses[earlier_index]
        if earlier.sentence != clauses[index].sentence or TOKEN["ME"] in earlier.tokens:
            break
        if _OTHER_PLAYER.search(earlier.tokens):
            return earlier
    return None


def _resolve_pronouns(clauses: list[Clause]) -> None:
    """THEY becomes the first seat of the latest clause that names one, and YOU the seat that was last addressed."""
    topic = previous_topic = addressees = ""
    topic_sentence = addressee_sentence = 0
    for clause in clauses:
        tokens = clause.tokens
        if clause.sentence - topic_sentence > _MAX_ANTECEDENT_SENTENCES:
            topic = ""
        if clause.sentence - addressee_sentence > _MAX_ANTECEDENT_SENTENCES:
            addressees = ""
        if vocative := _VOCATIVE.search(tokens):
            addressees = vocative[vocative.lastindex or 0].replace(TOKEN["AND"], "")
            addressee_sentence = clause.sentence
        if pronoun := _PRONOUN.search(tokens):
            clause.is_second_person = TOKEN["YOU"] in tokens
            antecedent = topic
            if clause.is_second_person:
                addressees, addressee_sentence = addressees or topic, clause.sentence
                antecedent = previous_topic if topic == addressees else topic
            elif seat := _SEAT.search(tokens, 0, pronoun.start()):
                antecedent = seat[0]
            tokens = tokens.replace(TOKEN["THEY"], antecedent or TOKEN["SOMEONE"])
            tokens = tokens.replace(TOKEN["YOU"], addressees[:1] or TOKEN["SOMEONE"])
            clause.tokens = _REPEATED_SEAT.sub(r"\1", tokens)
        if addressee_sentence == clause.sentence:
            clause.addressees = addressees
        if seat := _SEAT.search(clause.tokens):
            previous_topic = previous_topic if seat[0] == topic else topic
            topic, topic_sentence = seat[0], clause.sentence


def _apply_replacements(clauses: list[Clause]) -> list[Clause]:
    """Apply each correction that is only a seat, role or result: "vote 3, wait no, 5" becomes "vote 5"."""
    result: list[Clause] = []
    marker_count = 0
    for index, clause in enumerate(clauses):
        corrected = result[-marker_count - 1].tokens if 0 < marker_count < len(result) else ""
        # A repeated subject is not the replacement: "he's a wolf, no, sorry, he's good".
        is_same_subject = len(clause.tokens) == 3 and clause.tokens[:2] == corrected[:2] and _SEAT.match(corrected)
        replacement = _REPLACEMENT.match(clause.tokens[1:] if is_same_subject else clause.tokens)
        is_vocative = any(later.is_second_person for later in clauses[index + 1 : index + 2])
        is_correction = (marker_count or clause.tokens[0] == TOKEN["NOT"]) and not is_vocative
        if replacement and is_correction and _replace_value(result, marker_count, replacement["value"]):
            del result[len(result) - marker_count :]
            marker_count = 0
        else:
            result.append(clause)
            marker_count = marker_count + 1 if is_correction_marker(clause) else 0
    return result


def _replace_value(clauses: list[Clause], marker_count: int, value: str) -> bool:
    """Overwrite the last token of the same kind as `value` in the two clauses before the markers."""
    end = len(clauses) - marker_count
    pattern = next(pattern for pattern in _REPLACEABLE if pattern.match(value))
    for clause in reversed(clauses[max(0, end - 2) : end]):
        if match := pattern.search(clause.tokens):
            clause.tokens = clause.tokens[: match.start()] + value + clause.tokens[match.start() + 1 :]
            return True
    return False
