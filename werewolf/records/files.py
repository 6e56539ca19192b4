"""Files of records: UTF-8, one JSON object a line."""

import os
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import TypedDict

from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from werewolf.records.replay import replay
from werewolf.records.schema import Record, RecordError, validate_record

MAX_LINE_LENGTH = 32_000_000  # Characters.


class CheckFailure(TypedDict):
    game: str
    line: int
    phase: str | None
    cause: str


def read_records(path: str | Path) -> Iterator[Record]:
    """Yield each record; raise `ServiceError` at the first that is malformed."""
    for line_number, line in _read_lines(Path(path)):
        yield _parse_line(line_number, line)


def check_file(path: str | Path) -> Iterator[CheckFailure | None]:
    """For each record, yield None if the rules agree with it, and otherwise where and why they do not."""
    for line_number, line in _read_lines(Path(path)):
        try:
            replay(_parse_line(line_number, line))
        except RecordError as error:
            yield {"game": error.game, "line": line_number, "phase": error.phase, "cause": error.cause}
        else:
            yield None


def write_records(path: str | Path, records: Iterable[Record]) -> int:
    """Return the number of records written. An existing file is replaced atomically."""
    record_count = 0
    try:
        # A rename would replace a symbolic link, a pipe or a device instead of writing to it.
        if Path(path).exists() and not Path(path).is_file():
            raise ServiceError("unwritable_file", f"Cannot write {path}: it is not a regular file.")
        target = Path(os.path.realpath(path))
        temporary_path = target.with_name(f".{target.name}.part")
        try:
            with temporary_path.open("wb") as file:
                for record in records:
                    file.write(encode_json(record) + b"\n")
                    record_count += 1
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise ServiceError("unwritable_file", f"Cannot write {path}: {error.strerror}.") from None
    return record_count


def _read_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line_number in count(1):
                line = file.readline(MAX_LINE_LENGTH + 1)
                if not line:
                    return
                if len(line) > MAX_LINE_LENGTH:
                    detail = f"Line {line_number} of {path} is longer than {MAX_LINE_LENGTH:,} characters."
                    raise ServiceError("bad_file", detail)
                if line_number == 1 and (line.startswith("[") or line.strip() == "{"):
                    raise ServiceError(
                        "bad_file", f"{path} must hold one record a line, not a JSON array or indented JSON."
                    )
                if not line.isspace():
                    yield line_number, line
    except OSError as error:
        raise ServiceError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ServiceError("bad_file", f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _parse_line(line_number: int, line: str) -> Record:
    location = f"line {line_number}"
    try:
        record = decode_json(line)
    except ValueError as error:
        cause = f"not JSON ({error}); a file holds one whole record a line"
        raise RecordError(location, None, cause) from None
    validate_record(record, location)
    return record
