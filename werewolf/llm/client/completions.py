"""Parses an endpoint's response into a `Completion`, or raises a classified `CompletionError`."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from league.json_codec import decode_json
from werewolf.llm.client.providers import JsonObject

MAX_REPORTED_TOKENS = 2_000_000


class FailureCause(StrEnum):
    """The reason that a model's answer was not used. The values are stored in `Call` rows."""

    TIMEOUT = "late"
    UNREACHABLE = "unreachable"
    SERVER = "server"
    BUSY = "busy"
    KEY = "key"
    CREDIT = "credit"
    REJECTED = "rejected"
    TOO_LONG = "too_long"
    PROMPT_TRUNCATED = "short_context"
    MODERATED = "moderated"
    CIRCUIT_OPEN = "resting"
    BUDGET = "budget"
    SWITCHED_OFF = "switched_off"
    EMPTY = "empty"
    TRUNCATED = "cut_off"
    UNREADABLE = "unreadable"
    ILLEGAL = "illegal"
    PRIVATE_LEAK = "indiscreet"
    INCONSISTENT = "inconsistent"


class CompletionError(Exception):
    """`detail` may quote a prompt, so it is never logged or stored."""

    def __init__(self, cause: FailureCause, detail: str = "", retry_after: float = 0, status: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.detail, self.retry_after, self.status = cause, detail, retry_after, status
        # Whether every other request to the endpoint would fail too.
        self.is_permanent = cause in (FailureCause.KEY, FailureCause.CREDIT)


class Usage(NamedTuple):
    prompt: int = 0
    cached: int = 0
    completion: int = 0


@dataclass(frozen=True)
class Completion:
    content: str
    reasoning: str  # The provider's separate reasoning field.
    finish_reason: str
    usage: Usage | None


# Zhipu returns 429 for both an empty balance and a rate limit, so error codes take precedence over the status.
_CAUSES_BY_CODE = {
    **dict.fromkeys(("1110", "1111", "1112", "1121", "1313", "1315"), FailureCause.KEY),
    **dict.fromkeys(map(str, (1314, *range(1316, 1322))), FailureCause.CREDIT),
    **dict.fromkeys(("1113", "1304", "1308", "1309", "1310", "1311", "insufficient_quota"), FailureCause.CREDIT),
    **dict.fromkeys(("1261", "context_length_exceeded", "exceed_context_size_error"), FailureCause.TOO_LONG),
    **dict.fromkeys(("1301", "content_filter", "content_policy_violation"), FailureCause.MODERATED),
}
# 403 is absent: gateways and firewalls also return it for the content of one request.
_CAUSES_BY_STATUS = {
    401: FailureCause.KEY,
    402: FailureCause.CREDIT,
    408: FailureCause.TIMEOUT,
    413: FailureCause.TOO_LONG,
    429: FailureCause.BUSY,
}
_CONTEXT_OVERFLOW = re.compile(r"context (length|size|window)", re.IGNORECASE)
# Searched in the whole error, because a gateway nests the provider's error in its own.
_MODERATION = re.compile(
    r"content exists risk|content[ _]?(filter|policy|management|moderation)|flagged|data_?inspection_?failed"
    r"|inappropriate content|sensitive[ _](word|content)|prohibited[ _]content|'reasons':|敏感|违规内容",
    re.IGNORECASE,
)
_SERVER_ERROR_FINISH_REASONS = ("network_error", "insufficient_system_resource")


def read_response(status: int, retry_after: str, body: bytes) -> Completion:
    reply = _parse_body(body)
    match reply:
        case {"choices": [{"finish_reason": finish_reason}, *_]} if finish_reason in _SERVER_ERROR_FINISH_REASONS:
            raise CompletionError(FailureCause.SERVER, finish_reason)
        case {"choices": [{"message": dict(message)} as choice, *_]} if status == 200:
            finish_reason = "content_filter" if message.get("refusal") else str(choice.get("finish_reason"))
            reasoning = _extract_text(message.get("reasoning_content") or message.get("reasoning"))
            return Completion(
                _extract_text(message.get("content")), reasoning, finish_reason, _parse_usage(reply.get("usage"))
            )
    error = reply["error"] if isinstance(reply.get("error"), dict) else reply
    error_message = str(error.get("message") or reply.get("error") or body[:2000].decode(errors="replace"))
    cause = (
        _CAUSES_BY_CODE.get(str(error.get("code")))
        or _CAUSES_BY_CODE.get(str(error.get("type")))
        or (FailureCause.MODERATED if status != 401 and _MODERATION.search(f"{error}"[:4000]) else None)
        or _CAUSES_BY_STATUS.get(status)
    )
    if cause is None and 300 <= status < 500:
        cause = FailureCause.TOO_LONG if _CONTEXT_OVERFLOW.search(error_message) else FailureCause.REJECTED
    retry_seconds = int(retry_after) if re.fullmatch(r"[0-9]{1,6}", retry_after) else 0
    raise CompletionError(cause or FailureCause.SERVER, f"HTTP {status}: {error_message}", retry_seconds, status)


def _parse_body(body: bytes) -> JsonObject:
    """Skip the blank lines and comments that providers send as keep-alives before the JSON."""
    with suppress(ValueError):
        reply = decode_json(re.sub(rb"\A(?:\s|:[^\n]*+)*+", b"", body))
        return reply if isinstance(reply, dict) else {}
    return {}


def _extract_text(content: Any) -> str:
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict) and part.get("type") == "text")
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def _parse_usage(usage: Any) -> Usage | None:
    prompt = _get_token_count(usage, "prompt_tokens")
    if not prompt:
        return None
    cached = _get_token_count(usage.get("prompt_tokens_details"), "cached_tokens") or _get_token_count(
        usage, "prompt_cache_hit_tokens"
    )
    return Usage(prompt, min(cached, prompt), _get_token_count(usage, "completion_tokens"))


def _get_token_count(counts: Any, name: str) -> int:
    count = counts.get(name) if isinstance(counts, dict) else None
    return count if type(count) is int and 0 <= count <= MAX_REPORTED_TOKENS else 0
