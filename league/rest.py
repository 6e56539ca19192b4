"""The REST API's JSON parser, renderer and base serializer."""

from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from league.errors import TooLarge
from league.json_codec import decode_json, encode_json

MAX_JSON_BODY_BYTES = 256 * 1024


class JSONParser(BaseParser):
    """Rejects NaN, lone surrogates and deep nesting, which would fail later in storage."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(MAX_JSON_BODY_BYTES + 1)
        if len(body) > MAX_JSON_BODY_BYTES:
            raise TooLarge("body_too_large", _("A request's body may hold at most 256 KB."))
        try:
            return decode_json(body.decode("utf-8-sig"))
        except ValueError as error:
            raise ParseError(_("This is not JSON: %(cause)s") % {"cause": error}) from None


class JSONRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else encode_json(data)


class StrictSerializer(serializers.Serializer):
    """Rejects unknown fields, so that a misspelt option is not ignored. A null value is treated as omitted."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            if unknown := sorted(data.keys() - self.fields.keys()):
                message = _("Unknown field. These are allowed: %(names)s.") % {"names": ", ".join(self.fields)}
                raise serializers.ValidationError({unknown[0][:40]: [message]})
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)

    @classmethod
    def read_fields(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data
