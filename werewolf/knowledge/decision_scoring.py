"""Ranks a finished game's judged decisions, and finds its turning point and best player.

These are only displayed in reports. Learning does not depend on them.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from werewolf.knowledge.report_types import Decision, MoveSummary, SuspicionHistory, Verdict
from werewolf.rules import get_role

type Roles = Mapping[int, str]

MAX_KEY_DECISIONS = 3
# In percentage points of the chance to win. A smaller difference is within the lookahead's error.
MIN_SIGNIFICANT_POINTS = 2
MIN_BLUNDER_POINTS = 10
# A review from 0.1.0 has no values, so its decisions are ranked by these.
LEGACY_ACTION_POINTS = {"witch_poison": 8, "hunter": 8, "self_destruct": 8, "witch_save": 5, "vote": 4}


def is_wolf(role: str) -> bool:
    return get_role(role).side == "wolves"


def is_god(role: str) -> bool:
    return "god" in get_role(role).categories


def get_claimed_role(move: MoveSummary) -> str | None:
    return next((claim["role"] for claim in move.get("claims", ()) if claim["kind"] == "role"), None)


def get_claimed_vote(move: MoveSummary) -> int:
    """Return the target of the move's `vote` claim, or 0 if it has none."""
    return next((claim["target"] for claim in move.get("claims", ()) if claim["kind"] == "vote"), 0)


def get_target(move: MoveSummary) -> int:
    """Return the move's target, or else the target of its `vote` claim, or else 0."""
    return move["target"] or get_claimed_vote(move)


def _get_claimed_god(move: MoveSummary) -> str | None:
    role = get_claimed_role(move)
    return role if role and is_god(role) else None


def is_advised_move(decision: Decision) -> bool:
    def get_comparison_key(move: MoveSummary) -> tuple[str, int, str | None, set[tuple[int, bool]]]:
        checks = {(claim["target"], claim["wolf"]) for claim in move.get("claims", ()) if claim["kind"] == "check"}
        return move["action"], get_target(move) if move["action"] != "witch_save" else 0, _get_claimed_god(move), checks

    move = decision["move"]
    return move is not None and get_comparison_key(move) == get_comparison_key(decision["advice"])


def get_finding(decision: Decision) -> str | None:
    """Return the kind of mistake, if the player's own move was one. A false check is one at any cost."""
    if "finding" not in decision or decision.get("substitute"):
        return None
    kind: str = decision["finding"][0]
    return kind if kind == "false_check" or decision["change"] <= -MIN_SIGNIFICANT_POINTS else None


def get_merit(decision: Decision) -> float:
    """Return what the player's own move gained over a typical alternative. A mistake has its negative change."""
    if decision.get("substitute") or not decision["move"]:
        return 0
    if "merit" not in decision:
        return LEGACY_ACTION_POINTS.get(decision["move"]["action"], 0) * is_advised_move(decision)
    return decision["change"] if get_finding(decision) else decision["merit"]


def compute_verdict(decision: Decision) -> Verdict:
    """The true roles are not an input, so luck has no part in it."""
    if decision.get("substitute"):
        return "substitute"
    if decision["move"] is None:
        return "timeout"
    if "change" not in decision and not is_advised_move(decision):
        return "open"
    if finding := get_finding(decision):
        return "blunder" if finding == "false_check" or decision["change"] <= -MIN_BLUNDER_POINTS else "missed"
    if get_merit(decision) < MIN_SIGNIFICANT_POINTS:
        return "neutral"
    return "better" if decision.get("change", 0) >= MIN_SIGNIFICANT_POINTS else "sound"


def list_key_decisions(decisions: Sequence[Decision]) -> list[Decision]:
    """Return the player's own decisions that mattered: mistakes by cost, then lost potions, then the best moves."""

    def get_priority(decision: Decision) -> tuple[int, float]:
        if get_finding(decision):
            return 3, -decision["change"]
        if "unused_potions" in decision:
            return 2, 0
        is_legacy_choice = "merit" not in decision and decision["move"]
        points = LEGACY_ACTION_POINTS.get(decision["advice"]["action"], 0) if is_legacy_choice else get_merit(decision)
        return int(points >= MIN_SIGNIFICANT_POINTS), points

    own_decisions = [decision for decision in drop_superseded_picks(decisions) if not decision.get("substitute")]
    ranked = sorted(own_decisions, key=get_priority, reverse=True)
    return [decision for decision in ranked[:MAX_KEY_DECISIONS] if get_priority(decision)[0]]


def drop_superseded_picks(decisions: Sequence[Decision]) -> list[Decision]:
    """Keep only each wolf's last pick of a night, which replaces its earlier pick."""
    last_picks = {
        (decision["seat"], decision["day"]): decision for decision in decisions if decision["phase"] == "night-wolves"
    }
    return [
        decision
        for decision in decisions
        if decision["phase"] != "night-wolves" or last_picks[decision["seat"], decision["day"]] is decision
    ]


class TurningPoint(NamedTuple):
    event_index: int
    before: int
    after: int


def compute_pack_suspicion(odds: Sequence[int], roles: Roles) -> float:
    """Return the mean of `odds` over the true wolves, in percent."""
    wolf_odds = [odds[seat - 1] for seat, role in roles.items() if is_wolf(role)]
    return sum(wolf_odds) / len(wolf_odds)


def find_turning_point(suspicion: SuspicionHistory, roles: Roles, winner: str) -> TurningPoint | None:
    """Return the event that changed public suspicion of the true wolves most in favor of `winner`."""
    sign = 1 if winner == "village" else -1
    points = [
        TurningPoint(
            event_index, round(compute_pack_suspicion(before, roles)), round(compute_pack_suspicion(after, roles))
        )
        for (_, before), (event_index, after) in pairwise(suspicion)
    ]
    favorable_points = [point for point in points if sign * (point.after - point.before) > 0]
    return max(favorable_points, key=lambda point: abs(point.after - point.before), default=None)


def find_best_player(decisions: Sequence[Decision], roles: Roles, winner: str) -> int:
    """Return the winning seat whose own moves have the highest total merit."""
    totals = {seat: 0.0 for seat, role in roles.items() if get_role(role).side == winner}
    for decision in decisions:
        if decision["seat"] in totals:
            totals[decision["seat"]] += get_merit(decision)
    return max(totals, key=totals.__getitem__)
