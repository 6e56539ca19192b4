"""When and on whom the witch, the hunter, the guard and the knight use their powers."""

from werewolf.players.base import list_targets
from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import Phase, can_afford_a_miss, estimate_outlook
from werewolf.rules import Actions, Move

MAX_SAVED_WOLF_PROBABILITY = 0.5
MIN_STRIKE_PROBABILITY = 0.45  # No poison or shot goes to a seat that is less likely to be a wolf.
CLAIMED_WITCH_MARGIN_FACTOR = 0.5  # She may be tonight's victim, and would lose the poison.
PROTECTION_VALUES = {"seer": 1.0, "witch": 0.6}
OTHER_GOD_PROTECTION_VALUE = 0.3
VILLAGER_PROTECTION_VALUE = 0.15
MIN_DUEL_CALL_SHARE = 0.5  # A suspect on whom this share of the votes is called is left to the vote.


def choose_potion(policy: Policy, actions: Actions) -> Move:
    private, state, playbook = policy.private, policy.state, policy.playbook
    night = private.night
    victim = private.victims.get(night, 0)
    belief, is_dying = policy.belief.get_belief(), victim == policy.seat
    if "witch_save" in actions:
        if night > 1:
            should_save = belief.wolf[victim] < MAX_SAVED_WOLF_PROBABILITY
        else:
            should_save = (
                is_dying or not can_afford_a_miss(state, belief) or playbook.get_option("antidote") == "at_once"
            )
        if should_save:
            return {"action": "witch_save"}
    # Tonight's kill would leave the pack with half of the votes.
    is_urgent = is_dying or (night > 1 and 2 * sum(belief.wolf[seat] for seat in state.alive) > len(state.alive) - 1.7)
    if "witch_poison" not in actions or not (is_urgent or (night > 1 and night >= playbook.get_value("poison_timing"))):
        return {"action": "witch_none"}
    margin = 0 if is_urgent else playbook.get_value("poison")
    if policy.seat in state.claimed_roles:
        margin *= CLAIMED_WITCH_MARGIN_FACTOR
    excluded = (victim, state.badge_plans.get(state.sheriff))  # The sheriff is about to check the second.
    targets = [seat for seat in list_targets(actions, "witch_poison", policy.seat) if seat not in excluded]
    if target := _choose_strike(policy, targets, "night", margin):
        return {"action": "witch_poison", "target": target}
    return {"action": "witch_none"}


def choose_shot(policy: Policy, targets: list[int]) -> int:
    died_at_dawn = policy.seat in policy.state.dawns.get(policy.state.day, ())
    return _choose_strike(policy, targets, "day" if died_at_dawn else "night", policy.playbook.get_value("shot"))


def _choose_strike(policy: Policy, targets: list[int], next_phase: Phase, margin: float) -> int:
    """Return the seat whose death helps the village most, or 0 if its advantage is below `margin`."""
    belief = policy.belief.get_belief()
    outlook = estimate_outlook(policy.state, belief, next_phase)
    advantages = {
        seat: outlook.get_advantage(belief, seat) for seat in targets if belief.wolf[seat] >= MIN_STRIKE_PROBABILITY
    }
    target = policy.choose_best(advantages) if advantages else 0
    return target if target and advantages[target] >= margin else 0


def choose_protection(policy: Policy, targets: list[int]) -> int:
    """Protect a likely victim, unless the witch would save it too and the two would cancel out."""
    state = policy.state
    can_conflict = "witch" in state.board.counts and bool(state.rules["protected_and_saved_dies"])
    if policy.private.night == 1:
        protects_nobody = can_conflict and policy.playbook.get_option("first_protection") == "nobody"
        return 0 if protects_nobody else policy.seat
    belief = policy.belief.get_belief()
    values = {
        seat: OTHER_GOD_PROTECTION_VALUE * belief.god[seat] + VILLAGER_PROTECTION_VALUE * (1 - belief.wolf[seat])
        for seat in targets
        if seat
    }
    if policy.seat in values and policy.seat not in state.claimed_roles:
        values[policy.seat] = VILLAGER_PROTECTION_VALUE * 2  # The pack does not know that this seat is a god.
    probabilities = {role: belief.estimate_role(role) for role in PROTECTION_VALUES}
    for seat in values:
        values[seat] += sum(value * probabilities[role][seat] for role, value in PROTECTION_VALUES.items())
    witch = probabilities["witch"]
    if can_conflict and _is_antidote_unused(policy) and sum(witch[seat] for seat in state.alive) > 0.5:
        # She would save any other victim, so only she can be protected safely.
        can_save_herself = state.rules["witch_self_save"] == "always"
        values = {seat: witch[seat] for seat in values if witch[seat] > 0.5 and not can_save_herself}
    noise = policy.playbook.get_value("protection") * max(values.values(), default=0)
    noisy_values = {seat: value + noise * policy.rng.random() for seat, value in values.items()}
    return policy.choose_best(noisy_values) if values else 0


def _is_antidote_unused(policy: Policy) -> bool:
    """Whether the guard has seen no sign of it: no peaceful night, and no death of a seat that it protected."""
    protections = policy.private.protections
    return all(dead and protections.get(night) not in dead for night, dead in policy.state.dawns.items())


def choose_duel(policy: Policy, targets: list[int]) -> int:
    """Return the seat to challenge, or 0. A duel replaces the exile, so it is kept for what the vote may get wrong."""
    state, belief = policy.state, policy.belief.get_belief()
    if not targets:
        return 0
    target = policy.choose_best({seat: belief.wolf[seat] for seat in targets})
    if state.claimed_roles.get(target) == "knight":
        return target
    called_votes = list(state.vote_calls.values())
    if not policy.is_cornered():
        if len(called_votes) > 1 and called_votes.count(target) > MIN_DUEL_CALL_SHARE * len(called_votes) + 1:
            return 0
        if not state.speech_counts[target]:
            return 0
    is_last_god = sum(belief.god[seat] for seat in targets) < 0.5 and state.rules["win_condition"] == "side"
    return target if belief.wolf[target] >= (0.9 if is_last_god else policy.playbook.get_value("duel")) else 0
