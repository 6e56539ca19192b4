"""What a speech says about earlier ones: replies, reversals, and responses to cited facts."""

from collections.abc import Iterator

from werewolf.players.features.conversation import Development
from werewolf.players.features.public_state import PublicState, SpeechClaims
from werewolf.players.policy.reasons import MIN_WOLF_PROBABILITY, iterate_reasons_against
from werewolf.talk import Acknowledgement, Reason, Reply, Reversal, Why

POST_ELECTION_REASONS = frozenset(
    {Why.SELF_DESTRUCTED, Why.CHANGED_STORY, Why.SHOT_GOOD, Why.BROKE_WORD, Why.DODGED_QUESTION, Why.VOTED_AGAINST}
)


def iterate_replies(state: PublicState, seat: int) -> Iterator[Reply]:
    last_poll = next((poll for poll in reversed(state.polls) if poll.votes.get(seat)), None)
    for asker, question, is_about_past_ballot in state.conversation.open_questions.get(seat, ()):
        if is_about_past_ballot and last_poll:
            yield Reply(asker, "vote", last_poll.votes[seat], is_about_election=last_poll.name == "sheriff")
        elif question["topic"] == "reason":
            about = question["about"]
            has_record = state.get_stance(seat, about) or about in state.checks[seat]
            has_record = has_record or any(poll.votes.get(seat) == about for poll in state.polls)
            yield Reply(asker, "reason", about, denies_premise=not has_record)
        else:
            yield Reply(asker, question["topic"], question.get("about", 0))


def iterate_reversals(state: PublicState, seat: int, claims: SpeechClaims, wolf: list[float]) -> Iterator[Reversal]:
    """Yield each change of mind that the seat has not yet had a chance to explain."""
    conversation = state.conversation
    broken_call = conversation.broken_calls.get(seat)
    if broken_call and conversation.is_silent_since(seat, broken_call.speech_index):
        cause = find_cause(broken_call.developments, broken_call.announced, broken_call.cast)
        yield Reversal("vote", broken_call.announced, cause.reason if cause else None, cause.cited_by if cause else 0)
    if (elected := state.sheriff_ballots.get(seat, 0)) and seat not in state.sheriff_defectors:
        is_accused = elected == claims.vote or elected in claims.suspects or claims.checks.get(elected)
        if is_accused or state.has_voted_for(seat, elected):
            yield Reversal("sheriff", elected, _find_defection_cause(state, seat, claims, wolf))


def _find_defection_cause(state: PublicState, seat: int, claims: SpeechClaims, wolf: list[float]) -> Reason:
    """Return a reason against the seat's sheriff pick that it could not have known when it voted."""
    elected = state.sheriff_ballots[seat]
    if claims.checks.get(elected):
        return Reason(Why.CHECKED_WOLF, elected, seat)
    if state.has_claimed_god(elected) and state.claimed_roles[elected] == claims.role:
        return Reason(Why.RIVAL_CLAIM, elected, seat)
    news = {development.reason for development in state.conversation.list_developments_since_election()}
    for reason in iterate_reasons_against(state, wolf, elected, seat):
        sources = {
            Why.FALSE_CHECK: Reason(Why.CHECKED_WOLF, reason.other, elected),
            Why.CLEARED_SUSPECT: Reason(Why.CHECKED_GOOD, reason.other, elected),
        }
        if reason.why in POST_ELECTION_REASONS or sources.get(reason.why, reason) in news:
            return reason
    has_survived = state.day > 1 and elected in state.alive and state.claimed_roles.get(elected) == "seer"
    if has_survived:
        return Reason(Why.STILL_ALIVE, elected)
    return Reason(Why.LATER_EVENTS if state.day > 1 else Why.ELECTION_BALLOTS, elected)


def find_cause(developments: list[Development], announced: int, cast: int) -> Development | None:
    """Return the development that bears most directly on a change of vote from `announced` to `cast`."""

    def get_relevance(development: Development) -> int:
        reason = development.reason
        if reason.why in (Why.NEW_CLAIM, Why.NEW_REPORT):
            return 3 if reason.seat in (announced, cast) else int(reason.why == Why.NEW_REPORT)
        return 2 * (reason.seat == (announced if reason.why.is_favourable else cast))

    cause = max(developments, key=get_relevance, default=None)
    return cause if cause and get_relevance(cause) else None


def find_acknowledgement(
    state: PublicState, seat: int, claims: SpeechClaims, wolf: list[float]
) -> Acknowledgement | None:
    """Return the response to the latest fact that was cited since the seat's last speech.

    Only the first seat that a fact persuades says so, so that the table does not repeat itself.
    """
    conversation = state.conversation
    for index, reason, citer in reversed(conversation.false_citations):
        is_next_speaker = conversation.speech_count == index + 1
        if conversation.is_silent_since(seat, index) and (is_next_speaker or reason.seat == seat):
            return Acknowledgement(citer, reason, "refuted")
    for index, reason, citer in reversed(conversation.list_developments(seat)):
        if not citer or reason.seat not in state.alive or reason.seat == seat or reason.seat in claims.trusts:
            continue
        if citer == claims.vote or citer in claims.suspects or state.get_stance(seat, reason.seat) == "suspect":
            continue
        if reason.why == Why.VOTED_AGAINST and (
            reason.other == seat or wolf[reason.other] > MIN_WOLF_PROBABILITY or state.has_voted_for(seat, reason.other)
        ):
            continue
        later_speakers = [other for other, last in conversation.last_speech_indices.items() if last > index]
        if reason.seat == claims.vote or reason.seat in claims.suspects:
            if not any(state.get_stance(other, reason.seat) == "suspect" for other in later_speakers):
                return Acknowledgement(citer, reason, "persuaded")
        elif not later_speakers:
            return Acknowledgement(citer, reason, "noted")
    return None
