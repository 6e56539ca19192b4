"""The pack's night: the victim, and the plan that its members agree on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from werewolf.players.features.private_state import PrivateState
from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import Phase, estimate_outlook
from werewolf.rules.events import WolfPickEvent
from werewolf.talk import Ground, NightPlan, Objection, read_night_plan

# A victim's score is minus the logarithm of the village's chance to win, times `VALUE_SCALE`, plus these bonuses.
VALUE_SCALE = 3.0
MIN_VILLAGE_VALUE = 0.02
MAX_CONCEDED_SCORE = 0.8  # A wolf objects to a packmate's victim only if its own choice scores this much more.
SEER_BONUS = 1.0
SPARED_SEER_BONUS = -0.6
POISON_BONUS = 0.5  # For a witch who may still have her poison.
GUARD_BONUS = 0.3
SHOT_RISK_FACTOR = 3.0  # Times the village's chance to win, for the hunter.
UNPROTECTED_BONUS = 1.0  # For last night's surviving victim, whom the guard cannot protect again.
CLAIMED_VILLAGER_GOD_FACTOR = (
    0.4  # Gods seldom claim villager. Only the pack uses this, so it harms no villager's name.
)


@dataclass
class PackNotes:
    """The first night's plan. Wolves that play without text share one instance in place of their night talk."""

    story: NightPlan | None = None


class Proposal(NamedTuple):
    seat: int
    target: int
    is_repeated: bool  # Its author kept to it after a packmate had picked otherwise.


class PackDecision(NamedTuple):
    target: int
    agreeing_with: int = 0
    objection: Objection | None = None


def score_victims(policy: Policy, targets: list[int], next_phase: Phase = "day") -> dict[int, float]:
    """Return how much the pack gains by the death of each of `targets`."""
    state, belief = policy.state, policy.belief.get_belief()
    outlook = estimate_outlook(state, belief, next_phase)
    suspicion = policy.belief.public.get_wolf_probabilities()
    seer, witch, hunter, guard = map(belief.estimate_role, ("seer", "witch", "hunter", "guard"))
    is_contested = any(state.claimed_roles.get(seat) == "seer" for seat in policy.private.pack if seat in state.alive)
    seer_tactic = policy.playbook.get_option("real_seer") if is_contested else "at_once"
    poison_bonus = POISON_BONUS * all(len(dead) < 2 for dead in state.dawns.values())
    trust_bonus = policy.playbook.get_value("knife")
    scores = {}
    for seat in targets:
        god = belief.god[seat] * (CLAIMED_VILLAGER_GOD_FACTOR if state.claimed_roles.get(seat) == "villager" else 1)
        village_value = god * outlook.without_god + (1 - god) * outlook.without_villager
        is_spared = seer_tactic == "unless_contested" or (seer_tactic == "if_believed" and suspicion[seat] > 0.5)
        scores[seat] = (
            -VALUE_SCALE * math.log(village_value + MIN_VILLAGE_VALUE)
            + seer[seat] * (SPARED_SEER_BONUS if is_spared else SEER_BONUS)
            + witch[seat] * poison_bonus
            + guard[seat] * GUARD_BONUS
            - hunter[seat] * SHOT_RISK_FACTOR * outlook.without_god
            + trust_bonus * (1 - suspicion[seat])
        )
    return scores


def choose_victim(policy: Policy, legal_targets: list[int]) -> PackDecision:
    """Follow the latest proposal, or object to it with a ground. A proposal that its author repeats is followed."""
    private = policy.private
    picks = private.list_tonight_picks()
    proposal = _find_proposal(picks)
    targets = [seat for seat in legal_targets if seat and seat not in private.pack]
    if private.night == 1 or not targets:
        scores = dict.fromkeys(targets or [0], 0.0)
    else:
        scores = score_victims(policy, targets)
        _adjust_for_guard(policy, scores)
    if proposal is None or proposal.target not in legal_targets:
        return PackDecision(policy.seat if _should_volunteer(policy) else policy.choose_best(scores))
    if proposal.seat == policy.seat:
        return PackDecision(proposal.target)
    if ground := _find_ground(policy, proposal, scores):
        earlier_targets = {pick["target"]: scores[pick["target"]] for pick in picks if pick["target"] in scores}
        earlier_targets.pop(proposal.target, None)
        return PackDecision(policy.choose_best(earlier_targets or scores), objection=Objection(proposal.seat, ground))
    return PackDecision(proposal.target, proposal.seat)


def _find_proposal(picks: Sequence[WolfPickEvent]) -> Proposal | None:
    """Return the latest pick that departs from the pack's choice. A late assent to an older proposal is not one."""
    proposal: Proposal | None = None
    latest_targets: dict[int, int] = {}
    authors: dict[int, int] = {}  # By target.
    for pick in picks:
        seat, target = pick["seat"], pick["target"]
        is_repeated = latest_targets.pop(seat, None) == target
        is_author = authors.setdefault(target, seat) == seat
        if proposal is None or (
            target != proposal.target
            and (is_author or seat == proposal.seat or set(latest_targets.values()) == {proposal.target})
        ):
            proposal = Proposal(seat, target, is_repeated)
        latest_targets[seat] = target
    return proposal


def _find_ground(policy: Policy, proposal: Proposal, scores: dict[int, float]) -> Ground | None:
    private, state, target = policy.private, policy.state, proposal.target
    if target in private.pack:
        is_bait = target == proposal.seat and (private.night == 1 or proposal.is_repeated)
        return None if is_bait else Ground.PACKMATE
    if private.night == 1 or proposal.is_repeated:
        return None
    if not target:
        return Ground.KILL_NEEDED if 0 not in scores else None
    if max(scores.values()) - scores[target] <= MAX_CONCEDED_SCORE:
        return None
    if policy.belief.public.get_wolf_probabilities()[target] > 0.5:
        return Ground.USEFUL_ALIVE
    is_guarded = "guard" in state.board.counts and state.claimed_roles.get(target) == "seer"
    return Ground.PROTECTED if is_guarded else Ground.BETTER_TARGET


def _adjust_for_guard(policy: Policy, scores: dict[int, float]) -> None:
    state, private, belief = policy.state, policy.private, policy.belief.get_belief()
    guard = belief.estimate_role("guard")
    if sum(guard[seat] for seat in state.alive) < 0.5:
        return
    last_victim = private.victims.get(private.night - 1)
    if private.night > 2 and last_victim in scores:
        scores[last_victim] += UNPROTECTED_BONUS
    elif policy.playbook.get_option("guarded_seer") == "avoid":
        for seat in state.list_claimants("seer"):
            if seat in scores:
                scores[seat] -= 2 * SEER_BONUS


def _should_volunteer(policy: Policy) -> bool:
    """Whether to be the first night's victim, so that the witch saves and trusts this wolf."""
    can_be_saved = policy.private.night == 1 and "witch" in policy.state.board.counts and len(policy.private.pack) > 1
    return can_be_saved and policy.playbook.get_option("first_victim") == "own"


def iterate_plans(private: PrivateState, night: int) -> Iterator[tuple[int, NightPlan]]:
    """Yield the author and the plan of each message in the talk of `night`."""
    board, names = private.public.board, private.evidence.names
    for index, pick in enumerate(private.picks):
        if pick["day"] == night and pick.get("text"):
            seat, plans = pick["seat"], private.night_plans
            if index not in plans:
                plans[index] = read_night_plan(pick["text"], seat, tuple(private.pack), board=board, names=names)
            yield seat, plans[index]


def find_requested_check(private: PrivateState, night: int) -> tuple[int, bool] | None:
    """Return the target and result of the latest false check proposed on `night`, unless this wolf proposed it."""
    authors: dict[tuple[int, bool], int] = {}
    latest = None
    for seat, plan in iterate_plans(private, night):
        if plan.story_target:
            latest = plan.story_target, plan.story_wolf
            authors.setdefault(latest, seat)
    return latest if latest and authors[latest] != private.seat else None


def apply_proposals(plan: NightPlan, private: PrivateState, night: int) -> NightPlan:
    """Return `plan` with each point replaced by the latest proposal on it in the talk of `night`."""
    for _, proposal in iterate_plans(private, night):
        plan = merge_plans(plan, proposal)
    return plan


def merge_plans(plan: NightPlan, proposal: NightPlan) -> NightPlan:
    """Return `plan` with the points of `proposal`, except its victim."""
    if proposal.claimant is not None and proposal.claimant != plan.claimant:
        # The previous claimant's check does not bind the new one.
        story_target = plan.story_target if plan.claimant is None else None
        plan = replace(plan, claimant=proposal.claimant, story_target=story_target)
    if proposal.story_target is not None:
        plan = replace(plan, story_target=proposal.story_target, story_wolf=proposal.story_wolf)
    if proposal.push or proposal.sell_out:
        plan = replace(plan, push=proposal.push, sell_out=proposal.sell_out)
    return replace(plan, sheriff=proposal.sheriff) if proposal.sheriff else plan
