"""Fills in the claims, questions and answers that a speech move leaves out."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from werewolf.rules import MAX_CLAIMS, MAX_TEXT, Answer, Claim, Event, Move, Question
from werewolf.talk import read_claims, read_questions
from werewolf.talk.intent import BoardLike
from werewolf.talk.parsing.references import addresses_question

# The kinds of claim that answer a question on each topic.
_ANSWERING_CLAIM_KINDS = {
    "role": ("role",),
    "vote": ("vote",),
    "check": ("check",),
    "opinion": ("suspect", "trust", "vote", "check"),
    "reason": ("suspect", "trust", "vote", "check"),
}


def annotate_speech(
    move: Move, seat: int, board: BoardLike, names: Mapping[Any, str] | None, events: Sequence[Event]
) -> Move:
    """Return the speech `move` with `claims`, `questions` and `answers`. `events` are those that `seat` has seen.

    `move` need not be valid: fields that are present stay unchanged, for the rules to validate.
    """
    text = move.get("text") or ""
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        return move
    annotated: dict[str, Any] = dict(move)
    if move.get("claims") is None:
        annotated["claims"] = read_claims(text, seat, board=board, names=names)[:MAX_CLAIMS]
    if move.get("questions") is None:
        annotated["questions"] = read_questions(text, seat, board=board, names=names)[:MAX_CLAIMS]
    if move.get("answers") is None:
        questions = list_open_questions(events, seat)
        annotated["answers"] = infer_answers(text, seat, annotated["claims"], questions, board, names)[:MAX_CLAIMS]
    return cast(Move, annotated)


def needs_parsing(move: Move, seat: int, events: Sequence[Event]) -> bool:
    """Whether `annotate_speech` may parse the text of `move`."""
    return move.get("claims") is None or move.get("questions") is None or bool(list_open_questions(events, seat))


def list_open_questions(events: Sequence[Event], seat: int) -> list[tuple[int, Question]]:
    """Return the asker and the question for each question put to `seat` since its last speech."""
    questions: list[tuple[int, Question]] = []
    for event in reversed(events):
        if event["kind"] != "speech":
            continue
        if event["seat"] == seat:
            break
        questions[:0] = [(event["seat"], item) for item in event.get("questions", ()) if item["target"] == seat]
    return questions


def infer_answers(
    text: str,
    seat: int,
    claims: object,
    questions: Sequence[tuple[int, Question]],
    board: BoardLike,
    names: Mapping[Any, str] | None,
) -> list[Answer]:
    """Return the answers that a speech gives to `questions`, by a claim or in words. A refusal is an answer."""
    candidates = [claim for claim in claims if isinstance(claim, dict)] if isinstance(claims, list) else []
    answers: list[Answer] = []
    for asker, question in questions:
        answer: Answer = {"seat": asker, "topic": question["topic"]}
        if answer not in answers and (
            any(_is_answer(cast(Claim, claim), question) for claim in candidates)
            or addresses_question(text, seat, asker, question, board=board, names=names)
        ):
            answers.append(answer)
    return answers


def _is_answer(claim: Claim, question: Question) -> bool:
    is_on_subject = "about" not in question or claim.get("target") == question["about"]
    return is_on_subject and claim.get("kind") in _ANSWERING_CLAIM_KINDS[question["topic"]]
