"""Decoding, validation and construction of wire messages."""

import re
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from bidding.rules.options import OPTION_RANGES, SIZE_OPTIONS
from bidding.rules.payloads import CommitMessage, Message, PongFrame, RevealMessage
from league.errors import ServiceError
from league.json_codec import decode_json
from league.messages import gettext_lazy as _

# A predicate on a field's value, and a description of the valid values for error messages.
type FieldRule = tuple[Callable[[Any], Any], str]

MAX_FRAME_BYTES = 4096


def _make_range_rule(allowed: range) -> FieldRule:
    description = _("an integer from %(min)d to %(max)d") % {"min": allowed[0], "max": allowed[-1]}
    return lambda value: type(value) is int and value in allowed, description


def _make_hex_rule(quantifier: str, description: str) -> FieldRule:
    fullmatch = re.compile(f"[0-9a-f]{{{quantifier}}}").fullmatch
    return lambda value: type(value) is str and fullmatch(value), description


def _make_choice_rule(*choices: str) -> FieldRule:
    return choices.__contains__, _("one of %(choices)s") % {"choices": ", ".join(choices)}


_INTEGER_RULE: FieldRule = (lambda value: type(value) is int, _("an integer"))
_POINT_FIELDS = ("host_bid", "guest_bid", "host_score", "guest_score", "host_remaining", "guest_remaining")

FIELD_RULES: dict[str, dict[str, FieldRule]] = {
    "join": {name: _make_range_rule(OPTION_RANGES[name]) for name in SIZE_OPTIONS},
    "ready": dict.fromkeys(SIZE_OPTIONS, _INTEGER_RULE),
    "commit": {"round": _INTEGER_RULE, "hash": _make_hex_rule("64", _("64 lowercase hex digits"))},
    "reveal": {
        "round": _INTEGER_RULE,
        "bid": _make_range_rule(range(1001)),
        "nonce": _make_hex_rule("16,64", _("16 to 64 lowercase hex digits")),
    },
    "round_result": {
        **dict.fromkeys(("round", *_POINT_FIELDS), _INTEGER_RULE),
        "round_winner": _make_choice_rule("host", "guest", "draw"),
        "game_over": (lambda value: type(value) is bool, _("true or false")),
        "game_winner": _make_choice_rule("host", "guest", "draw", "none"),
    },
    "error": {
        "round": _INTEGER_RULE,
        "reason": _make_choice_rule("timeout", "invalid_choice", "aborted", "commit_mismatch"),
    },
    "end": {},
}
OPTIONAL_FIELDS = {("join", "total_points"), ("join", "total_rounds"), ("error", "round")}


class MalformedMessage(ServiceError):
    def __init__(self, detail: str) -> None:
        super().__init__("malformed", detail)


def validate_message(message: Any) -> Message:
    """Return `message` unchanged. Raise `MalformedMessage` if a field is missing, unknown or invalid."""
    action = message.get("action") if type(message) is dict else None
    if type(action) is not str or action not in FIELD_RULES:
        detail = _("A message must be a JSON object whose action is one of %(actions)s.")
        raise MalformedMessage(detail % {"actions": ", ".join(FIELD_RULES)})
    known_field_count = 1
    for name, (is_valid, description) in FIELD_RULES[action].items():
        if name in message:
            known_field_count += 1
            if not is_valid(message[name]):
                detail = _("In %(action)s, %(name)s must be %(description)s.")
                raise MalformedMessage(detail % {"action": action, "name": name, "description": description})
        elif (action, name) not in OPTIONAL_FIELDS:
            raise MalformedMessage(_("%(action)s requires the field %(name)s.") % {"action": action, "name": name})
    if known_field_count != len(message):
        detail = _("%(action)s allows only these fields: %(fields)s.")
        raise MalformedMessage(detail % {"action": action, "fields": ", ".join(("action", *FIELD_RULES[action]))})
    return message


def decode_frame(frame: bytes | str) -> Any:
    if len(frame) > MAX_FRAME_BYTES:
        raise MalformedMessage(f"The frame has {len(frame)} bytes; the limit is {MAX_FRAME_BYTES}.")
    try:
        return decode_json(frame)
    except ValueError as error:
        raise MalformedMessage(f"A frame must be JSON: {error}.") from None


def build_heartbeat_replies(message: Any) -> list[PongFrame] | None:
    """Return the replies to a ping or pong, or None if `message` is neither. The referee never sees heartbeats."""
    if type(message) is not dict or message.get("_sys") not in ("ping", "pong"):
        return None
    probe_id = message.get("probe_id")
    if message["_sys"] == "ping" and isinstance(probe_id, str | int | float):
        return [{"_sys": "pong", "probe_id": probe_id}]
    return []


def hash_bid(bid: int, nonce: str) -> str:
    return sha256(f"{bid}:{nonce}".encode()).hexdigest()


def seal_bid(round_index: int, bid: int, nonce: str) -> tuple[CommitMessage, RevealMessage]:
    """Return the `commit` message for `bid`, and the matching `reveal` message."""
    return (
        {"action": "commit", "round": round_index, "hash": hash_bid(bid, nonce)},
        {"action": "reveal", "round": round_index, "bid": bid, "nonce": nonce},
    )
