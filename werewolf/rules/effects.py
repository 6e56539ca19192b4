"""What a role may do to a game. Roles return these values; only `resolver` applies them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

type Cause = Literal["knife", "poison", "exile", "shot", "duel", "self_destruct"]


@dataclass(slots=True)
class Attack:
    """Kills `target` at dawn with the cause `knife`, unless `Protect` or `Heal` cancels it."""

    target: int


@dataclass(slots=True)
class Protect:
    """Cancels tonight's `Attack` on `target`."""

    target: int


@dataclass(slots=True)
class Heal:
    """Cancels tonight's `Attack` on `target`. Combined with `Protect`, see `protected_and_saved_dies`."""

    target: int


@dataclass(slots=True)
class Poison:
    """Kills `target` at dawn, regardless of other effects."""

    target: int


@dataclass(slots=True)
class Kill:
    """Kills `target` immediately. Valid by day only."""

    target: int
    cause: Cause


@dataclass(slots=True)
class Notify:
    """Emits an event that only the acting seat sees."""

    kind: str
    fields: Mapping[str, object]


@dataclass(slots=True)
class Reveal:
    """Emits a public event, with the acting seat as its `seat`."""

    kind: str
    fields: Mapping[str, object]


@dataclass(slots=True)
class RevealSide:
    """Records that the side of `target` is now public, so that a re-deal keeps it."""

    target: int


@dataclass(slots=True)
class Remember:
    """Stores an immutable value as `memory[seat, key]` for the acting seat."""

    key: str
    value: Hashable


@dataclass(slots=True)
class Disenfranchise:
    """From now on `target` cannot vote, be voted for or hold the badge."""

    target: int


@dataclass(slots=True)
class EndDay:
    """Skips the day's remaining speeches and ballots."""


type NightEffect = Attack | Protect | Heal | Poison
type Effect = NightEffect | Kill | Notify | Reveal | RevealSide | Remember | Disenfranchise | EndDay
type Effects = Sequence[Effect]
