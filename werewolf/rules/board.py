"""A board: the role counts, the night order and the default options."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

from league.errors import ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.options import OPTION_VALUES, PRESET_OVERRIDES, Options
from werewolf.rules.payloads import BoardView
from werewolf.rules.role import Category
from werewolf.rules.roles import get_role, list_roles

# Increment when the same board and inputs would produce a different game, and branch on `Board.rules_version`.
RULES_VERSION = 1
MIN_SEATS, MAX_SEATS = 6, 12
PACK = "pack"  # The entry of `night_order` for the wolves' joint kill.
COMMON_CLAIM_KINDS = ("suspect", "trust", "vote")


class BoardText(TypedDict):
    name: str
    description: str


class BoardDefinition(TypedDict):
    """The content of a board's TOML file, and the JSON that a game stores."""

    id: str
    version: int
    roles: dict[str, int]
    night_order: list[list[str]]
    options: NotRequired[dict[str, bool | str]]
    death_turn_after_every_death: NotRequired[bool]
    rules_version: NotRequired[int]
    text: NotRequired[dict[str, BoardText]]


class Board:
    """Treat it as immutable. Boards with the same definition, text aside, are equal and have the same hash."""

    def __init__(self, definition: BoardDefinition) -> None:
        self.id = definition["id"]
        self.version = definition["version"]
        self.rules_version = definition.get("rules_version", RULES_VERSION)
        self.counts = parse_counts(definition["roles"])  # By role key, in `Role.sort_order`.
        # Stages in sequence; the entries of one stage act concurrently.
        self.night_order = tuple(map(tuple, definition["night_order"]))
        self.options = Options.parse(definition.get("options", {}))
        # If False, only night deaths and exiles open the `hunter` turn.
        self.death_turn_after_every_death = definition.get("death_turn_after_every_death", True)
        self.text = definition.get("text", {})

        self.roles = {key: get_role(key) for key in self.counts}
        self.night_roles = {key: role for key, role in self.roles.items() if role.night_phase}
        self.deck = tuple(key for key, count in self.counts.items() for _ in range(count))  # Unshuffled.
        self.seats = tuple(range(1, len(self.deck) + 1))
        self.wolf_roles = self.list_roles_in("wolf")
        self.god_roles = self.list_roles_in("god")
        self.villager_roles = self.list_roles_in("villager")
        self.wolf_count = sum(self.counts[key] for key in self.wolf_roles)
        role_claim_kinds = (kind for role in self.roles.values() for kind in role.claim_kinds)
        self.claim_kinds = tuple(dict.fromkeys(("role", *role_claim_kinds, *COMMON_CLAIM_KINDS)))
        # The actions that some role on this board plays out of turn.
        self.day_actions = frozenset(action for role in self.roles.values() for action in role.day_actions)
        inapplicable = {name for role in list_roles() if role.key not in self.counts for name in role.option_names}
        self.option_names = tuple(name for name in OPTION_VALUES if name not in inapplicable)
        self.view = self.to_view()  # Shared between in-memory views.
        self._identity = (
            self.id,
            self.version,
            self.rules_version,
            self.deck,
            self.night_order,
            self.options,
            self.death_turn_after_every_death,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash((self.id, self.deck))

    def __repr__(self) -> str:
        return f"<Board {self.id} version {self.version}: {dict(self.counts)}>"

    @classmethod
    def from_dict(cls, definition: BoardDefinition) -> Board:
        """Raise `ServiceError` with the code `bad_board` if `definition` is not playable."""
        if missing_keys := BoardDefinition.__required_keys__ - definition.keys():
            raise ServiceError("bad_board", f"The board definition lacks: {', '.join(sorted(missing_keys))}.")
        if unknown_keys := definition.keys() - BoardDefinition.__required_keys__ - BoardDefinition.__optional_keys__:
            raise ServiceError("bad_board", f"The board definition has unknown keys: {sorted(unknown_keys)}.")
        board = cls(definition)
        if board.rules_version > RULES_VERSION:
            detail = f"`rules_version` is {board.rules_version}; this release supports up to {RULES_VERSION}."
            raise ServiceError("bad_board", detail)
        _validate_night_order(board)
        return board

    def to_dict(self) -> BoardDefinition:
        return {
            "id": self.id,
            "version": self.version,
            "rules_version": self.rules_version,
            "roles": dict(self.counts),
            "night_order": [list(stage) for stage in self.night_order],
            "options": self.options.to_dict(),
            "death_turn_after_every_death": self.death_turn_after_every_death,
            "text": {language: text.copy() for language, text in self.text.items()},
        }

    def to_view(self) -> BoardView:
        return {"id": self.id, "roles": dict(self.counts)}

    def parse_options(self, rules: object = None) -> Options:
        """Apply `rules` (None, a preset name or a dict of overrides) to this board's default options."""
        if rules is None:
            return self.options
        return Options.parse(PRESET_OVERRIDES.get(rules, rules) if isinstance(rules, str) else rules, self.options)

    def validate_deal(self, roles: Mapping[int, str]) -> None:
        """Raise `ServiceError` unless `roles` assigns exactly this board's roles to its seats."""
        if sorted(roles.values()) != sorted(self.deck) or roles.keys() != set(self.seats):
            counts = ", ".join(f"{count} {key}" for key, count in self.counts.items())
            raise ServiceError("bad_roles", f"`roles` must be {counts}, on seats 1 to {len(self.seats)}.")

    def list_roles_in(self, category: Category) -> tuple[str, ...]:
        return tuple(key for key, role in self.roles.items() if category in role.categories)


def parse_counts(counts: object) -> frozendict[str, int]:
    """Validate role counts, drop the zeros, and sort by `Role.sort_order`."""
    if not isinstance(counts, Mapping):
        raise ServiceError("bad_board", _("`roles` must be an object that maps role names to counts."))
    roles = []
    for key, count in counts.items():
        role = get_role(key)
        max_count = 1 if role.is_unique else MAX_SEATS
        if type(count) is not int or not 0 <= count <= max_count:
            detail = _("The count of %(role)s is %(count).40r; it must be 0 to %(limit)d.")
            raise ServiceError("bad_board", detail % {"role": key, "count": count, "limit": max_count})
        roles += [role] * count
    if not MIN_SEATS <= len(roles) <= MAX_SEATS:
        detail = _("`roles` has %(count)d seats; a board has %(min)d to %(max)d.")
        raise ServiceError("bad_board", detail % {"count": len(roles), "min": MIN_SEATS, "max": MAX_SEATS})
    for category in ("wolf", "god", "villager"):
        if not any(category in role.categories for role in roles):
            detail = _("`roles` has no %(category)s; a board needs at least one.")
            raise ServiceError("bad_board", detail % {"category": category})
    wolf_count = sum(role.side == "wolves" for role in roles)
    if 2 * wolf_count >= len(roles):
        detail = _("`roles` has %(wolves)d wolves in %(seats)d seats; wolves must be fewer than the others.")
        raise ServiceError("bad_board", detail % {"wolves": wolf_count, "seats": len(roles)})
    roles.sort(key=lambda role: (role.sort_order, role.key))
    return frozendict({role.key: counts[role.key] for role in roles})


def _validate_night_order(board: Board) -> None:
    expected = sorted([PACK, *board.night_roles])
    if sorted(entry for stage in board.night_order for entry in stage) != expected:
        raise ServiceError("bad_board", f"`night_order` must list each of these once: {', '.join(expected)}.")
    pack_stage = next(stage for stage in board.night_order if PACK in stage)
    if conflicts := set(pack_stage).intersection(board.wolf_roles):
        detail = f"`night_order` puts {', '.join(sorted(conflicts))} in the pack's stage; a seat has only one turn."
        raise ServiceError("bad_board", detail)
