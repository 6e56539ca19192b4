"""The village's chance to win after a speech: its claims move the table's suspicion, which decides the next exile."""

from collections.abc import Sequence

from werewolf.players.coaching.moves import MoveValues
from werewolf.players.coaching.position import POWER_LOG_ODDS, shift_probability
from werewolf.players.features.extraction import extract_claims
from werewolf.players.features.private_state import PrivateState
from werewolf.players.features.public_state import SpeechClaims
from werewolf.players.policy.base import Policy
from werewolf.rules import Claim

SUSPICION_EXPONENT = 3  # The table exiles a seat in proportion to its suspicion to this power.
VOTE_CALL_WEIGHT = 0.4  # Relative to the speaker's ballot.
WITHHELD_CHECK_SHARE = 0.3  # The share of its power that a living seer risks by not reporting a check.
EXPOSURE_RATE = 0.25  # How much likelier a god is to be the next victim once it has claimed its role.


def list_false_checks(private: PrivateState, claims: SpeechClaims) -> list[int]:
    """Return the seats on which the real seer newly reports a result that it did not get."""
    reported = private.public.checks[private.seat]
    return [
        target
        for target, is_wolf in claims.checks.items()
        if private.role == "seer" and is_wolf not in (private.checks.get(target), reported.get(target))
    ]


def list_withheld_checks(private: PrivateState, claims: SpeechClaims) -> list[int]:
    reported = private.public.checks[private.seat].keys() | claims.checks.keys()
    return [target for target in private.checks if target not in reported and target in private.public.alive]


def is_revealing_power(private: PrivateState, claims: SpeechClaims) -> bool:
    """Whether a living god other than the seer names its role for the first time."""
    state, seat = private.public, private.seat
    is_first_claim = state.infer_claimed_role(seat, claims) == private.role != state.claimed_roles.get(seat)
    return is_first_claim and private.role in state.board.god_roles and private.role != "seer" and seat in state.alive


def value_speech(policy: Policy, values: MoveValues, claim_list: Sequence[Claim]) -> float:
    state, seat, private, position = policy.state, policy.seat, policy.private, values.position
    claims = SpeechClaims(state.board, seat, claim_list)
    value = _value_next_exile(policy, values, claims)
    lost_power_share = 0.0
    if list_false_checks(private, claims):
        # The village can no longer rely on the seer, whatever the lie achieves today.
        truthful = SpeechClaims(state.board, seat, claim_list)
        truthful.checks = dict(private.checks)
        value, lost_power_share = min(value, _value_next_exile(policy, values, truthful)), 1
    elif list_withheld_checks(private, claims):
        lost_power_share = WITHHELD_CHECK_SHARE if seat in state.alive else 1
    value = shift_probability(min(max(value, 0), 1), -lost_power_share * POWER_LOG_ODDS["seer"])
    if is_revealing_power(private, claims):
        loss = position.get_outlook("day").without_villager - position.get_value_without(seat, "day")
        value -= EXPOSURE_RATE * max(loss, 0)
    if claims.vote and seat in state.alive:
        value += VOTE_CALL_WEIGHT * (values.value_ballot(claims.vote) - values.undecided_exile_value)
    return value


def _value_next_exile(policy: Policy, values: MoveValues, claims: SpeechClaims) -> float:
    public, state = policy.belief.public, policy.state
    observations = tuple(extract_claims(state, policy.seat, claims))
    if observations not in values.exile_values:
        posterior = public.infer_adjusted_posterior(public.build_potential(observations))
        suspicion = public.space.membership.dot(posterior.pack_probabilities).tolist()
        weights = {seat: suspicion[seat] ** SUSPICION_EXPONENT for seat in state.tied or state.list_voters()}
        values.exile_values[observations] = values.position.get_mean_value(weights, "night")
    return values.exile_values[observations]
