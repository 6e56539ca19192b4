"""Extracts what a wolf proposes to the pack. At night a question ("kill 5?") or a plan is a proposal too."""

import re
from collections.abc import Container, Sequence

from werewolf.rules import load_board
from werewolf.talk.intent import BoardLike, NightPlan
from werewolf.talk.parsing.lexicon import ROLE_BY_TOKEN, SEAT_BY_TOKEN, TOKEN
from werewolf.talk.parsing.patterns import Pattern, apply_rewrites, compile_pattern, compile_patterns, compile_rewrites
from werewolf.talk.parsing.speech import DisplayNames, parse_speech

_SEAT = "(?P<seat>[@ ME])"
_NON_PROPOSALS = compile_rewrites(
    ("[JUST THEN BA]", ""),
    ("EXPLAIN (?=BADGE)", "GIVE ME"),  # "give me" is otherwise a request for an answer
    ("KILL DONE [@ ME] [PAST NIGHT]", "X"),
    (
        "(?:IF|NOT [MODAL X THINK WE]{0,3} [KILL VOTE SELL GIVE MAKE NO_KILL]|[PAST NIGHT]"
        "(?![KILL NO_KILL])) ANY{0,12}",
        "X",
    ),
    ("[@ ME] MODAL? NOT MODAL? [CLAIM FAKE BADGE] ANY{0,3} | @ NOT KILL END", "X"),
)
_SHERIFF_CANDIDATES = compile_patterns(
    f"(?:VOTE|TRUST|MAKE|X) [GIVE TO]? {_SEAT} [TO IS X]{{0,2}} BADGE",  # vote me for sheriff; 选我当警长
    f"BADGE [VOTE GIVE TO X WE AUDIENCE MODAL]{{0,5}} {_SEAT} END",  # 警徽票上给我
    f"{_SEAT} [MODAL IS X LATER TO]{{0,5}} BADGE X{{0,3}} (?:COMMA [WE AUDIENCE SOMEONE X]{{0,3}}"
    f"VOTE [GIVE TO]? (?P=seat))?",
    f"GIVE {_SEAT} BADGE",
)
_KILLS = compile_patterns(
    f"(?P<none>NO_KILL) | KILL [DONE IS TO WE]{{0,2}} ROLE? {_SEAT} (?!OR)",
    f"(?:VICTIM|KILL OF) [IS GIVE X]? {_SEAT}",
    f"WE WILL [MAKE TO X]{{1,2}} {_SEAT} LATER? END",
    f"(?:START|LATER|WHAT OPINION) {_SEAT} (?:LATER|MODAL? VICTIM LATER?|MODAL? KILL DONE?|(?<=[LATER OPINION] @)) END",
    "^ (?P<seat>@) (?:STOP|$)",
)
_SELF_KILL = compile_pattern("(?P<seat>@) MODAL? KILL ME")
_PRESUMED_ROLE = compile_pattern("(?P<seat>@) [IS SEEM MAYBE CLAIM DONE SHOULD]{0,3} REAL? (?P<role>ROLE)")
_CLAIMANTS = compile_patterns(
    f"{_SEAT} (?:COMMA? (?P=seat))? [MODAL X LATER]{{0,3}}"
    "(?:[CLAIM FAKE]{1,2} (?![DONE WITCH HUNTER GUARD IDIOT KNIGHT VILLAGER])|(?<=MODAL) IS FAKE? SEER|IS FAKE SEER)",
    f"(?:CLAIM|FAKE) SEER? OF? (?:IS|GIVE) {_SEAT} END",
)
_NO_CLAIMANT = compile_pattern(
    "(?:WE|START) [LATER MODAL]? NOT [CLAIM FAKE]|SOMEONE MODAL? [CLAIM FAKE]|(?:WE MODAL?|START) HIDE"
)
_STORIES = compile_patterns(
    f"[GIVE SAY CHECK] DONE? {_SEAT} (?:[GIVE IS COMMA CAME_BACK]|CHECK DONE)? (?P<result>[BLACK GOLD WOLF GOOD])",
    f"(?P<result>[BLACK GOLD]) [GIVE TO DONE]{{0,2}} {_SEAT}",
    f"{_SEAT} IS? (?P<result>[BLACK GOLD])",
    f"(?:AND|START) (?P<result>GOOD) {_SEAT}",  # and clear 7
)
_SALES = compile_patterns(f"[SELL SUSPECT] DONE? {_SEAT}", f"START {_SEAT} SELL DONE")
_PUSHES = compile_patterns(f"VOTE [VOTE GIVE TO DONE]? {_SEAT}")


def read_night_plan(
    text: str, seat: int, pack: Sequence[int], *, board: BoardLike = "standard-9", names: DisplayNames = None
) -> NightPlan:
    """The plan that the wolf in `seat` proposes to `pack`. Of two proposals for one field, the last counts."""
    all_seats = load_board(board).seats
    clauses = parse_speech(text, seat, len(all_seats), names)
    tokens = apply_rewrites(TOKEN["COMMA"].join(clause.tokens for clause in clauses), _NON_PROPOSALS)

    def get_seat(match: re.Match[str] | None) -> int | None:
        if not match:
            return None
        return SEAT_BY_TOKEN.get(match["seat"], seat) if match["seat"] else 0

    def find_last(patterns: Sequence[Pattern], seats: Container[int | None] = (0, *all_seats)) -> re.Match[str] | None:
        for pattern in patterns:
            if matches := [match for match in pattern.finditer(tokens) if get_seat(match) in seats]:
                return matches[-1]
        return None

    claimant = get_seat(find_last(_CLAIMANTS, pack)) or (0 if _NO_CLAIMANT.search(tokens) else None)
    story = find_last(_STORIES)
    if candidate := find_last(_SHERIFF_CANDIDATES, pack):
        # A vote in the election must not be read as a vote to exile.
        tokens = tokens[: candidate.start()] + TOKEN["X"] + tokens[candidate.end() :]
    target = get_seat(find_last([_SELF_KILL], pack) or find_last(_KILLS))
    presumed = find_last([_PRESUMED_ROLE], [target])
    pushed_packmate = None if candidate else find_last(_PUSHES, pack)
    return NightPlan(
        target=target,
        target_role=ROLE_BY_TOKEN[presumed["role"]] if presumed else None,
        claimant=claimant,
        story_target=get_seat(story),
        story_wolf=not story or story["result"] in (TOKEN["BLACK"], TOKEN["WOLF"]),
        sell_out=get_seat(find_last(_SALES, pack) or pushed_packmate),
        push=get_seat(find_last(_PUSHES, set(all_seats) - set(pack))),
        sheriff=get_seat(candidate),
    )
