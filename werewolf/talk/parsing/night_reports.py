"""Extracts the speaker's own night actions: checks, potions and protections."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from werewolf.talk.parsing.lexicon import TOKEN, list_seats
from werewolf.talk.parsing.patterns import compile_pattern, compile_patterns, search_patterns
from werewolf.talk.parsing.segmentation import Clause, Mood
from werewolf.talk.parsing.statement import Evidence, Statement, StatementKind

# The agent is the speaker if the clause has ME, or no subject. `scope` has already excluded other agents.
_AGENT = "(?:(?P<owner>ME) ROLE?|^ (?:SEER (?=CLAIM))?) [TIME X TO OF IS JUST WILL THEN AND HERE DONE ANTIDOTE]{0,6}"
_OBJECT = "[DONE OF IS TO NIGHT RESULT BA]{0,4} (?:[X VICTIM]{1,3} OF|AND? ME X{1,4} OF|ROLE)?"
_RESULT = (
    "(?P<result>NOT? [IS SEEM]? (?:ME OF)? REAL? [WOLF BLACK GOOD GOLD VILLAGER FAKE]) (?!OF ANY|OR|UNLIKELY|GET @)"
)
_REPORT = "(?P<result>[BLACK GOLD])"
_RESULT_LEAD = "(?:X? CAME_BACK|[AND RESULT DONE CHECK NIGHT IS TO OF JUST GIVE]|ME (?=[RESULT CHECK GIVE])){0,5}?"

HAS_CHECK_TOKEN = compile_pattern("[CHECK RESULT BLACK GOLD CAME_BACK]")
_DATED_AGENT = "ME NIGHT [X REASON USE SOURCE VIEWPOINT JUST]{1,5}"  # 我昨晚根据票型查验
_CHECK_ACTION = compile_pattern(
    f"(?:{_AGENT}|{_DATED_AGENT}) (?:CLAIM|GIVE)? (?P<verb>CHECK X?|RESULT) {_OBJECT} (?P<seats>SEATS) (?!OF ANY)"
)
_RESULT_HEADING = compile_pattern("^ RESULT TO @")  # result on 3: good
_FURTHER_TARGET = compile_pattern("^ TO? NIGHT? AND (?P<seats>@) (?![IS SEEM OF])")  # …on night one and 6 on night two
_RESULT_AFTER_TARGET = compile_pattern(f"^ {_RESULT_LEAD} (?:X? (?P<seats>@) {_RESULT_LEAD})? X?? {_RESULT}")
_RESULT_CLAUSE = compile_pattern(
    f"^ [X SOMEONE]{{0,2}} {_RESULT_LEAD} (?:(?P<seats>SEATS) {_RESULT_LEAD})? {_RESULT} (?:[X OF]{{0,2}} $|AND|@)"
)
_VERDICT = compile_pattern(f"(?<![OF THINK]) (?P<seats>SEATS) (?:IS|CAME_BACK|JUST)?? {_RESULT} (?:$|AND)")
_FIRST_LIST_ITEM = compile_pattern(f"^ AND? (?P<seats>SEATS) (?!NOT? SEEM|IS FAKE|NOT IS ME) {_RESULT} $")
_NEXT_LIST_ITEM = compile_pattern("^ AND? (?P<seats>SEATS) (?P<result>[WOLF GOOD]) $")
_DATED_LIST_ITEM = compile_pattern(f"^ NIGHT (?P<seats>SEATS) {_RESULT} $")
_LIST_HEADING = compile_pattern("^ (?:ME OF)? [NIGHT CHECK RESULT CLAIM OF]{1,3} $")
MAX_RESULT_DISTANCE = 2  # in clauses
_OWN_REPORTS = compile_patterns(
    # 5号是我的金水
    f"(?P<seats>SEATS) JUST? IS? ME (?:[NIGHT PAST]? CHECK? [DONE X]? OF|NIGHT)? [NIGHT PAST]? {_REPORT}",
    f"(?P<seats>SEATS) IS ME NIGHT? CHECK [DONE X]? OF {_RESULT}",  # 5号是我验出来的狼
    f"ME OF? [NIGHT PAST]? OF? {_REPORT} [DONE IS OF TO GIVE]{{0,3}} (?P<seats>SEATS)",  # 我的查杀是5号; I cleared 5
    f"(?P<seats>@) IS RESULT? {_RESULT} [GET TO SOURCE] ME OF CHECK",  # 2 is good by my check
    f"ME OF (?P<seats>@) {_REPORT}",
    f"ME NIGHT? GIVE DONE? (?P<seats>SEATS) GIVE? DONE? {_REPORT}",  # 我给8号发金水
    "ME NIGHT? [RESULT DONE]{1,2} (?P<result>[WOLF BLACK GOLD]) [TO X] (?P<seats>@)",  # I found a wolf in 5
)
_LEAD = "(?:^|(?<=SEER)|(?<=[^@]AND)) [NIGHT PAST TODAY X TO IS]{0,3}"
_OWNERLESS_REPORTS = compile_patterns(
    f"{_LEAD} (?:CHECK OF?|CLAIM|GIVE)? {_REPORT} [DONE IS OF TO GIVE]{{0,2}} (?P<seats>SEATS) (?![IS OF])",  # 查杀3
    f"{_LEAD} [GIVE CLAIM]? (?P<seats>SEATS) [IS GIVE]? {_REPORT} (?!DONE|@ $|ME|GET|OF|UNLIKELY)",  # 3号查杀
    "^ RESULT (?P<result>[WOLF GOOD]) TO (?P<seats>@) NIGHT",
    f"{_LEAD} (?P<seats>SEATS) (?:IS? CHECK DONE?|CAME_BACK) {_RESULT}",  # 8 came back wolf
)
_PAST_TENSE = compile_pattern("[NIGHT PAST] | [CHECK SAVE POISON PROTECT USE GIVE] X? [DONE OF]")
_WOLF_RESULTS = (TOKEN["WOLF"], TOKEN["BLACK"], TOKEN["FAKE"])


class _PendingCheck(NamedTuple):
    """A seat that was reported as checked, with no result yet."""

    clause_index: int
    is_past: bool  # false for "验3", which counts only if a result follows


def extract_checks(clauses: Sequence[Clause], seer_clause_index: int | None) -> Iterator[Statement]:
    """The reported checks. `seer_clause_index` is the clause in which the speaker claims to be the seer, if any.

    A past check whose result is never given yields a statement with weight 0.
    """
    pending: dict[int, _PendingCheck] = {}
    list_end, list_pattern = seer_clause_index, _FIRST_LIST_ITEM  # "seer. 4 is good, 6 wolf"
    for index, clause in enumerate(clauses):
        if clause.mood != Mood.ASSERTED:
            continue
        tokens = clause.tokens
        found = list(_match_results(tokens, index, pending)) if pending else []
        if not found and HAS_CHECK_TOKEN.search(tokens):
            found = list(_match_check_action(tokens, index, pending)) or list(_match_reports(tokens, index))
        if not found and list_end == index - 1:
            if (match := list_pattern.match(tokens)) or (match := _DATED_LIST_ITEM.match(tokens)):
                found = _create_checks(match, index, Evidence.CONTEXTUAL)
            elif _LIST_HEADING.match(tokens):
                list_end, list_pattern = index, _FIRST_LIST_ITEM
        for statement in found:
            pending.pop(statement.target, None)
        if found:
            is_same_sentence = clause.terminator != TOKEN["STOP"]
            list_end, list_pattern = index, _NEXT_LIST_ITEM if is_same_sentence else _DATED_LIST_ITEM
        yield from found
    for seat, check in pending.items():
        if check.is_past:
            yield Statement("check", check.clause_index, seat, weight=0)


def _create_checks(match: re.Match[str], index: int, evidence: Evidence, seats: Sequence[int] = ()) -> list[Statement]:
    result = match["result"]
    weight = 1 if (result[-1] in _WOLF_RESULTS) != (TOKEN["NOT"] in result) else -1
    return [Statement("check", index, seat, weight, evidence=evidence) for seat in seats or list_seats(match["seats"])]


def _match_results(tokens: str, index: int, pending: dict[int, _PendingCheck]) -> Iterator[Statement]:
    """Results for the seats in `pending`. A result that names no seat applies to the recently checked ones."""
    recent = [seat for seat, check in pending.items() if index - check.clause_index <= MAX_RESULT_DISTANCE]
    result = _RESULT_CLAUSE.match(tokens) if recent else None
    if result and not result["seats"]:
        yield from _create_checks(result, index, Evidence.EXPLICIT, recent)
        return
    for match in filter(None, [result, *_VERDICT.finditer(tokens)]):
        for check in _create_checks(match, index, Evidence.EXPLICIT):
            if check.target in recent or (check.target in pending and pending[check.target].is_past):
                yield check


def _match_check_action(tokens: str, index: int, pending: dict[int, _PendingCheck]) -> Iterator[Statement]:
    """A clause such as "I checked 3". If it has no result, its seats are added to `pending`."""
    action = _CHECK_ACTION.search(tokens)
    if not action:
        return
    seats, rest = list_seats(action["seats"]), tokens[action.end() :]
    is_check = action["verb"][0] == TOKEN["CHECK"]
    if (result := _RESULT_AFTER_TARGET.match(rest)) and set(list_seats(result["seats"] or "")) <= set(seats):
        # "I found that 3 is a wolf" is a check only for a seer; "my result is…" always is.
        is_explicit = is_check or TOKEN["NIGHT"] in tokens or TOKEN["OF"] in action[0]
        evidence = Evidence.OWNERLESS if _RESULT_HEADING.match(tokens) else Evidence.CONTEXTUAL
        yield from _create_checks(result, index, Evidence.EXPLICIT if is_explicit else evidence, seats)
    elif is_check:
        if further := _FURTHER_TARGET.match(rest):
            seats += list_seats(further["seats"])
        pending.update(dict.fromkeys(seats, _PendingCheck(index, bool(action["owner"] and _PAST_TENSE.search(tokens)))))


def _match_reports(tokens: str, index: int) -> Iterator[Statement]:
    """Results that are stated with 查杀, 金水 or "came back"."""
    for patterns, evidence in ((_OWN_REPORTS, Evidence.EXPLICIT), (_OWNERLESS_REPORTS, Evidence.OWNERLESS)):
        for pattern in patterns:
            if matches := list(pattern.finditer(tokens)):
                for match in matches:
                    if TOKEN["NOT"] not in tokens[max(0, match.start() - 3) : match.start()]:
                        yield from _create_checks(
                            match, index, Evidence.EXPLICIT if TOKEN["NIGHT"] in match[0] else evidence
                        )
                return


def _compile_action_patterns(verb: str, item: str) -> list[re.Pattern[str]]:
    return compile_patterns(
        f"{_AGENT} (?:USE DONE? (?:ME OF)? {item} TO?|X ANTIDOTE|POISON X)? {verb} {_OBJECT} (?P<seats>[@ ME])",
        # 解药给了6号
        f"{_AGENT} (?:[USE GIVE] DONE? (?:ME OF)? {item} TO|{item} [GIVE USE X TO] [DONE TO]?) (?P<seats>[@ ME])",
        f"{_AGENT} [GIVE TO] DONE? (?P<seats>@) [USE GIVE]? DONE? {item}",  # 对6号用了解药
    )


_ACTIONS: dict[StatementKind, list[re.Pattern[str]]] = {
    "saved": _compile_action_patterns("SAVE", "[ANTIDOTE SAVE]"),
    "poisoned": _compile_action_patterns("POISON", "POISON"),
    "protected": _compile_action_patterns("PROTECT", "PROTECT"),
}
_SILVER_REPORTS = compile_patterns(
    "(?:(?P<owner>ME) [OF NIGHT PAST]{0,3}|^ [NIGHT PAST]? OF?|(?<=WITCH)) SILVER [IS GIVE]? (?P<seats>@)",
    "(?P<seats>@) IS (?P<owner>ME) OF SILVER",
    "(?:^|(?P<owner>ME)) GIVE (?P<seats>@) GIVE? DONE? SILVER",  # 给2号发银水
    "(?:^|(?<=[WITCH NIGHT PAST AND])) (?P<seats>[@ ME]) IS? (?:(?P<owner>ME) NIGHT? OF|NIGHT OF)? SILVER",
)
_GUARD_POSITION = compile_pattern(
    "^ (?:NIGHT ME IS TO @|ME IS TO @ TO? NIGHT|ME X @ GOOD TO? NIGHT) $"
)  # I was on 3 last night
_HAS_ACTION_TOKEN = compile_pattern("[SAVE ANTIDOTE POISON PROTECT SILVER NIGHT]")
_VICTIM = compile_pattern(
    "(@) [IS GET NIGHT X]{0,3} (?:(?:(?<=NIGHT) OF)? VICTIM|KILL) | (?:VICTIM OF? IS?|KILL [DONE OF] IS?) (@)"
)
_RESCUE = compile_pattern("^ ME JUST? (?:USE DONE? (?:ME OF)? ANTIDOTE (?:SAVE DONE{0,2})?|[X GIVE]? SAVE DONE{1,2}) $")
_INTENTION = compile_pattern("MODAL | TODAY")


def extract_night_actions(clauses: Sequence[Clause], speaker: int) -> Iterator[Statement]:
    """The reported potions and protections."""
    for index, clause in enumerate(clauses):
        tokens = clause.tokens
        if clause.mood != Mood.ASSERTED or not _HAS_ACTION_TOKEN.search(tokens):
            continue
        is_past = bool(_PAST_TENSE.search(tokens))
        for kind, patterns in _ACTIONS.items():
            for match in filter(None, (pattern.search(tokens) for pattern in patterns)):
                # With no tense marker, only the telegraphic form is a report: "救3毒8", not "我毒8".
                if is_past or not (_INTENTION.search(tokens) or (match["owner"] and kind == "poisoned")):
                    target = next(iter(list_seats(match["seats"])), speaker)
                    evidence = Evidence.EXPLICIT if is_past else Evidence.CONTEXTUAL
                    yield Statement(kind, index, target, evidence=evidence)
                    if further := _FURTHER_TARGET.match(tokens[match.end() :]):
                        yield Statement(kind, index, list_seats(further["seats"])[0], evidence=evidence)
                break
        if report := search_patterns(_SILVER_REPORTS, tokens):
            target = next(iter(list_seats(report["seats"])), speaker)
            yield Statement(
                "saved", index, target, evidence=Evidence.EXPLICIT if report["owner"] else Evidence.CONTEXTUAL
            )
        elif report := _GUARD_POSITION.match(tokens):
            yield Statement("protected", index, list_seats(report[0])[0], evidence=Evidence.CONTEXTUAL)
        elif _RESCUE.match(tokens):
            victims = (_VICTIM.search(earlier.tokens) for earlier in reversed(clauses[max(0, index - 2) : index]))
            if victim := next(filter(None, victims), None):
                yield Statement("saved", index, list_seats(victim[0])[0])
