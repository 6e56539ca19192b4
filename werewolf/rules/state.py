"""The data of a game, and the primitive operations from which its phases are written.

Control flow is data too. `agenda` is a stack of steps, each a tuple of a module-level function and its arguments.
`Game` pops and runs the top step whenever no pause and no blocking turn is open, so the step pushed last runs first.
"""

from collections.abc import Callable, Hashable, Iterable
from copy import copy
from typing import Any, NamedTuple, Self

from werewolf.rules.board import Board
from werewolf.rules.chance import Chance
from werewolf.rules.effects import Cause, NightEffect
from werewolf.rules.events import EVERYONE, AddressedEvent, Event, Occasion, Side
from werewolf.rules.moves import Reply
from werewolf.rules.options import Options
from werewolf.rules.payloads import Actions, TurnView

type Step = tuple[Callable[..., None], *tuple[Any, ...]]
type ReplyHandler = Callable[[State, int, Reply], None]


class Fate(NamedTuple):
    """How and when a seat died. `cause` is secret until the game ends."""

    cause: Cause
    day: int


class Turn:
    """An open request for one seat's move. It is never modified, so clones of a game share it."""

    __slots__ = ("actions", "handler", "id", "phase", "target", "view")
    target: int

    def __init__(self, turn_id: int, phase: str, actions: Actions, handler: ReplyHandler | None = None) -> None:
        self.id = turn_id
        self.phase = phase
        self.actions = actions
        self.view: TurnView = {"id": turn_id, "deadline": None, "actions": actions}
        self.handler = handler  # If None, the reply is stored in `State.replies` for a later step.


class WolfActivity(NamedTuple):
    """One wolf's counters in tonight's window."""

    pick_count: int = 0
    out_of_turn_count: int = 0
    change_count: int = 0  # The picks that set a new target, the first one included.
    unseen_target: int | None = None  # A pack-mate's pick that arrived while this wolf's turn was open.


class State:
    """Only the containers in `MUTABLE_FIELDS` are modified in place. Other values are replaced, and can be shared."""

    # Without slots, an instance with this many attributes loses CPython's fast attribute access.
    __slots__ = (
        "acted_seats", "activity", "agenda", "alive", "background_seats", "board", "chance", "day",
        "deathless_half_days", "definitions", "disclosures", "disenfranchised", "events", "fates", "is_day_ended",
        "kill_actions", "memory", "night_deaths", "night_effects", "night_stage", "occasion", "options", "order",
        "over", "paced", "pack", "pack_audience", "pack_order", "pack_round", "pause", "pause_count", "phase",
        "picks", "replies", "roles", "seats_by_role", "sheriff", "speakers", "turn_counts", "turns", "victim",
        "waiting_for", "windowed", "winner",
    )  # fmt: skip
    MUTABLE_FIELDS = ("agenda", "events", "turns", "turn_counts", "replies", "fates", "memory", "picks", "activity")

    def __init__(
        self, board: Board, options: Options, roles: dict[int, str], chance: Chance, paced: bool, windowed: bool
    ) -> None:
        self.board = board
        self.options = options
        self.chance = chance
        self.paced = paced or windowed
        self.windowed = windowed
        self.assign_roles(roles)

        self.day = 1
        self.phase = "setup"
        self.alive = list(board.seats)
        self.disenfranchised: frozenset[int] = frozenset()
        self.sheriff: int | None = None
        self.order: list[int] = []
        self.waiting_for: list[int] = []
        self.over = False
        self.winner: Side | None = None

        self.agenda: list[Step] = []
        self.events: list[AddressedEvent] = []
        self.turns: dict[int, Turn] = {}
        self.turn_counts = dict.fromkeys(board.seats, 0)
        self.replies: dict[int, Reply] = {}
        self.pause: tuple[int, str] | None = None  # A serial number and `hunt`, `night` or `death`.
        self.pause_count = 0

        self.fates: dict[int, Fate] = {}
        self.memory: dict[tuple[int, str], Hashable] = {}
        # What public events prove: each entry is a seat and the role keys that it can still have.
        self.disclosures: tuple[tuple[int, frozenset[str]], ...] = ()

        self.night_stage: tuple[str, ...] = ()
        self.acted_seats: tuple[int, ...] = ()  # The seats whose role's turn has closed tonight.
        self.background_seats: frozenset[int] = frozenset()  # The seats whose open turn does not block the agenda.
        self.night_effects: tuple[NightEffect, ...] = ()
        self.night_deaths: dict[int, Cause] = {}  # Last night's deaths, which may not be announced yet.
        self.victim = 0
        self.pack_order: list[int] = []  # Empty outside the pack's stage.
        self.pack_audience = 0
        self.pack_round = 0
        self.kill_actions: Actions = {}
        self.picks: dict[int, int] = {}  # Each wolf's current target, earliest pick first.
        self.activity: dict[int, WolfActivity] = {}

        self.occasion: Occasion = "day"  # That of the latest round of speeches.
        self.speakers: list[int] = []  # The current speaker and those after it; empty unless a speech turn is open.
        self.is_day_ended = False
        self.deathless_half_days = 0

    def assign_roles(self, roles: dict[int, str]) -> None:
        definitions_by_key, wolf_roles = self.board.roles, self.board.wolf_roles
        self.roles = roles
        self.definitions = {seat: definitions_by_key[key] for seat, key in roles.items()}
        self.pack: list[int] = []
        self.seats_by_role: dict[str, tuple[int, ...]] = dict.fromkeys(self.board.counts, ())
        for seat in self.board.seats:
            self.seats_by_role[roles[seat]] += (seat,)
            if roles[seat] in wolf_roles:
                self.pack.append(seat)

    def clone(self, chance: Chance | None = None) -> Self:
        """Return an independent copy. It has the same future draws, unless `chance` replaces them."""
        clone = object.__new__(type(self))
        for name in State.__slots__:
            setattr(clone, name, getattr(self, name))
        for name in self.MUTABLE_FIELDS:
            setattr(clone, name, getattr(self, name).copy())
        clone.chance = chance or copy(self.chance)
        return clone

    def list_living(self, role: str) -> list[int]:
        return [seat for seat in self.seats_by_role.get(role, ()) if seat not in self.fates]

    def list_living_wolves(self) -> list[int]:
        return [seat for seat in self.pack if seat not in self.fates]

    def list_enfranchised(self) -> list[int]:
        """Return the living seats that may vote, be voted for and hold the badge."""
        excluded = self.disenfranchised
        return [seat for seat in self.alive if seat not in excluded] if excluded else self.alive

    def emit_public(self, event: Event) -> None:
        self.events.append((EVERYONE, event))

    def emit_private(self, audience: int, event: Event) -> None:
        self.events.append((audience, event))

    def open_turn(self, seat: int, phase: str, actions: Actions, handler: ReplyHandler | None = None) -> None:
        """Open a turn that no other viewer can observe."""
        turn_id = self.turn_counts[seat] = self.turn_counts[seat] + 1
        self.turns[seat] = Turn(turn_id, phase, actions, handler)

    def open_public_turns(self, seats: list[int], phase: str, actions: Actions) -> None:
        """Open the same turn for all `seats`. Viewers see who has a turn, but not who has replied."""
        self.phase = phase
        self.waiting_for = seats
        turns, turn_counts = self.turns, self.turn_counts
        turns_by_id: dict[int, Turn] = {}
        for seat in seats:
            turn_id = turn_counts[seat] = turn_counts[seat] + 1
            if turn_id not in turns_by_id:
                turns_by_id[turn_id] = Turn(turn_id, phase, actions, None)
            turns[seat] = turns_by_id[turn_id]

    def start_pause(self, phase: str, name: str) -> None:
        """Enter a `phase` whose duration must reveal nothing. In a paced game it lasts until `resume`."""
        self.phase = phase
        self.waiting_for = []
        self.order = []
        if self.paced:
            self.pause_count += 1
            self.pause = (self.pause_count, name)

    def record_death(self, seat: int, cause: Cause) -> None:
        self.fates[seat] = Fate(cause, self.day)
        self.alive = alive = self.alive.copy()
        alive.remove(seat)

    def record_disclosure(self, seat: int, possible_roles: Iterable[str]) -> None:
        self.disclosures += ((seat, frozenset(possible_roles)),)
