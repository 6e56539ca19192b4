"""Extracts what a speech refers to besides its claims: facts that it cites, and questions that it addresses."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from werewolf.rules import Question, load_board
from werewolf.talk.intent import BoardLike
from werewolf.talk.parsing.lexicon import SEAT_BY_TOKEN, TOKEN, encode_seat, list_seats
from werewolf.talk.parsing.patterns import compile_pattern, compile_patterns, search_patterns
from werewolf.talk.parsing.segmentation import Clause, Mood
from werewolf.talk.parsing.speech import DisplayNames, parse_speech, tokenize_speech


class Citation(NamedTuple):
    """A statement about what `seat` did, which a listener can verify against the events."""

    kind: Literal["ballot", "inconsistency", "dodge"]
    seat: int
    target: int = 0  # of a ballot


_UNREAL_MOODS = (Mood.CONDITIONAL, Mood.HABITUAL, Mood.PLANNED)
_SUBJECT = compile_pattern(
    "^ [^PERSON VERB SAY CLAIM]{0,4} (?:ME THINK)? (?:(?P<seat>@)|[ME WE SOMEONE AUDIENCE])"
    "| ^ ME? [SUSPECT VOTE] (?P<object>@) $"
)
_BALLOTS = compile_patterns(
    "VOTE (?:[VOTE GIVE]? DONE|OF) [TO IS GIVE X]{0,2} ROLE? (?P<target>[@ ME])",
    "(?:[PAST RESULT] [^VOTE SAY]{0,4}|OF) VOTE [VOTE GIVE TO DONE IS X]{0,3} ROLE? (?P<target>[@ ME])",
    "VOTE [VOTE GIVE TO]{0,2} (?P<target>[@ ME]) PAST",
)
_NOT_A_BALLOT = compile_pattern("[NOT SAY MODAL BADGE MAKE TODAY]")
_INCONSISTENCIES = compile_patterns(
    "(?<!NOT) (?<!NOT X) INCONSISTENCY",
    "SAY [^VOTE]{0,6} VOTE [^VOTE]{1,10} (?:VOTE|NOT)",  # said that he would vote 2, and voted 3
    "SAY [^VOTE]{0,3} @ [^VOTE]{0,4} VOTE DONE",
    "[SAY CLAIM] [^ROLE]{0,5} (ROLE) [^ROLE]{0,8} [SAY CLAIM IS TODAY] [^ROLE]{0,3} (?!\\1) ROLE",
)
_DODGE = compile_pattern("(?<!NOT) DODGE | NOT [X DONE]? EXPLAIN")

_UNDECIDED = "UNSURE | NOT [X MODAL DONE]{0,2} [SAY CLAIM EXPLAIN THINK OPINION]"
_TOPIC_MARKERS = {
    "role": compile_pattern(
        f"[IDENTITY ROLE] | ME AUX? [IS GOOD]{{0,2}} GOOD | ME AUX? IS? NOT IS? WOLF | {_UNDECIDED}"
    ),
    "vote": compile_pattern(f"[VOTE ABSTAIN FOLLOW ALSO] | {_UNDECIDED}"),
    "check": compile_pattern(f"[CHECK RESULT SEER REPORT] | {_UNDECIDED}"),
    "opinion": compile_pattern(f"[THEY OPINION THINK SEEM] | {_UNDECIDED}"),
    "reason": compile_pattern(f"[THEY YOU ALSO REASON THINK SEEM SPEECH VOTE] | {_UNDECIDED}"),
}
_WHY_VOTE = compile_pattern(
    "[WHY REASON EXPLAIN] ANY{0,8} VOTE | VOTE ANY{0,8} [WHY REASON EXPLAIN DONE PAST] | PAST ANY{0,4} VOTE"
)


def read_citations(
    text: str, seat: int, *, board: BoardLike = "standard-9", names: DisplayNames = None
) -> list[Citation]:
    """The facts about other seats that `text` cites, true or not. The parameters are those of `read_claims`."""
    citations = []
    clauses = parse_speech(text, seat, len(load_board(board).seats), names)
    for subject, group in groupby(_iterate_subjects(clauses), key=lambda pair: pair[0]):
        if not subject:
            continue
        token_runs = [tokens for _, tokens in group]
        if search_patterns(_INCONSISTENCIES, "".join(token_runs)):
            citations.append(Citation("inconsistency", subject))
        for tokens in token_runs:
            if _DODGE.search(tokens):
                citations.append(Citation("dodge", subject))
            if (match := search_patterns(_BALLOTS, tokens)) and not _NOT_A_BALLOT.search(tokens, 0, match.end()):
                citations.append(Citation("ballot", subject, SEAT_BY_TOKEN.get(match["target"], seat)))
    return [citation for citation in dict.fromkeys(citations) if citation.seat != citation.target]


def _iterate_subjects(clauses: Sequence[Clause]) -> Iterator[tuple[int, str]]:
    """Each clause's subject, or 0, and its tokens. A clause with no subject inherits the previous one."""
    subject = 0
    for clause in clauses:
        if match := _SUBJECT.match(clause.tokens):
            subject = SEAT_BY_TOKEN.get(match["seat"] or match["object"], 0)
        if clause.mood not in _UNREAL_MOODS and not (match and match["object"]):
            yield subject, clause.tokens


def addresses_question(
    text: str, seat: int, asker: int, question: Question, *, board: BoardLike, names: DisplayNames
) -> bool:
    """Whether `text` names `asker` or touches the topic. It is lenient, because a miss is held against `seat`."""
    tokens = tokenize_speech(text, len(load_board(board).seats), names).replace(encode_seat(seat), TOKEN["ME"])
    is_named = not {asker, question.get("about")}.isdisjoint(list_seats(tokens))
    return is_named or bool(_TOPIC_MARKERS[question["topic"]].search(tokens))


def asks_about_past_ballot(text: str, seat: int, target: int, *, board: BoardLike, names: DisplayNames) -> bool:
    """Whether the `vote` question that `seat` puts to `target` is about a cast ballot, not today's."""
    token = encode_seat(target)
    return any(
        token in clause.addressees + clause.tokens and _WHY_VOTE.search(clause.tokens)
        for clause in parse_speech(text, seat, len(load_board(board).seats), names)
    )


def names_other_seat(text: str, seat: int, *, board: BoardLike, names: DisplayNames) -> bool:
    return bool(set(list_seats(tokenize_speech(text, len(load_board(board).seats), names))) - {seat})
