"""Parsing of tool arguments. Unambiguous variants that models often send are accepted."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar, Self
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_snake
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails, PydanticKnownError

from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from league.tables.payloads import JsonObject

MAX_REPORTED_ERRORS = 5
MAX_NAME_LENGTH = 40
# Keyed by the first word of Pydantic's error type. Pydantic's own messages are in English only.
ERROR_MESSAGES = {
    "missing": _("`%(name)s` is required."),
    "extra": _("`%(name)s` is not an argument."),
    "int": _("`%(name)s` must be an integer."),
    "float": _("`%(name)s` must be a number."),
    "greater": _("`%(name)s` must be at least %(ge)s."),
    "bool": _("`%(name)s` must be true or false."),
    "uuid": _("`%(name)s` must be a UUID, such as the `id` of a view."),
    "list": _("`%(name)s` must be a list."),
}
DEFAULT_ERROR_MESSAGE = _("`%(name)s` must match the schema %(schema)s.")

_normalize_name = lru_cache(maxsize=256)(to_snake)


def _reject_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticKnownError("int_type")  # Pydantic would coerce `true` to 1.
    return value


def _decode_json_string(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return decode_json(value)
    return value


Number = Annotated[int, BeforeValidator(_reject_boolean)]
# Some clients send a list or an object as a string of JSON.
ACCEPT_JSON_STRING = BeforeValidator(_decode_json_string)
GameId = Annotated[UUID, Field(description="The game's `id`, from werewolf_start or from whoever invited you.")]
LeagueSlug = Annotated[str, Field(pattern=r"^[-\w]{1,50}$", description="A league's slug. Anyone may play in `open`.")]


class _PlainSchema(GenerateJsonSchema):
    """Omits titles, which cost tokens, and `null` alternatives, which some providers reject."""

    def nullable_schema(self, schema: Any) -> JsonObject:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonObject:
        return {name: value for name, value in super().default_schema(schema).items() if value is not None}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    synonyms: ClassVar[dict[str, str]] = {"id": "game_id", "game": "game_id"}

    @classmethod
    @cache
    def build_schema(cls) -> JsonObject:
        schema = cls.model_json_schema(schema_generator=_PlainSchema)
        return {"type": "object", "properties": schema["properties"], "required": schema.get("required", [])}

    @classmethod
    def parse(cls, raw_arguments: JsonObject) -> Self:
        """Treat null as omitted and `gameId` as `game_id`. An unknown name raises `ServiceError`."""
        normalized = {
            _normalize_name(name[:MAX_NAME_LENGTH]): value for name, value in raw_arguments.items() if value is not None
        }
        try:
            return cls.model_validate({cls.synonyms.get(name, name): value for name, value in normalized.items()})
        except ValidationError as error:
            messages = dict.fromkeys(cls._format_error(detail) for detail in error.errors()[:MAX_REPORTED_ERRORS])
            names = _("The arguments are: %(names)s.") % {"names": ", ".join(cls.model_fields)}
            hint = names if cls.model_fields else _("This tool takes no arguments.")
            raise ServiceError("invalid", " ".join([*messages, str(hint)])) from None

    @classmethod
    def _format_error(cls, error: ErrorDetails) -> str:
        name, *inner_path = error["loc"]
        schema = cls.build_schema()["properties"].get(name, {})
        schema_text = encode_json({key: schema[key] for key in schema if key != "description"}).decode()
        # A nested error concerns one item or one alternative of a union, not the whole argument.
        template = None if inner_path else ERROR_MESSAGES.get(error["type"].partition("_")[0])
        return (template or DEFAULT_ERROR_MESSAGE) % {**error.get("ctx", {}), "name": name, "schema": schema_text}
