"""JSON schemas of the tools' object parameters. Gemini rejects an object that does not list its `properties`.

They only describe: the rules validate the values, as they do for REST.
"""

from collections.abc import Iterable

from league.tables.payloads import JsonObject
from werewolf.rules import list_boards, list_roles
from werewolf.rules.board import MAX_SEATS
from werewolf.rules.claims import TOPICS
from werewolf.rules.options import OPTION_VALUES

_INTEGER, _STRING, _BOOLEAN = {"type": "integer"}, {"type": "string"}, {"type": "boolean"}


def _build_object(properties: JsonObject, required: Iterable[str] = ()) -> JsonObject:
    return {"type": "object", "properties": properties, **({"required": list(required)} if required else {})}


def _build_array(properties: JsonObject, *required: str) -> JsonObject:
    return {"type": "array", "items": _build_object(properties, required)}


def _build_enum(values: Iterable[object]) -> JsonObject:
    return {"type": "string", "enum": list(dict.fromkeys(values))}


_ROLE_COUNTS = _build_object({role.key: _INTEGER for role in list_roles()})
_OPTIONS = {name: _BOOLEAN if True in values else _build_enum(values) for name, values in OPTION_VALUES.items()}
_CLAIM_KIND = _build_enum(kind for board in list_boards() for kind in board.claim_kinds)
_TOPIC = _build_enum(TOPICS)

BOARD = {"anyOf": [_STRING, _build_object({"roles": _ROLE_COUNTS}, ["roles"])]}
RULES = {"anyOf": [_STRING, _build_object(_OPTIONS)]}
PLAYERS = _build_object({str(seat): _STRING for seat in range(1, MAX_SEATS + 1)})
CLAIMS = _build_array({"kind": _CLAIM_KIND, "role": _STRING, "target": _INTEGER, "wolf": _BOOLEAN}, "kind")
QUESTIONS = _build_array({"target": _INTEGER, "topic": _TOPIC, "about": _INTEGER}, "target", "topic")
ANSWERS = _build_array({"seat": _INTEGER, "topic": _TOPIC}, "seat", "topic")
