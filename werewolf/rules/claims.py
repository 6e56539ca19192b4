"""Validation of the claims, questions and answers of a speech. Each parser returns copies of its input."""

from collections.abc import Iterator
from typing import Any, get_args

from league.errors import ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.board import Board
from werewolf.rules.events import Answer, Claim, Question, Topic

MAX_CLAIMS = 30  # The same limit applies to questions and to answers.
TOPICS: tuple[Topic, ...] = get_args(Topic.__value__)
TOPICS_WITH_SUBJECT = ("opinion", "reason")
_CLAIM_FIELDS = {"role": {"kind", "role"}, "check": {"kind", "target", "wolf"}}
_TARGET_CLAIM_FIELDS = {"kind", "target"}


def parse_claims(claims: object, board: Board) -> list[Claim]:
    parsed = []
    for claim in _iterate_objects(claims, "claims"):
        _validate_choice(claim, "kind", board.claim_kinds, "claims")
        kind = claim["kind"]
        _validate_fields(claim, _CLAIM_FIELDS.get(kind, _TARGET_CLAIM_FIELDS), "claims")
        if kind == "role":
            _validate_choice(claim, "role", tuple(board.counts), "claims")
        else:
            _validate_seat(claim, "target", board, "claims")
        if kind == "check" and not isinstance(claim["wolf"], bool):
            raise ServiceError("bad_claims", _("In `claims`, `wolf` must be true or false."))
        parsed.append(claim)
    return parsed


def parse_questions(questions: object, board: Board) -> list[Question]:
    parsed = []
    for question in _iterate_objects(questions, "questions"):
        _validate_choice(question, "topic", TOPICS, "questions")
        seat_fields = ("target", "about") if question["topic"] in TOPICS_WITH_SUBJECT else ("target",)
        _validate_fields(question, {"topic", *seat_fields}, "questions")
        for name in seat_fields:
            _validate_seat(question, name, board, "questions")
        parsed.append(question)
    return parsed


def parse_answers(answers: object, board: Board) -> list[Answer]:
    parsed = []
    for answer in _iterate_objects(answers, "answers"):
        _validate_fields(answer, {"seat", "topic"}, "answers")
        _validate_choice(answer, "topic", TOPICS, "answers")
        _validate_seat(answer, "seat", board, "answers")
        parsed.append(answer)
    return parsed


def _iterate_objects(items: object, list_name: str) -> Iterator[Any]:
    if not isinstance(items, list):
        raise ServiceError(f"bad_{list_name}", _("`%(list)s` must be a list.") % {"list": list_name})
    if len(items) > MAX_CLAIMS:
        detail = _("`%(list)s` has %(count)s items; the limit is %(limit)d.")
        values = {"list": list_name, "count": f"{len(items):,}", "limit": MAX_CLAIMS}
        raise ServiceError(f"bad_{list_name}", detail % values)
    for item in items:
        if not isinstance(item, dict):
            detail = _("Each item of `%(list)s` must be an object.")
            raise ServiceError(f"bad_{list_name}", detail % {"list": list_name})
        yield dict(item)


def _validate_fields(item: dict[str, object], expected: set[str], list_name: str) -> None:
    if item.keys() != expected:
        detail = _("In `%(list)s`, the item %(item).80r must have exactly: %(fields)s.")
        values = {"list": list_name, "item": item, "fields": ", ".join(sorted(expected))}
        raise ServiceError(f"bad_{list_name}", detail % values)


def _validate_choice(item: dict[str, object], name: str, choices: tuple[str, ...], list_name: str) -> None:
    if item.get(name) not in choices:
        detail = _("In `%(list)s`, `%(name)s` is %(value).40r; it must be one of: %(choices)s.")
        values = {"list": list_name, "name": name, "value": item.get(name), "choices": ", ".join(choices)}
        raise ServiceError(f"bad_{list_name}", detail % values)


def _validate_seat(item: dict[str, object], name: str, board: Board, list_name: str) -> None:
    seat = item[name]
    if type(seat) is not int or seat not in board.seats:
        detail = _("In `%(list)s`, `%(name)s` is %(value).40r; it must be a seat from 1 to %(count)d.")
        values = {"list": list_name, "name": name, "value": seat, "count": len(board.seats)}
        raise ServiceError(f"bad_{list_name}", detail % values)
