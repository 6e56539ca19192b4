"""Merges the statements of a speech into claims."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import cast

from werewolf.rules import load_board
from werewolf.talk.intent import BoardLike, Claim
from werewolf.talk.parsing.lexicon import ROLE_BY_TOKEN, TOKEN
from werewolf.talk.parsing.night_reports import (
    HAS_CHECK_TOKEN,
    MAX_RESULT_DISTANCE,
    extract_checks,
    extract_night_actions,
)
from werewolf.talk.parsing.opinions import extract_opinions, extract_votes
from werewolf.talk.parsing.patterns import compile_pattern
from werewolf.talk.parsing.roles import extract_roles
from werewolf.talk.parsing.segmentation import Clause, Mood, is_correction_marker
from werewolf.talk.parsing.speech import DisplayNames, parse_speech
from werewolf.talk.parsing.statement import Evidence, Statement

_MAX_CORRECTION_MARKERS = 6
_MAX_REPLACEMENT_DISTANCE = 2  # in clauses
_MAX_RETRACTION_DISTANCE = 6  # in clauses
_RETRACTION = compile_pattern("^ (?:RETRACTION|ME NOT) $")
_FRAGMENT = compile_pattern("^ [^VERB]{0,3} [@ ATTRIBUTE REPORT] [^VERB ATTRIBUTE REPORT]{0,2} $")
_MAX_OPENING_CLAUSES = 6
_OWNER_OR_NIGHT = compile_pattern("[ME NIGHT]")
_BACKING = compile_pattern("@ [IS SEEM] REAL? SEER | TRUST @")
_CONCESSION = compile_pattern("^ (?:ME [THINK TRUST])? @ JUST? IS REAL? (?P<role>ROLE) $")
_ROLE_BY_REPORT = {"check": "seer", "saved": "witch", "poisoned": "witch", "protected": "guard"}


def read_claims(text: str, seat: int, *, board: BoardLike = "standard-9", names: DisplayNames = None) -> list[Claim]:
    """The claims that the speaker in `seat` asserts in the first 2,000 characters of `text`.

    `names` maps seats to display names. The result holds only roles, seats and kinds of claim that `board` has.
    """
    board = load_board(board)
    clauses = parse_speech(text, seat, len(board.seats), names)
    roles = _drop_corrected([s for s in extract_roles(clauses) if s.role in board.counts], clauses)
    role_statement = _select_role([s for s in roles if not _is_conceded(s, clauses)], clauses)
    role = role_statement.role if role_statement else None
    seer_clause_index = role_statement.clause_index if role_statement and role == "seer" else None
    reports = [*extract_checks(clauses, seer_clause_index), *extract_night_actions(clauses, seat)]
    reports = _drop_corrected([report for report in reports if report.kind in board.claim_kinds], clauses)
    denied_roles = {statement.role for statement in roles if statement.weight < 0} - {role}
    reports = [report for report in reports if _ROLE_BY_REPORT[report.kind] not in denied_roles]
    if role is None:
        reports = [report for report in reports if not _is_repeated_check(report, clauses)]
    role = role or next(
        (_ROLE_BY_REPORT[report.kind] for report in reports if report.evidence == Evidence.EXPLICIT), None
    )

    claims: list[dict[str, object]] = [{"kind": "role", "role": role}] if role else []
    claims += _merge_reports(reports, role)
    checked_seats = {claim["target"] for claim in claims if claim["kind"] == "check"}
    opinions = _merge_opinions(_drop_corrected(list(extract_opinions(clauses)), clauses))
    claims += [{"kind": kind, "target": target} for target, kind in opinions if target not in checked_seats]
    if vote := _select_vote(_drop_corrected(list(extract_votes(clauses)), clauses)):
        claims.append({"kind": "vote", "target": vote})
    return cast("list[Claim]", claims)


def _drop_corrected(statements: list[Statement], clauses: Sequence[Clause]) -> list[Statement]:
    """`statements` without those that the next clause retracts, or corrects with a statement of the same kind."""
    positions = {(statement.kind, statement.clause_index) for statement in statements}

    def is_corrected(statement: Statement) -> bool:
        start = end = statement.clause_index + 1
        while end < min(len(clauses), start + _MAX_CORRECTION_MARKERS) and is_correction_marker(clauses[end]):
            end += 1
        if end < len(clauses) and _RETRACTION.match(clauses[end].tokens):
            return True
        if end == start or end == len(clauses):
            return False
        # "Sorry" alone corrects only within its sentence.
        is_explicit = any(clause.tokens != TOKEN["HESITATION"] for clause in clauses[start:end])
        is_restated = (statement.kind, end) in positions or (
            (statement.kind, end + 1) in positions and statement.kind == "check"
        )
        # A correction that names a seat or a role but cannot be parsed still cancels the statement.
        is_unparsed = any(clause.tokens == TOKEN["CORRECTION"] for clause in clauses[start:end]) and _FRAGMENT.match(
            clauses[end].tokens
        )
        return bool(is_unparsed) or (
            is_restated and (is_explicit or clauses[end].sentence == clauses[start - 1].sentence)
        )

    return [statement for statement in statements if not is_corrected(statement)]


def _is_conceded(claim: Statement, clauses: Sequence[Clause]) -> bool:
    """Whether a god's claim comes after the opening of a speech that gives the same role to another seat."""
    if claim.clause_index < _MAX_OPENING_CLAUSES or claim.role == "villager":
        return False
    matches = (_CONCESSION.match(clause.tokens) for clause in clauses if clause.mood == Mood.ASSERTED)
    return any(ROLE_BY_TOKEN[match["role"]] == claim.role for match in matches if match)


def _is_repeated_check(report: Statement, clauses: Sequence[Clause]) -> bool:
    """Whether a check with no owner and no night comes after the opening, or after backing another seat."""
    index = report.clause_index
    nearby = (clause.tokens for clause in clauses[max(index - MAX_RESULT_DISTANCE, 0) : index + 1])
    if report.kind != "check" or any(HAS_CHECK_TOKEN.search(each) and _OWNER_OR_NIGHT.search(each) for each in nearby):
        return False
    return index >= _MAX_OPENING_CLAUSES or any(_BACKING.search(clause.tokens) for clause in clauses[:index])


def _select_role(statements: list[Statement], clauses: Sequence[Clause]) -> Statement | None:
    """The first role that is not denied later. A god's role takes precedence over villager, its usual disguise."""
    denied_at = {statement.role: statement.clause_index for statement in statements if statement.weight < 0}
    for earlier, later in pairwise(statements):  # 我是预言家，我验了自己，开个玩笑，我是村民
        between = clauses[earlier.clause_index : later.clause_index][:_MAX_RETRACTION_DISTANCE]
        if earlier.role != later.role and any(clause.tokens == TOKEN["RETRACTION"] for clause in between):
            denied_at[earlier.role] = later.clause_index
    claimed = [s for s in statements if s.weight > 0 and s.clause_index > denied_at.get(s.role, -1)]
    if contrasted := [s for s in claimed if clauses[s.clause_index].connective == TOKEN["BUT"]]:
        return contrasted[-1]  # 其实我是平民
    return min(claimed, key=lambda statement: statement.role == "villager", default=None)


def _merge_reports(reports: list[Statement], role: str | None) -> Iterator[dict[str, object]]:
    """One check for each seat, one use of each potion, and each protected seat once."""
    seen = set()
    for report in reports:
        is_ownerless_check = role is None and report.evidence == Evidence.OWNERLESS
        if not report.weight or not (role == _ROLE_BY_REPORT[report.kind] or is_ownerless_check):
            continue
        key = (report.kind, report.target if report.kind in ("check", "protected") else 0)
        if key not in seen:
            seen.add(key)
            yield {"kind": report.kind, "target": report.target} | (
                {"wolf": report.weight > 0} if report.kind == "check" else {}
            )


def _merge_opinions(statements: list[Statement]) -> list[tuple[int, str]]:
    """`suspect` or `trust` for each seat whose weights add up to at least 1 in magnitude."""
    totals: dict[int, float] = defaultdict(float)
    for statement in statements:
        totals[statement.target] += statement.weight
    return [(seat, "suspect" if total > 0 else "trust") for seat, total in sorted(totals.items()) if abs(total) >= 1]


def _select_vote(statements: list[Statement]) -> int | None:
    """The seat with the greatest total weight, and of equal totals the last.

    A refusal cancels earlier calls for its seat, and a call replaces one that closely precedes it.
    """
    totals: dict[int, float] = {}
    for statement, following in zip_longest(statements, statements[1:]):
        total = totals.pop(statement.target, 0)
        is_replaced = (
            following
            and following.weight > 0
            and following.target != statement.target
            and 0 < following.clause_index - statement.clause_index <= _MAX_REPLACEMENT_DISTANCE
        )
        if statement.weight > 0 and not is_replaced:
            totals[statement.target] = total + statement.weight
    return max(reversed(totals), key=totals.__getitem__, default=None)
