"""JSON for every interface and stored column. It imports no Django, so rules and players use it too."""

from collections.abc import Mapping
from typing import Any

import msgspec

MAX_NESTING_DEPTH = 100

# `str` resolves lazy translations and `str` subclasses, which msgspec does not encode.
encode_json = msgspec.json.Encoder(enc_hook=lambda value: "".join(str(value))).encode
# For documents that this site encoded. It does not check the nesting depth, which costs more than the decoding.
decode_trusted_json = msgspec.json.Decoder().decode


def encode_fields(fields: Mapping[str, Any]) -> bytes:
    """Return the members of a JSON object, each followed by a comma, for insertion after another object's `{`."""
    return encode_json(fields)[1:-1] + b"," if fields else b""


def decode_json(document: bytes | str) -> Any:
    """Raise `ValueError` for invalid syntax, NaN, a lone surrogate, or nesting beyond `MAX_NESTING_DEPTH`."""
    try:
        value = decode_trusted_json(document)
    except RecursionError:
        raise _make_nesting_error() from None
    opening_count = sum(map(document.count, "[{" if isinstance(document, str) else b"[{"))  # type: ignore[arg-type]
    if opening_count > MAX_NESTING_DEPTH:
        _check_nesting_depth(value)
    return value


def _check_nesting_depth(value: Any) -> None:
    containers = [value] if isinstance(value, dict | list) else []
    for _depth in range(MAX_NESTING_DEPTH):
        containers = [
            child
            for container in containers
            for child in (container.values() if isinstance(container, dict) else container)
            if isinstance(child, dict | list)
        ]
        if not containers:
            return
    raise _make_nesting_error()


def _make_nesting_error() -> ValueError:
    return ValueError(f"JSON is nested more than {MAX_NESTING_DEPTH} levels deep")
