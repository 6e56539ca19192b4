"""Extracts a seer's badge plan (警徽流): the seats to check next, whose results the badge signals after death."""

from werewolf.rules import load_board
from werewolf.talk.intent import BoardLike
from werewolf.talk.parsing.lexicon import TOKEN, list_seats
from werewolf.talk.parsing.patterns import compile_patterns, search_patterns
from werewolf.talk.parsing.segmentation import Mood
from werewolf.talk.parsing.speech import DisplayNames, parse_speech

_LATER_SEATS = (
    "(?:[X AND COMMA THEN JUST LATER WILL CHECK ME]{0,5} @ (?![IS SEEM OF GOOD WOLF BLACK GOLD SPEECH])){0,2}"
)
_PLANS = compile_patterns(
    f"PLAN [X SUSPECT IS WILL COMMA JUST CHECK ME LATER]{{0,5}} (?P<seats>@ {_LATER_SEATS})",  # 警徽流先3后5
    # 今晚验3
    f"(?:LATER [ME WILL X JUST]{{0,4}}|ME IS? WILL X?) CHECK [WILL IS TO]{{0,2}} (?P<seats>@ {_LATER_SEATS})",
    "ME IS? CHECK (?P<seats>@) LATER",
)


def read_badge_plan(text: str, *, board: BoardLike = "standard-9", names: DisplayNames = None) -> list[int]:
    """The seats that the speaker plans to check, in order; empty if `text` names none."""
    clauses = parse_speech(text, 0, len(load_board(board).seats), names)
    tokens = "".join(
        clause.tokens + (TOKEN["STOP"] if clause.terminator == TOKEN["STOP"] else TOKEN["COMMA"])
        for clause in clauses
        if clause.mood in (Mood.PLANNED, Mood.ASSERTED)
    )
    match = search_patterns(_PLANS, tokens)
    return list(dict.fromkeys(list_seats(match["seats"]))) if match else []
