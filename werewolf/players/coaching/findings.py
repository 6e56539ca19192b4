"""Names the kind of mistake that a move is, if the lookahead finds that it cost anything."""

from typing import Literal, NamedTuple

from werewolf.players.coaching.speeches import is_revealing_power, list_false_checks, list_withheld_checks
from werewolf.players.features.public_state import SpeechClaims
from werewolf.players.policy.base import Policy
from werewolf.rules import Move

# These are stored in reviews.
type FindingKind = Literal[
    "false_check", "false_role", "hidden_check", "exposed_role", "weak_speech", "vote_on_seer", "weak_vote",
    "abstention", "strike_on_cleared", "weak_strike", "lost_potion", "held_fire", "weak_check", "weak_protection",
    "weak_kill", "weak_badge", "weak_self_destruct", "timeout",
]  # fmt: skip

MAX_TRUSTED_WOLF_PROBABILITY = 0.4
_KINDS_BY_ACTION: dict[str, FindingKind] = {
    "witch_none": "lost_potion",
    "witch_save": "lost_potion",
    "seer": "weak_check",
    "protect": "weak_protection",
    "kill": "weak_kill",
    "self_destruct": "weak_self_destruct",
}


class Finding(NamedTuple):
    kind: FindingKind
    seat: int = 0  # The seat that it concerns, if any.


def classify_mistake(policy: Policy, move: Move | None) -> Finding:
    if move is None:
        return Finding("timeout")
    state, wolf = policy.state, policy.belief.get_belief().wolf
    action, target = move["action"], move.get("target") or 0
    if action == "speech":
        return _classify_speech(policy, SpeechClaims(state.board, policy.seat, move.get("claims") or ()))
    is_trusted = not policy.private.pack and wolf[target] < MAX_TRUSTED_WOLF_PROBABILITY
    seers = state.list_claimants("seer")
    if action == "vote":
        is_only_seer = is_trusted and seers == [target]
        return Finding("vote_on_seer" if is_only_seer else "weak_vote" if target else "abstention", target)
    if action in ("witch_poison", "hunter", "duel"):
        is_cleared = not policy.private.pack and any(state.checks[seer].get(target) is False for seer in seers)
        return Finding("strike_on_cleared" if is_cleared else "weak_strike" if target else "held_fire", target)
    return Finding(_KINDS_BY_ACTION.get(action, "weak_badge"), target)


def _classify_speech(policy: Policy, claims: SpeechClaims) -> Finding:
    private, state = policy.private, policy.state
    if false_checks := list_false_checks(private, claims):
        return Finding("false_check", false_checks[0])
    role = state.infer_claimed_role(policy.seat, claims)
    if not private.pack and role not in (None, private.role, *state.board.villager_roles):
        return Finding("false_role")
    if withheld_checks := list_withheld_checks(private, claims):
        return Finding("hidden_check", withheld_checks[-1])
    return Finding("exposed_role" if is_revealing_power(private, claims) else "weak_speech")
