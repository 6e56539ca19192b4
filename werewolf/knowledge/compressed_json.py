"""Generations and reports are stored as compressed JSON: a league may hold a hundred thousand reports."""

import zlib
from typing import Any

from league.json_codec import decode_trusted_json, encode_json


def compress_json(value: Any) -> bytes:
    return zlib.compress(encode_json(value))


def decompress_json(compressed: bytes | memoryview) -> Any:
    return decode_trusted_json(zlib.decompress(compressed))
