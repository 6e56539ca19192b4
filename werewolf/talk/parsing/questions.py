"""Extracts the questions that a speech puts to other seats."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from werewolf.rules import Question, load_board
from werewolf.talk.intent import BoardLike
from werewolf.talk.parsing.lexicon import SEAT_BY_TOKEN, TOKEN
from werewolf.talk.parsing.patterns import compile_pattern
from werewolf.talk.parsing.segmentation import Clause, Mood
from werewolf.talk.parsing.speech import DisplayNames, parse_speech

MAX_QUESTIONS = 30

_INTERROGATIVE = compile_pattern("[WHY WHO WHAT WHETHER PARTICLE]")
# An imperative or an indirect question: "8, explain your vote", "请2号报一下身份"
_REQUEST = compile_pattern(
    "[EXPLAIN INQUIRE] (?!DONE) | ^ WE? CLAIM WE? $ | ROLE_QUERY [CLAIM SAY] $"
    "| ^ [WE X ME MAKE]{0,3} @? [WE MODAL TODAY]{0,2} [CLAIM GIVE SAY] (?:@ OF)? TIME? OF?"
    "[ROLE_QUERY CHECK RESULT REASON OPINION]{1,2} [WE TO @]{0,2} $"
)
# A question that is rhetorical, or only reported, is put to nobody.
_RHETORICAL_OR_REPORTED = compile_pattern(
    "RHETORICAL | INQUIRE DONE | [@ SOMEONE] [X TIME]{0,2} INQUIRE (?!CLAIM) | ME [MODAL X]{0,2} EXPLAIN"
    "| ^ [^WHY WHO WHAT WHETHER]{0,6} (?:[NOT DONE PAST] X? [EXPLAIN CLAIM GIVE SAY]|SAY DONE)"
)
_EMBEDDED = compile_pattern(
    "UNSURE | WHY @ WOULD | [ME WE SOMEONE] [X NOT THINK]{1,3} [WHO WHAT WHY]"
)  # "I don't care who 2 votes for"
_SUBJECTS = compile_pattern(
    "^ [X TIME WE THEN]{0,3} (?:ME? MODAL? INQUIRE TO?|ME? MAKE)? (?:[WHO WHAT WHY WHETHER] [IS DONE ROLE_QUERY]{0,2})?"
    "(?P<seats>SEATS)"
)
_BARE_WHY = compile_pattern(
    "^ @? (?:WHY|REASON (?:IS? WHAT)?|WHAT IS? @? OF? REASON|[GIVE SAY EXPLAIN INQUIRE]{1,3} REASON?) X? $"
)

_BARE_REASON = compile_pattern("^ REASON $")  # 理由呢
_SAME_QUESTION = compile_pattern("^ AND? (?:@|WHAT OPINION @) $")  # 3号你呢
_CHECK = compile_pattern(
    "[CHECK RESULT] | [WHO WHAT WHY] ANY{0,6} [GOLD BLACK] | [GOLD BLACK] ANY{0,3} WHO | WHAT @ DONE MAKE NIGHT"
)
# Whom a seat sides with is the closest topic to its vote.
_VOTE = compile_pattern("[VOTE ABSTAIN] | WHO ANY{0,4} OUT | [TRUST SUSPECT] WHO | WHO @ IS? [TRUST SUSPECT] $")
_REASON = compile_pattern("[WHY REASON] | MAKE @ [TRUST SUSPECT THINK SHADY] | EXPLAIN ANY{0,4} [TRUST SUSPECT]")
_OPINION = compile_pattern("[OPINION THINK] | WHAT @ SEEM")
_STANCE = compile_pattern("[TRUST SUSPECT ATTRIBUTE REAL EXPLAIN ROLE_QUERY SIDE] | WHAT $")
_ROLE = compile_pattern("ROLE_QUERY | CLAIM (?!DONE) | IS WHAT $ | ^ @? WHAT IS? @ IS? $ | WHAT ROLE")
_OWN_ROLE = compile_pattern("(?:IS|^ @) REAL? [ROLE WOLF GOOD]")
_ABOUT = compile_pattern("(?<![INQUIRE EXPLAIN GIVE]) (?!^ME) ME (?!MODAL? INQUIRE) | @")


def read_questions(
    text: str, seat: int, *, board: BoardLike = "standard-9", names: DisplayNames = None
) -> list[Question]:
    """The questions that the speaker in `seat` puts to other seats. The parameters are those of `read_claims`."""
    clauses = parse_speech(text, seat, len(load_board(board).seats), names)
    questions: list[dict[str, object]] = []
    for index, clause in enumerate(clauses):
        if not _is_question(clause) or _is_self_answered(clauses, index):
            continue
        clause = _find_content(clauses, index)
        targets = _find_targets(clause)
        others = [token for token in _ABOUT.findall(clause.tokens) if token not in targets]
        about = SEAT_BY_TOKEN.get(others[0], seat) if others else None
        if topic := _classify_topic(clause, has_about=about is not None):
            for target in targets:
                question: dict[str, object] = {"target": SEAT_BY_TOKEN[target], "topic": topic}
                if topic in ("opinion", "reason"):
                    question["about"] = about
                if question not in questions:
                    questions.append(question)
    return cast("list[Question]", questions[:MAX_QUESTIONS])


def _is_question(clause: Clause) -> bool:
    tokens = clause.tokens
    is_marked = clause.terminator == TOKEN["ASK"] and clause.is_second_person and TOKEN["RHETORICAL"] not in tokens
    if clause.mood == Mood.HABITUAL or (not is_marked and _RHETORICAL_OR_REPORTED.search(tokens)):
        return False
    if _REQUEST.search(tokens) or (clause.addressees and _BARE_REASON.match(tokens)):
        return True
    if _EMBEDDED.search(tokens) and not clause.is_second_person:
        return False
    return clause.mood == Mood.ASKED and (clause.terminator == TOKEN["ASK"] or bool(_INTERROGATIVE.search(tokens)))


def _is_self_answered(clauses: Sequence[Clause], index: int) -> bool:
    """Whether a third-person "why" is followed by the speaker's own "because"."""
    clause = clauses[index]
    has_answer = any(
        later.connective == TOKEN["ALSO"] and later.mood == Mood.ASSERTED for later in clauses[index + 1 : index + 2]
    )
    return has_answer and not clause.addressees and TOKEN["WHY"] in clause.tokens


def _find_content(clauses: Sequence[Clause], index: int) -> Clause:
    """The clause to classify. A bare "why?" or "and you?" takes its content from the clause before it."""
    clause, previous = clauses[index], clauses[index - 1]
    if index and _BARE_WHY.match(clause.tokens) and previous.is_second_person:
        return replace(previous, tokens=TOKEN["WHY"] + previous.tokens)
    if index and clause.is_second_person and _SAME_QUESTION.match(clause.tokens) and previous.addressees:
        return replace(clause, tokens=previous.tokens.replace(previous.addressees[0], clause.addressees[0]))
    return clause


def _find_targets(clause: Clause) -> str:
    """The tokens of the seats that are asked: the addressees, or else the subjects ("3号验了谁")."""
    match = _SUBJECTS.match(clause.tokens)
    subjects = match["seats"].replace(TOKEN["AND"], "") if match else ""
    return clause.addressees or subjects


def _classify_topic(clause: Clause, *, has_about: bool) -> str | None:
    """The topic of a question. `has_about` says whether it names a seat other than those asked."""
    tokens = clause.tokens
    if _CHECK.search(tokens):
        return "check"
    if _VOTE.search(tokens):
        return "vote"
    if not has_about:
        asks_role = _ROLE.search(tokens) or (clause.addressees and _OWN_ROLE.search(tokens))
        return "role" if asks_role and TOKEN["WHY"] not in tokens else None
    if _REASON.search(tokens) and TOKEN["OPINION"] not in tokens:
        return "reason" if clause.addressees or _STANCE.search(tokens) or _OPINION.search(tokens) else None
    is_addressed = clause.addressees or TOKEN["EXPLAIN"] in tokens
    return "opinion" if _OPINION.search(tokens) or (is_addressed and _STANCE.search(tokens)) else None
