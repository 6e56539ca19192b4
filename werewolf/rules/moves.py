"""Validation of moves. Every error depends only on the move, the board and the caller's own offer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from league.errors import ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.board import MAX_SEATS, Board
from werewolf.rules.boards import DEFAULT_BOARD
from werewolf.rules.claims import parse_answers, parse_claims, parse_questions
from werewolf.rules.payloads import Actions, Move, Offer
from werewolf.rules.roles import list_roles

MAX_TEXT = 2000
DIRECTIONS = ("left", "right")
MOVE_FIELDS = frozenset({"turn", "action", "target", "text", "claims", "questions", "answers"})
# The fields that each action defines. Roles declare theirs in `Role.action_fields`.
ACTION_FIELDS: frozendict[str, tuple[str, ...]] = frozendict(
    kill=("target", "text"),
    hunter=("target",),
    sheriff_run=(),
    sheriff_not=(),
    sheriff_stay=(),
    sheriff_quit=(),
    sheriff_vote=("target",),
    direction=("text",),
    speech=("text", "claims", "questions", "answers"),
    vote=("target",),
    pass_sheriff=("target",),
)
_ANNOTATION_PARSERS = {"claims": parse_claims, "questions": parse_questions, "answers": parse_answers}
_UNSTORABLE_CHARACTERS = re.compile("[\0\ud800-\udfff]")


@dataclass(slots=True)
class Reply:
    """A validated move. It is never modified, so clones of a game share it."""

    action: str | None  # None for a timeout.
    target: int
    text: str
    annotations: dict[str, Any] | None  # Those of `claims`, `questions` and `answers` that were given.


TIMEOUT = Reply(None, 0, "", None)
# Preallocated for `match_plain_move`, by action and target. Actions that are registered later take the slow path.
_PLAIN_REPLIES = {
    action: tuple(Reply(action, target, "", None) for target in range(MAX_SEATS + 1))
    for fields_by_action in (ACTION_FIELDS, *(role.action_fields for role in list_roles()))
    for action in fields_by_action
}
_DIRECTION_REPLIES = {direction: Reply("direction", 0, direction, None) for direction in DIRECTIONS}


def read_action(move: Any) -> str:
    """Return the `action` of `move`, after checking that it is a dict with no unknown field."""
    if not isinstance(move, dict):
        raise ServiceError("bad_move", _("A move must be an object with an `action`."))
    if not MOVE_FIELDS.issuperset(move):
        unknown_field = next(name for name in move if name not in MOVE_FIELDS)
        detail = _("Unknown field %(name).40r. A move may have: %(fields)s.")
        raise ServiceError("bad_move", detail % {"name": unknown_field, "fields": ", ".join(sorted(MOVE_FIELDS))})
    action = move.get("action")
    if not isinstance(action, str):
        raise ServiceError("bad_move", _("A move's `action` must be a string."))
    return action


def parse_reply(move: dict[str, Any], action: str, offer: Offer, board: Board, implied_target: int = 0) -> Reply:
    """Validate every field of `move`, or raise `ServiceError`. A null field counts as absent.

    If `offer` has no targets, `target` may only be `implied_target`.
    """
    target = move.get("target")
    if offer:
        if type(target) is not int or target not in offer["targets"]:
            detail = _("The target must be one of these numbers: %(targets)s.")
            raise ServiceError("bad_target", detail % {"targets": offer["targets"]})
    elif target is not None and (type(target) is not int or target != implied_target):
        detail = (
            _("`%(action)s` can only target seat %(seat)d; got %(target).40r.")
            if implied_target
            else _("`%(action)s` takes no target; got %(target).40r.")
        )
        raise ServiceError("bad_target", detail % {"action": action, "seat": implied_target, "target": target})
    text = move.get("text")
    text = "" if text is None or text == "" else read_text(text)
    if action == "direction" and text not in DIRECTIONS:
        raise ServiceError("bad_direction", _('The text must be "left" or "right".'))
    if move.keys().isdisjoint(_ANNOTATION_PARSERS):
        return Reply(action, target or 0, text, None)
    annotations = {
        name: parse(move[name], board) for name, parse in _ANNOTATION_PARSERS.items() if move.get(name) is not None
    }
    return Reply(action, target or 0, text, annotations)


def match_plain_move(move: Any, actions: Actions) -> Reply | None:
    """The fast path of self-play: return the reply for a legal move with no free text, otherwise None."""
    if type(move) is not dict:
        return None
    try:
        action = move["action"]
        if offer := actions[action]:
            target = move["target"]
            if len(move) == 2 and type(target) is int and target in offer["targets"]:
                return _PLAIN_REPLIES[action][target]
        elif action == "direction":
            return _DIRECTION_REPLIES[move["text"]] if len(move) == 2 else None
        elif len(move) == 1 or (len(move) == 2 and move["text"] == ""):
            return _PLAIN_REPLIES[action][0]
    except KeyError, TypeError:
        pass
    return None


def read_text(text: object) -> str:
    if not isinstance(text, str):
        raise ServiceError("bad_text", _("`text` must be a string."))
    if len(text) > MAX_TEXT:
        detail = _("`text` has %(length)s characters; the limit is %(limit)s.")
        raise ServiceError("text_too_long", detail % {"length": f"{len(text):,}", "limit": f"{MAX_TEXT:,}"})
    if not text.isprintable() and _UNSTORABLE_CHARACTERS.search(text):
        raise ServiceError("bad_text", _("The text holds a NUL or half of a surrogate pair."))
    return text


def reduce_move(move: Mapping[str, Any], board: Board = DEFAULT_BOARD) -> Move:
    """Return `action` and the non-null fields that the action defines on `board`; `turn` is dropped.

    For a move that the rules accepted, in this release or in 0.1.0, the result is legal and has the same outcome.
    """
    action = move["action"]
    names = [*ACTION_FIELDS.get(action, ())]
    for role in board.roles.values():
        names += role.action_fields.get(action, ())
    return cast(Move, {"action": action, **{name: move[name] for name in names if move.get(name) is not None}})
