"""Reads a CSV file of results as a spreadsheet saves it, and writes its template. Each row is one seat."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
lazy import charset_normalizer

from league.errors import ServiceError
from league.leagues.models import League
from league.ratings.csv_export import BYTE_ORDER_MARK
from league.ratings.entries.formats import EntryFormat
from league.ratings.entries.validation import MAX_QUOTED_LENGTH, Entry, EntryValidator, SeatError, Vocabulary

MAX_FILE_BYTES = 256 * 1024
MAX_GAME_COUNT = 50
COLUMN_LABELS = {
    "date": pgettext_lazy("results file", "Date"),
    "game": pgettext_lazy("results file", "Game"),
    "board": pgettext_lazy("results file", "Board"),
    "seat": pgettext_lazy("results file", "Seat"),
    "name": pgettext_lazy("results file", "Name"),
    "role": pgettext_lazy("results file", "Role"),
    "winner": pgettext_lazy("results file", "Winner"),
    "best": pgettext_lazy("results file", "Best player"),
}
_COLUMN_ALIASES = {
    **dict.fromkeys(["player", "玩家", "姓名", "昵称"], "name"),
    **{"角色": "role", "座位号": "seat", "场次": "game", "获胜方": "winner", "mvp": "best"},
}
_REQUIRED_COLUMNS = ("game", "name", "role", "winner")
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_MARKS = dict.fromkeys(["1", "x", "y", "yes", "true", "mvp", "是", "✓", "✔", "√"], True) | dict.fromkeys(
    ["", "0", "n", "no", "false", "否", "-"], False
)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|DIV/0!|[A-Z]{3,5}[!?])")
_DATE_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
_ORDERED_DATE_FORMATS = {"day": ("%d-%m-%Y", "%d-%m-%y"), "month": ("%m-%d-%Y", "%m-%d-%y")}


@dataclass
class _GameRows:
    first_row: int
    # The winner and the board, which need to be in only one of the game's rows.
    shared_values: dict[str, str] = field(default_factory=dict)
    row_numbers: dict[int, int] = field(default_factory=dict)
    players: dict[int, str] = field(default_factory=dict)
    roles: dict[int, str] = field(default_factory=dict)
    best_players: set[int] = field(default_factory=set)


def write_template(entry_format: EntryFormat) -> str:
    """Return one game's rows, with the names and the winner left empty."""
    file = io.StringIO()
    writer, today = csv.writer(file), timezone.localdate()
    writer.writerow(COLUMN_LABELS.values())
    for number, role in enumerate(entry_format.example_roles, 1):
        writer.writerow([today, 1, "", number, "", entry_format.game_type.roles[role], "", ""])
    return BYTE_ORDER_MARK + file.getvalue()


def read_results_file(content: bytes, league: League, entry_format: EntryFormat, date_order: str = "") -> list[Entry]:
    """Return the file's games by date. `date_order` is `day` or `month`: which comes first in a date like 1/2/2027."""
    validator, entries = EntryValidator(league, entry_format), []
    games = _group_rows(_read_rows(content), validator, date_order)
    if not 0 < len(games) <= MAX_GAME_COUNT:
        detail = _("The file has %(count)d games; it must have 1 to %(limit)d.")
        raise ServiceError("bad_file", detail % {"count": len(games), "limit": MAX_GAME_COUNT})
    for (played_on, label), game in games.items():
        with _report_row(game.first_row, game.row_numbers, label):
            if "winner" not in game.shared_values:
                raise ServiceError("bad_winner", _("This game has no winner."))
            entries.append(
                validator.validate_entry(
                    game.players,
                    game.roles,
                    game.shared_values["winner"],
                    board=game.shared_values.get("board"),
                    played_on=played_on,
                    best_players=game.best_players,
                    label=label,
                )
            )
    return sorted(entries, key=lambda entry: entry.played_on or date.max)


@contextmanager
def _report_row(
    row_number: int, row_numbers_by_seat: Mapping[int, int] = frozendict(), label: str = ""
) -> Iterator[None]:
    """Prefix an error with its row, and with the game's `label` if it concerns the whole game."""
    try:
        yield
    except ServiceError as error:
        if isinstance(error, SeatError) and error.seat_number in row_numbers_by_seat:
            row_number, error, label = row_numbers_by_seat[error.seat_number], error.cause, ""
        detail = _("Row %(row)d, game “%(game)s”: %(problem)s") if label else _("Row %(row)d: %(problem)s")
        raise ServiceError("bad_row", detail % {"row": row_number, "game": label, "problem": error}) from None


def _read_rows(content: bytes) -> list[tuple[int, dict[str, str]]]:
    """Return the spreadsheet's row number and the known columns' cells, for each row below the header."""
    if len(content) > MAX_FILE_BYTES:
        raise ServiceError(
            "file_too_large", _("The file is larger than %(limit)d KB.") % {"limit": MAX_FILE_BYTES >> 10}
        )
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    columns = Vocabulary("bad_file", lambda: COLUMN_LABELS, _COLUMN_ALIASES)
    for delimiter in ",;\t|":
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows = list(
                csv.reader(io.StringIO(str(decoded or ""), newline=""), delimiter=delimiter, skipinitialspace=True)
            )
        for header_number, header in enumerate(rows, 1):
            keys = [columns.find_key(cell) for cell in header]
            if all(key in keys for key in _REQUIRED_COLUMNS):
                with _report_row(header_number):
                    if repeated := [key for key in COLUMN_LABELS if keys.count(key) > 1]:
                        label = COLUMN_LABELS[repeated[0]]
                        raise ServiceError("bad_file", _("Two columns mean “%(name)s”.") % {"name": label})
                return [
                    (number, {key: cell.strip() for key, cell in zip(keys, row, strict=False) if key})
                    for number, row in enumerate(rows[header_number:], header_number + 1)
                    if row != header
                ]
    names = ", ".join(str(COLUMN_LABELS[key]) for key in _REQUIRED_COLUMNS)
    detail = _("No row has the headings %(names)s. Start from the template, and save the sheet as CSV.")
    raise ServiceError("bad_file", detail % {"names": names})


def _group_rows(
    rows: list[tuple[int, dict[str, str]]], validator: EntryValidator, date_order: str
) -> dict[tuple[date | None, str], _GameRows]:
    """An empty date or game repeats the one above it, as merged cells do."""
    games: dict[tuple[date | None, str], _GameRows] = {}
    played_on, label = None, ""
    for row_number, cells in rows:
        if not any(cells.get(key) for key in ("name", "role", "winner")) and not _is_game_heading(cells):
            continue
        with _report_row(row_number):
            if error_value := next(filter(_SPREADSHEET_ERROR.fullmatch, cells.values()), None):
                raise ServiceError(
                    "bad_row", _("A cell holds the spreadsheet error %(value)s.") % {"value": error_value}
                )
            played_on = _parse_date(cells["date"], date_order) if cells.get("date") else played_on
            label = unicodedata.normalize("NFKC", cells.get("game", ""))[:MAX_QUOTED_LENGTH] or label
            game = games.setdefault((played_on, label), _GameRows(row_number))
            for key, vocabulary in (("winner", validator.sides), ("board", validator.variants)):
                value = cells.get(key) and vocabulary.parse_word(cells[key])
                if value and game.shared_values.setdefault(key, value) != value:
                    detail = _("“%(value)s” contradicts an earlier row of the same game.")
                    raise ServiceError("bad_row", detail % {"value": cells[key][:MAX_QUOTED_LENGTH]})
            if cells.get("name") or cells.get("role"):
                _add_seat(game, row_number, cells)
    return {key: game for key, game in games.items() if game.players or game.shared_values}


def _is_game_heading(cells: dict[str, str]) -> bool:
    """Whether a row with no seat gives the date or game of the rows below. A note or a total does not."""
    return (cells.get("date") or cells.get("game", ""))[:1].isdigit()


def _add_seat(game: _GameRows, row_number: int, cells: dict[str, str]) -> None:
    seat_text = unicodedata.normalize("NFKC", cells.get("seat", "")) or str(len(game.players) + 1)
    match = re.fullmatch(r"0*([1-9][0-9]?)(?:[.,]0*)?\s*号?", seat_text)
    if match is None or int(match[1]) in game.players:
        detail = _("The seat “%(value)s” is not a number, or is already taken in this game.")
        raise ServiceError("bad_seats", detail % {"value": seat_text[:MAX_QUOTED_LENGTH]})
    number, mark = int(match[1]), cells.get("best", "").casefold()
    if mark not in _MARKS:
        detail = _("“%(value)s” does not mark a best player. Write “yes”, or leave the cell empty.")
        raise ServiceError("bad_row", detail % {"value": mark[:MAX_QUOTED_LENGTH]})
    game.row_numbers[number] = row_number
    game.players[number], game.roles[number] = cells.get("name", ""), cells.get("role", "")
    if _MARKS[mark]:
        game.best_players.add(number)


def _parse_date(text: str, date_order: str) -> date:
    without_time = re.sub(r"[ T]\d+:\d+.*", "", unicodedata.normalize("NFKC", text))
    normalized = re.sub(r"[-/.,\s年月日]+", "-", without_time).strip("-")
    formats = [*_DATE_FORMATS]
    for order, ordered_formats in _ORDERED_DATE_FORMATS.items():
        formats += ordered_formats if date_order in ("", order) else ()
    dates = set()
    for date_format in formats:
        with suppress(ValueError):
            dates.add(datetime.strptime(normalized, date_format).date())
    if len(dates) == 1:
        return dates.pop()
    if dates:
        detail = _("The date “%(value)s” is ambiguous. Say on this page whether the day or the month comes first.")
    else:
        detail = _("“%(value)s” is not a date. Write it like 2027-01-31.")
    raise ServiceError("bad_date", detail % {"value": text[:MAX_QUOTED_LENGTH]})
