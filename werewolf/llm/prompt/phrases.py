"""Loads each language's prompt phrases, and quotes untrusted text."""

import json
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

# Chat templates delimit turns with these brackets, and some servers interpret such tokens inside a message.
_BRACKET_REPLACEMENTS = str.maketrans("<>[]", "‹›〔〕")


@cache
def load_phrases(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))


def sanitize_text(text: str) -> str:
    """Collapse whitespace, and replace the brackets that could form a chat template token."""
    return " ".join(text.split()).translate(_BRACKET_REPLACEMENTS)


def quote_text(text: str) -> str:
    return json.dumps(sanitize_text(text), ensure_ascii=False)


def format_seat(seat: int | None, language: str) -> str:
    return load_phrases(language)["seat"].format(seat) if seat else load_phrases(language)["nobody"]


def format_seats(seats: Iterable[int], language: str) -> str:
    return (
        load_phrases(language)["comma"].join(format_seat(seat, language) for seat in seats)
        or load_phrases(language)["nobody"]
    )


def estimate_tokens(text: str) -> int:
    """Count three UTF-8 bytes as one token, which overestimates for common tokenizers."""
    return len(text.encode()) // 3 + 1
