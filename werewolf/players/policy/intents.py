"""From a decided move to the intent that `werewolf.talk` puts into words."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from werewolf.players.features.public_state import SpeechClaims
from werewolf.players.policy.base import Policy
from werewolf.players.policy.explanations import find_acknowledgement, iterate_replies, iterate_reversals
from werewolf.players.policy.questioning import choose_question, get_queried_ballot
from werewolf.players.policy.reasons import (
    iterate_defences,
    iterate_reasons_against,
    iterate_reasons_for,
    select_reasons,
)
from werewolf.rules import Move
from werewolf.rules.events import SpeechEvent
from werewolf.talk import Accusation, Intent, Occasion, Reason, Why, read_badge_plan
from werewolf.talk.parsing.references import names_other_seat

MIN_SURE_PROBABILITY = 0.8
ACCUSATION_ORDER = ("check", "vote", "suspect")


def build_intent(policy: Policy, move: Move, speeches: Sequence[SpeechEvent], rng: Random) -> Intent:
    """`rng` chooses the question, so that asking does not change the policy's later draws."""
    state, seat = policy.state, policy.seat
    claims, wolf = SpeechClaims(state.board, seat, move["claims"]), policy.get_professed_belief().wolf
    accused = list(dict.fromkeys([claims.vote, *claims.suspects] if claims.vote else claims.suspects))
    accusations = _list_accusations(policy)
    reasons = _list_reasons(policy, claims, accused, speeches)
    if accusations:
        reasons += islice(iterate_defences(state, wolf, seat), 1)
    question = choose_question(state, seat, claims, rng)
    speakers = state.candidates if state.is_campaigning else state.tied or state.alive
    return Intent(
        claims=move["claims"],
        occasion=_get_occasion(policy),
        day=state.day,
        reasons=reasons,
        accusations=accusations,
        badge_plan=read_badge_plan(move["text"], board=state.board),
        badge_at_stake=state.is_badge_at_stake(seat),
        dawn=state.dawns.get(state.day),
        spoken_before=len(state.spoken),
        yet_to_speak=sum(other != seat and other not in state.spoken for other in speakers),
        seers=state.list_claimants("seer"),
        dead=[other for other in state.board.seats if other not in state.alive],
        sure=bool(accused) and min(wolf[other] for other in accused) > MIN_SURE_PROBABILITY,
        heard=speeches,
        questions=[question] if question else [],
        queried_ballot=get_queried_ballot(state, question["target"]) if question else 0,
        replies=list(iterate_replies(state, seat)),
        reversals=list(iterate_reversals(state, seat, claims, wolf)),
        acknowledgement=find_acknowledgement(state, seat, claims, wolf),
    )


def _list_reasons(
    policy: Policy, claims: SpeechClaims, accused: list[int], speeches: Sequence[SpeechEvent]
) -> list[Reason]:
    state, seat, wolf = policy.state, policy.seat, policy.get_professed_belief().wolf

    def is_accurate(reason: Reason) -> bool:
        """A speech that names a seat may have taken a side in words that the parser missed."""
        return reason.why != Why.QUIET or not any(
            names_other_seat(speech["text"], reason.seat, board=state.board, names=policy.private.evidence.names)
            for speech in speeches
            if speech["seat"] == reason.seat
        )

    is_new_god_claim = claims.role in state.board.god_roles and claims.role != state.claimed_roles.get(seat)
    reasons: list[Reason] = []
    for other in accused:
        if is_new_god_claim and state.claimed_roles.get(other) == claims.role:
            reasons.append(Reason(Why.RIVAL_CLAIM, other, seat))
        elif not claims.checks.get(other):
            candidates = filter(is_accurate, iterate_reasons_against(state, wolf, other, seat))
            reasons += select_reasons(candidates, 2 if other == claims.vote else 1)
    for other in claims.trusts:
        reasons += select_reasons(iterate_reasons_for(state, wolf, other), 1)
    return reasons


def _get_occasion(policy: Policy) -> Occasion:
    if policy.seat not in policy.state.alive:
        return Occasion.LAST_WORDS
    if policy.state.is_campaigning:
        return Occasion.CAMPAIGN
    return Occasion.TIE if policy.state.tied else Occasion.DAY


def _list_accusations(policy: Policy) -> list[Accusation]:
    """Return what has been said against the seat since it last spoke, in `ACCUSATION_ORDER`."""
    state, seat = policy.state, policy.seat
    accusations = []
    for other, claims in reversed(state.latest_claims.items()):
        if other == seat:
            break
        if claims.checks.get(seat):
            accusations.append(Accusation(other, "check"))
        elif other in state.alive and state.accused[other].get(seat) == state.day:
            accusations.append(Accusation(other, "vote" if claims.vote == seat else "suspect"))
    return sorted(accusations, key=lambda accusation: ACCUSATION_ORDER.index(accusation.kind))
