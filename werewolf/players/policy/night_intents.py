"""From a wolf's pick to the night talk that `werewolf.talk` puts into words."""

from dataclasses import replace
from typing import NamedTuple

from werewolf.players.policy.pack_night import iterate_plans, merge_plans
from werewolf.players.policy.wolves import WolfPolicy
from werewolf.talk import Ground, NightPlan, Objection


class NightIntent(NamedTuple):
    plan: NightPlan  # Only the points to mention.
    agreeing_with: int
    objection: Objection | None


def build_night_intent(policy: WolfPolicy) -> NightIntent:
    """Besides the victim, mention this wolf's own new story, or confirm what a packmate has just proposed."""
    private, state = policy.private, policy.state
    target, agreeing_with, objection = policy.pack_decision
    agreed, news, author = NightPlan(), NightPlan(), 0
    for seat, proposal in iterate_plans(private, private.night):
        if (merged := merge_plans(agreed, proposal)) != agreed:
            agreed, news, author = merged, merge_plans(NightPlan(), proposal), seat
        elif seat == policy.seat or merge_plans(NightPlan(), proposal) != NightPlan():
            author = 0  # This wolf has replied, or another has confirmed it.
    if private.night == 1 and agreed.claimant is None:
        plan = policy.get_story()
        if plan.story_target == target and not agreed.story_target:
            plan = replace(plan, story_target=None)
    elif author in (0, policy.seat):
        plan = NightPlan()
    elif private.night > 1 and news.claimant == policy.seat and state.claimed_roles.get(policy.seat) != "seer":
        plan, objection = NightPlan(), objection or Objection(author, Ground.RISKY_STORY)
    else:
        plan, agreeing_with = news, agreeing_with or author
        if private.night > 1 and plan.claimant != author:
            plan = replace(plan, claimant=None)
    plan = replace(plan, target=target, target_role=_guess_role(policy, target))
    return NightIntent(plan, 0 if objection else agreeing_with, objection)


def _guess_role(policy: WolfPolicy, target: int) -> str | None:
    if not target or policy.private.night == 1:
        return None
    belief = policy.belief.get_belief()
    probabilities = {role: belief.estimate_role(role)[target] for role in policy.state.board.god_roles}
    probabilities["villager"] = 1 - belief.wolf[target] - belief.god[target]
    role = max(probabilities, key=probabilities.__getitem__)
    return role if probabilities[role] > 0.5 else None
