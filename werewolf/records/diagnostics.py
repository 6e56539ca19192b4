"""Explains why the rules reject an entry of a record. Unlike an error at a table, it may use secret state."""

from werewolf.records.schema import Entry
from werewolf.rules import Game

# The role that each entry type requires.
ROLES_BY_ENTRY_TYPE = {"check": "seer", "save": "witch", "poison": "witch", "protect": "guard", "duel": "knight"}
_SHERIFF_ENTRY_TYPES = ("candidates", "withdrawn", "sheriff_ballot", "sheriff", "direction", "badge")


class Disagreement(Exception):
    """Its message is the cause; `replay` adds the game and the phase."""


def explain_illegal_entry(game: Game, entry: Entry, alive: list[int]) -> Disagreement:
    """`alive` lists the seats that were alive when `entry` would have been played."""
    description = entry["type"]
    if "round" in entry:
        description += f" of round {entry['round']}"
    if entry.get("seat"):
        description += f" by seat {entry['seat']}"
    if entry.get("target"):
        description += f" on seat {entry['target']}"
    return Disagreement(f"illegal {description}: {_find_reason(game, entry, alive)}")


def compare_is_wolf(game: Game, entry: Entry) -> None:
    """Raise `Disagreement` if the `is_wolf` of a check or a duel contradicts the deal."""
    target = entry["target"]
    if entry.get("is_wolf") not in (None, target in game.pack):
        result = "a wolf" if entry["is_wolf"] else "no wolf"
        raise Disagreement(f"the {entry['type']} calls seat {target} {result}, but its role is {game.roles[target]}")


def is_shooter(game: Game, seat: int) -> bool:
    return game.roles.get(seat) in game.board.list_roles_in("shooter")


def format_seats(seats: list[int] | int | None) -> str:
    if not seats:
        return "nobody"
    if isinstance(seats, int):
        return f"seat {seats}"
    return " and ".join(f"seat {seat}" for seat in sorted(seats))


def _find_reason(game: Game, entry: Entry, alive: list[int]) -> str:
    entry_type, target = entry["type"], entry.get("target")
    if entry_type in _SHERIFF_ENTRY_TYPES and not game.options.sheriff:
        return "these rules have no sheriff"
    if target and target not in game.board.seats:
        return f"the board has no seat {target}"
    if entry_type == "shoot" and (reason := _find_shooter_reason(game, entry["seat"])):
        return reason
    if target and target not in alive:
        return f"seat {target} is dead"
    if entry_type in ROLES_BY_ENTRY_TYPE:
        return _find_role_reason(game, entry, alive)
    if entry_type == "self_destruct":
        if not game.options.self_destruct and "white_wolf_king" not in game.board.counts:
            return "these rules have no self-destruct"
        return "it needs a speech and a living wolf that may self-destruct; only the white wolf king names a target"
    if entry_type == "pick":
        return "that seat is no living wolf, or the kill was settled already"
    return "the game is over" if game.over else "the rules call for none at this point"


def _find_role_reason(game: Game, entry: Entry, alive: list[int]) -> str:
    entry_type = entry["type"]
    role = ROLES_BY_ENTRY_TYPE[entry_type]
    actor = next((seat for seat, key in game.roles.items() if key == role), None)
    if actor is None:
        return f"the board has no {role}"
    if entry_type == "duel":
        return "only the living knight may duel another seat, once, during the day's speeches"
    if actor not in alive:
        return f"the {role} is dead"
    if entry_type == "protect":
        return "the guard protected that seat the night before"
    if entry_type == "save":
        if (actor, "witch_save") in game.memory:
            return "the antidote has been used"
        if entry["target"] == actor == game.victim:
            return f"the witch may not save herself: `witch_self_save` is {game.options.witch_self_save}"
        return "that seat is not the wolves' victim"
    return f"the {role} needs another seat" if entry["target"] == actor else "the poison has been used"


def _find_shooter_reason(game: Game, seat: int) -> str | None:
    if not is_shooter(game, seat):
        return f"seat {seat} has no role that shoots"
    role = game.roles[seat]
    if seat not in game.fates:
        return f"the {role} is alive"
    cause = game.fates[seat].cause
    return None if game.board.roles[role].can_shoot(cause) else f"the {role} cannot shoot after a death by {cause}"
