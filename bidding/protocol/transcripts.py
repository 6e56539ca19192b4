"""Transcripts: the ordered messages of a match, from which the result can be recomputed."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

from bidding.rules.board import GUEST, HOST
from bidding.rules.messages import MalformedMessage, validate_message
from bidding.rules.payloads import MatchResult, Message, SentMessage, Side
from bidding.rules.referee import DECLARABLE_REASONS, ForfeitReason, Referee
from league.errors import ServiceError

MAX_FILE_BYTES = 100 * 2**20
NON_WHITESPACE_PATTERN = re.compile(r"\S")

TranscriptEntry = TypedDict("TranscriptEntry", {"from": Side, "message": Message})


class Transcript(TypedDict):
    messages: list[TranscriptEntry]
    result: MatchResult


class FileLocation(TypedDict):
    line: int
    # The one-based index in a JSON list.
    item: NotRequired[int]


class VerificationSuccess(MatchResult):
    ok: Literal[True]


class VerificationFailure(TypedDict):
    ok: Literal[False]
    problem: str


def build_transcript(messages: Iterable[SentMessage], result: MatchResult) -> Transcript:
    return {"messages": [{"from": side, "message": message} for side, message in messages], "result": result}


def read_transcripts(path: Path) -> Iterator[tuple[FileLocation, Any]]:
    """Yield each unvalidated transcript with its location. The file holds JSON objects or lists of them."""
    try:
        if (file_size := path.stat().st_size) > MAX_FILE_BYTES:
            raise ServiceError("too_large", f"{path} has {file_size:,} bytes; the limit is {MAX_FILE_BYTES >> 20} MB.")
        text = path.read_text(encoding="utf-8-sig")
        # `decode_json` cannot decode concatenated values; `raw_decode` can.
        decoder, offset, line_number = json.JSONDecoder(), 0, 1
        while match := NON_WHITESPACE_PATTERN.search(text, offset):
            line_number += text.count("\n", offset, match.start())
            value, offset = decoder.raw_decode(text, match.start())
            if isinstance(value, list):
                for item_number, item in enumerate(value, 1):
                    yield {"line": line_number, "item": item_number}, item
            else:
                yield {"line": line_number}, value
            line_number += text.count("\n", match.start(), offset)
    except OSError as error:
        raise ServiceError("unreadable", f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise ServiceError("unreadable", f"{path} is not JSON in UTF-8: {error}.") from None


def verify_transcript(transcript: Any) -> VerificationSuccess | VerificationFailure:
    """Replay `transcript`. If its messages cause a forfeit, it is valid only if its `result` declares that forfeit."""
    try:
        result = _replay_transcript(transcript)
    except ServiceError as error:
        return {"ok": False, "problem": str(error)}
    return {"ok": True, **result}


def _replay_transcript(transcript: Any) -> MatchResult:
    entries = transcript.get("messages") if isinstance(transcript, dict) else None
    if not isinstance(entries, list):
        raise ServiceError("invalid", "A transcript must be a JSON object whose `messages` is a list.")
    referee, declared_result = Referee(), transcript.get("result")
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or entry.get("from") not in (HOST, GUEST):
            raise ServiceError("invalid", f"Message {number} must be an object whose `from` is host or guest.")
        try:
            message = validate_message(entry.get("message"))
        except MalformedMessage as error:
            raise ServiceError("invalid", f"Message {number} is malformed. {error}") from None
        referee.process_message(entry["from"], message)
        if (forfeit := referee.forfeit) and referee.get_result() != declared_result:
            detail = f"Message {number} forfeits the match for the {forfeit.side}: {forfeit.reason}."
            raise ServiceError("invalid", detail)
        if len(referee.messages) < number:
            raise ServiceError("invalid", f"Message {number} comes after the end of the match.")
    if not referee.is_decided:
        _apply_declared_forfeit(referee, declared_result)
    result = referee.get_result()
    if declared_result is not None and declared_result != result:
        raise ServiceError("invalid", f"`result` differs from the replayed result: {json.dumps(result)}.")
    return result


def _apply_declared_forfeit(referee: Referee, declared_result: Any) -> None:
    match declared_result:
        case {"forfeit": {"side": "host" | "guest" as side, "reason": reason}} if reason in DECLARABLE_REASONS:
            if reason == ForfeitReason.TIMEOUT and referee.expected_step and referee.expected_step[0] != side:
                detail = f"`result` declares a timeout by the {side}, but the next message was the other side's."
                raise ServiceError("invalid", detail)
            referee.declare_forfeit(side, ForfeitReason(reason))
        case _:
            raise ServiceError("invalid", "`messages` ends before the match does, and `result` has no valid forfeit.")
