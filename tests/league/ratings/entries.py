"""Builds entered results on the six-seat board, in which seats 1 and 2 are the wolves."""

from league.ratings.entries.services import enter_result
from league.ratings.entries.validation import EntryValidator
from werewolf.rules import load_board
from werewolf.web.entry_format import WEREWOLF_ENTRIES

ROLES = load_board("beginner-6").deck


def build_result_fields(names, winner):
    """Return the body of the REST call. `names` are separated by spaces."""
    return {
        "board": "beginner-6",
        "players": {str(seat): name for seat, name in enumerate(names.split(), 1)},
        "roles": {str(seat): role for seat, role in enumerate(ROLES, 1)},
        "winner": winner,
    }


def enter_game(league, actor, names, winner, **options):
    validator = EntryValidator(league, WEREWOLF_ENTRIES)
    entry = validator.validate_entry(dict(enumerate(names.split(), 1)), dict(enumerate(ROLES, 1)), winner, **options)
    return enter_result(league, actor, entry)
