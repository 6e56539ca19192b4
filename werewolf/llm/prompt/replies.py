"""Extracts the JSON answer from a completion, and separates reasoning from public text."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from werewolf.llm.client.completions import Completion, CompletionError, FailureCause
from werewolf.llm.client.providers import JsonObject

MAX_CONTENT_LENGTH = 60_000
MAX_REASONING_LENGTH = 2000
MAX_PARSE_ATTEMPTS = 20

_TAGS = r"(?:think(?:ing)?|thoughts?|reasoning|analysis|scratchpad)"
_OPENING_TAG = rf"[<\[◁]{_TAGS}[>\]▷]|<\|channel\|>analysis"
_CLOSING_TAG = rf"[<\[◁]/{_TAGS}[>\]▷]|<\|channel\|>final"
# Some templates open the block in the prompt, so only the closing tag appears. A truncated reply never closes it.
_REASONING_BLOCK = re.compile(rf"\A.*(?:{_CLOSING_TAG})|(?:{_OPENING_TAG}).*", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(f"{_OPENING_TAG}|{_CLOSING_TAG}", re.IGNORECASE)
_INVALID_CHARACTERS = re.compile("[\0-\x08\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


class Reply(NamedTuple):
    fields: JsonObject
    reasoning_parts: list[str]

    @property
    def reasoning(self) -> str:
        return "\n\n".join(self.reasoning_parts)[:MAX_REASONING_LENGTH]

    def get_text(self, name: str = "text") -> str:
        return clean_text(self.fields.get(name))


def read_reply(completion: Completion) -> Reply:
    """Text outside a JSON object is never used as the answer, because it may be private reasoning."""
    if completion.finish_reason in ("content_filter", "sensitive"):
        raise CompletionError(FailureCause.MODERATED)
    content = completion.content[-MAX_CONTENT_LENGTH:].strip()
    fields, outer_block = _parse_whole_object(content), ""
    if fields is None:
        outer_block, content = " ".join(_REASONING_BLOCK.findall(content)), _REASONING_BLOCK.sub("", content).strip()
        fields = _find_last_object(content)
    if fields is None:
        is_truncated = completion.finish_reason == "length"
        raise CompletionError(
            FailureCause.TRUNCATED if is_truncated else FailureCause.UNREADABLE if content else FailureCause.EMPTY
        )
    blocks = [outer_block]
    if isinstance(text := fields.get("text"), str):
        blocks += _REASONING_BLOCK.findall(text)
        fields["text"] = _REASONING_BLOCK.sub("", text)
    reasoning_parts = [
        clean_text(fields.get("reasoning")),
        clean_text(completion.reasoning),
        *(clean_text(_TAG.sub("", block)) for block in blocks),
    ]
    return Reply(fields, list(filter(None, reasoning_parts)))


def clean_text(text: Any) -> str:
    return " ".join(_INVALID_CHARACTERS.sub("", text).split()) if isinstance(text, str) else ""


def _parse_whole_object(content: str) -> JsonObject | None:
    with suppress(ValueError, RecursionError):
        return parsed if isinstance(parsed := _DECODER.decode(content), dict) else None
    return None


def _find_last_object(content: str) -> JsonObject | None:
    """Return the last JSON object in `content`. Earlier objects are treated as drafts."""
    parsed, end = None, 0
    for brace in islice(re.finditer(r"\{", content), MAX_PARSE_ATTEMPTS):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                parsed, end = _DECODER.raw_decode(content, brace.start())
    return parsed
