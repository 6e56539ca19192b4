"""Reads a speech's questions, answers and cited facts. Each function sees the state before the speech."""

from collections.abc import Iterator, Mapping

from werewolf.players.features.conversation import Development, OpenQuestion
from werewolf.players.features.extraction import Observation
from werewolf.players.features.public_state import PublicState, SpeechClaims
from werewolf.rules import Claim, Question
from werewolf.rules.events import SpeechEvent
from werewolf.talk import Reason, Why, read_questions
from werewolf.talk.annotations import infer_answers
from werewolf.talk.parsing.references import Citation, asks_about_past_ballot, read_citations

type Names = Mapping[str, str] | None


def record_answers(
    state: PublicState, event: SpeechEvent, claim_list: list[Claim], claims: SpeechClaims, names: Names
) -> Iterator[Observation]:
    """Close the questions to the speaker. Only a seat's first dodge is evidence, and a later answer cancels it."""
    seat, conversation = event["seat"], state.conversation
    open_questions = conversation.open_questions.pop(seat)
    pairs = [(each.asker, each.question) for each in open_questions]
    answers = [
        *event.get("answers", ()),
        *infer_answers(event.get("text") or "", seat, claim_list, pairs, state.board, names),
    ]
    dodged = [
        asker
        for asker, question in pairs
        if {"seat": asker, "topic": question["topic"]} not in answers and _is_answer_owed(state, seat, question, claims)
    ]
    if dodged and seat not in conversation.dodges:
        conversation.dodges[seat] = dodged[0]
        yield "dodges_question", seat, 0, 1
    elif not dodged and any(answer["seat"] == conversation.dodges.get(seat) for answer in answers):
        del conversation.dodges[seat]
        yield "dodges_question", seat, 0, -1


def _is_answer_owed(state: PublicState, seat: int, question: Question, claims: SpeechClaims) -> bool:
    """A seat must account for its own claims and ballots, but may have no opinion: being quiet is no dodge."""
    match question["topic"]:
        case "role":
            return seat not in state.claimed_roles or seat in state.inconsistent_seats
        case "check":
            return state.claimed_roles.get(seat) == "seer"
        case "vote":
            return seat in state.conversation.broken_calls
        case "reason":
            return bool(state.get_stance(seat, question["about"]))
    return bool(claims.suspects or claims.trusts)


def record_questions(state: PublicState, event: SpeechEvent, names: Names) -> None:
    seat, text, board = event["seat"], event.get("text") or "", state.board
    questions = event.get("questions")
    for question in read_questions(text, seat, board=board, names=names) if questions is None else questions:
        if (target := question["target"]) != seat:
            is_past = question["topic"] == "vote" and asks_about_past_ballot(
                text, seat, target, board=board, names=names
            )
            state.conversation.add_question(OpenQuestion(seat, question, is_past))


def record_citations(
    state: PublicState, event: SpeechEvent, claims: SpeechClaims, names: Names
) -> Iterator[Observation]:
    """A true fact is evidence the first time that it is cited. A false one is kept, so that it can be corrected."""
    speaker, conversation = event["seat"], state.conversation
    if not (state.polls or conversation.dodges or state.inconsistent_seats or state.upgraded_claimants):
        return  # There is no fact to cite yet, so the text is not parsed.
    for citation in read_citations(event.get("text") or "", speaker, board=state.board, names=names):
        seat, is_ballot = citation.seat, citation.kind == "ballot"
        is_accused = seat == claims.vote or seat in claims.suspects
        if seat not in state.alive or seat in claims.trusts or (is_ballot and not is_accused):
            continue
        if reason := _verify_citation(state, citation):
            cited = (each.reason for each in conversation.developments if each.cited_by)
            if not any((each.why, each.seat) == (reason.why, seat) for each in cited):
                conversation.add_development(reason, speaker)
                yield ("ballot_is_cited", seat, citation.target, 1) if is_ballot else ("lapse_is_cited", seat, 0, 1)
        elif is_ballot and state.polls and not state.has_voted_for(seat, citation.target, "sheriff"):
            correction = Reason(Why.DID_NOT_VOTE, seat, citation.target)
            conversation.false_citations.append(Development(conversation.speech_count, correction, speaker))


def _verify_citation(state: PublicState, citation: Citation) -> Reason | None:
    seat, conversation = citation.seat, state.conversation
    if citation.kind == "ballot":
        return Reason(Why.VOTED_AGAINST, seat, citation.target) if state.has_voted_for(seat, citation.target) else None
    if citation.kind == "dodge":
        return Reason(Why.DODGED_QUESTION, seat, conversation.dodges[seat]) if seat in conversation.dodges else None
    if seat in state.inconsistent_seats or seat in state.upgraded_claimants:
        return Reason(Why.CHANGED_STORY, seat)
    if broken_call := conversation.broken_calls.get(seat):
        return Reason(Why.BROKE_WORD, seat, broken_call.announced)
    elected = state.sheriff_ballots.get(seat, 0)
    return Reason(Why.TURNED_ON_SHERIFF, seat, elected) if state.get_stance(seat, elected) == "suspect" else None
