"""Game records, one JSON object a line: reading them, replaying them through the rules, and writing them."""

from werewolf.records.export import to_record
from werewolf.records.files import check_file, read_records, write_records
from werewolf.records.replay import replay
from werewolf.records.schema import Record, RecordError, get_player_names

__all__ = [
    "Record",
    "RecordError",
    "check_file",
    "get_player_names",
    "read_records",
    "replay",
    "to_record",
    "write_records",
]
