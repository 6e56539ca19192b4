"""Lookahead for a ballot: how each choice changes the likely exile, and with it the chance to win."""

import math

from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import estimate_outlook

CALL_RELIABILITY = 0.85  # The probability that a seat casts the vote that it announced.
PACKMATE_FOLLOW_PROBABILITY = 0.6  # For a packmate that has announced no vote.
SUSPICION_EXPONENT = 5  # Undecided voters are spread over the targets in proportion to suspicion to this power.
BASE_TALLY_NOISE = 0.5
TALLY_NOISE_PER_UNDECIDED_VOTE = 0.1


def estimate_vote_gains(policy: Policy, targets: list[int]) -> dict[int, float]:
    """Return, for each of `targets`, how much voting for it raises this seat's chance to win."""
    state, pack, belief = policy.state, policy.private.pack, policy.belief.get_belief()
    suspicion = policy.belief.public.get_wolf_probabilities()
    is_candidate = not state.tied or policy.seat in state.tied
    tally = dict.fromkeys([*targets, policy.seat] if is_candidate else targets, 0.0)
    own_weight, undecided_weight = state.get_vote_weight(policy.seat), 0.0
    for voter in state.list_voters():
        if voter == policy.seat:
            continue
        weight, choice = state.get_vote_weight(voter), state.vote_calls.get(voter)
        if choice not in tally and voter not in pack:
            choice = _predict_vote(policy, voter, tally)
        if choice in tally:
            tally[choice] += weight * CALL_RELIABILITY
            undecided_weight += 0 if voter in pack else weight * (1 - CALL_RELIABILITY)
        elif voter in pack:
            own_weight += weight * PACKMATE_FOLLOW_PROBABILITY
        else:
            undecided_weight += weight
    shares = {seat: suspicion[seat] ** SUSPICION_EXPONENT + 1e-9 for seat in tally}
    votes_per_share = undecided_weight / sum(shares.values())
    noise = BASE_TALLY_NOISE + TALLY_NOISE_PER_UNDECIDED_VOTE * undecided_weight
    exile_odds = {seat: math.exp((votes + votes_per_share * shares[seat]) / noise) for seat, votes in tally.items()}

    outlook = estimate_outlook(state, belief, "night")
    values = {seat: outlook.get_expected_value(belief, seat) for seat in tally}
    total_odds, own_effect = sum(exile_odds.values()), math.exp(own_weight / noise) - 1
    baseline = sum([odds * values[seat] for seat, odds in exile_odds.items()]) / total_odds
    added_odds = {seat: exile_odds[seat] * own_effect for seat in targets}
    sign = -1 if policy.private.role in state.board.wolf_roles else 1
    return {seat: sign * (values[seat] - baseline) * odds / (total_odds + odds) for seat, odds in added_odds.items()}


def _predict_vote(policy: Policy, voter: int, tally: dict[int, float]) -> int | None:
    """Return the seat that the voter's own claims, or those of the seer that it backs, oblige it to vote for."""
    state = policy.state
    backed = next((seat for seat in reversed(state.trusted[voter]) if state.claimed_roles.get(seat) == "seer"), voter)
    if not state.has_claimed_god(backed) and not state.list_accusing_seers(backed):
        return None
    return next((seat for seat in tally if seat not in (voter, backed) and state.are_opposed(backed, seat)), None)
