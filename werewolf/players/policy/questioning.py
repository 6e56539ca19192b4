"""The question that a speech asks. The choice depends only on the public state and the speech's own claims."""

from collections.abc import Iterator
from random import Random

from werewolf.players.features.public_state import PublicState, SpeechClaims
from werewolf.rules import Question

# The probability of asking each candidate question.
CHALLENGE_RATE = 0.6
QUIET_SEAT_RATE = 0.3
ROUTINE_RATE = 0.14


def choose_question(state: PublicState, seat: int, claims: SpeechClaims, rng: Random) -> Question | None:
    """Return a question to a seat that speaks later today and has none open, or None."""
    if seat not in state.alive or state.tied:
        return None
    targets = [
        other
        for other in state.alive
        if other != seat and other not in state.spoken and other not in state.conversation.open_questions
    ]
    rng.shuffle(targets)
    candidates = _iterate_candidates(state, seat, claims, targets, rng)
    return next((question for question, rate in candidates if rng.random() < rate), None)


def get_queried_ballot(state: PublicState, target: int) -> int:
    """Return the seat that `target` voted for against its word, if it has not spoken since; otherwise 0."""
    broken_call = state.conversation.broken_calls.get(target)
    is_unexplained = broken_call and state.conversation.is_silent_since(target, broken_call.speech_index)
    return broken_call.cast if broken_call and is_unexplained else 0


def _iterate_candidates(
    state: PublicState, seat: int, claims: SpeechClaims, targets: list[int], rng: Random
) -> Iterator[tuple[Question, float]]:
    # A seat that is called a wolf by a check or a counterclaim would not be believed, so it is asked for no opinion.
    unopposed = [
        target
        for target in targets
        if not (state.are_opposed(seat, target) or claims.checks.get(target))
        and not (state.has_claimed_god(target) and state.claimed_roles[target] == claims.role)
    ]
    for target in unopposed:
        elected = state.sheriff_ballots.get(target, 0)
        if get_queried_ballot(state, target):
            yield {"target": target, "topic": "vote"}, CHALLENGE_RATE
        elif target in state.inconsistent_seats or (
            target == claims.vote and state.list_accusing_seers(target) and target not in state.claimed_roles
        ):
            yield {"target": target, "topic": "role"}, CHALLENGE_RATE
        elif state.get_stance(target, seat) == "suspect":
            yield {"target": target, "topic": "reason", "about": seat}, QUIET_SEAT_RATE
        elif elected in state.alive and state.get_stance(target, elected) == "suspect":
            yield {"target": target, "topic": "reason", "about": elected}, QUIET_SEAT_RATE

    seers = [seer for seer in state.list_claimants("seer") if seer in state.alive and seer != seat]
    subjects = [*claims.suspects, *seers]
    can_ask_vote = state.spoken and not state.is_campaigning
    for index, target in enumerate(unopposed):
        if state.claimed_roles.get(target) == "seer":
            if len(state.checks[target]) < state.day:
                yield {"target": target, "topic": "check"}, ROUTINE_RATE
            continue
        rate = QUIET_SEAT_RATE if state.is_uncommitted(target) else ROUTINE_RATE * (index < 2)
        unrated = [
            subject
            for subject in subjects
            if subject != target and not (state.get_stance(target, subject) or state.are_opposed(target, subject))
        ]
        if unrated and rng.random() < 0.7:
            yield {"target": target, "topic": "opinion", "about": rng.choice(unrated)}, rate
        elif can_ask_vote and target in state.list_voters() and not state.list_accusing_seers(target):
            yield {"target": target, "topic": "vote"}, rate
