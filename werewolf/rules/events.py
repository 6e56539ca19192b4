"""Event types, discriminated by `kind`, and the claims, questions and answers that a speech event carries."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

type Side = Literal["village", "wolves"]
type Poll = Literal["sheriff", "exile"]
type Occasion = Literal["sheriff", "day", "runoff", "last_words"]
type Topic = Literal["role", "vote", "check", "opinion", "reason"]

EVERYONE = (1 << 31) - 1  # An audience is a bit mask: bit s for seat s, and bit 0 for spectators.


def create_audience(seats: Iterable[int]) -> int:
    audience = 0
    for seat in seats:
        audience |= 1 << seat
    return audience


class RoleClaim(TypedDict):
    kind: Literal["role"]
    role: str


class CheckClaim(TypedDict):
    kind: Literal["check"]
    target: int
    wolf: bool


class TargetClaim(TypedDict):
    kind: Literal["saved", "poisoned", "protected", "suspect", "trust", "vote"]
    target: int


type Claim = RoleClaim | CheckClaim | TargetClaim


class Question(TypedDict):
    target: int
    topic: Topic
    about: NotRequired[int]  # Present exactly when `topic` is `opinion` or `reason`.


class Answer(TypedDict):
    seat: int  # The seat that asked.
    topic: Topic


class BaseEvent(TypedDict):
    day: int
    n: NotRequired[int]  # The per-viewer sequence number: present in views, absent from `Game.events`.


class RoleEvent(BaseEvent):
    kind: Literal["role"]
    seat: int
    role: str
    pack: NotRequired[list[int]]


class NightEvent(BaseEvent):
    kind: Literal["night"]


class WolfPickEvent(BaseEvent):
    kind: Literal["wolf_pick"]
    seat: int
    target: int
    text: str
    round: int


class WolfTargetEvent(BaseEvent):
    kind: Literal["wolf_target"]
    target: int


class CheckEvent(BaseEvent):
    kind: Literal["check"]
    target: int
    wolf: bool


class PotionEvent(BaseEvent):
    kind: Literal["potion"]
    action: Literal["witch_save", "witch_poison"]
    target: int


class ProtectEvent(BaseEvent):
    kind: Literal["protect"]
    target: int  # 0 if the guard chose nobody.


class CandidatesEvent(BaseEvent):
    kind: Literal["candidates"]
    seats: list[int]


class WithdrawnEvent(BaseEvent):
    kind: Literal["withdrawn"]
    seats: list[int]


class SheriffEvent(BaseEvent):
    kind: Literal["sheriff"]
    seat: int | None
    previous: NotRequired[int]  # Present when the badge is passed or torn.


class DawnEvent(BaseEvent):
    kind: Literal["dawn"]
    dead: list[int]


class DirectionEvent(BaseEvent):
    kind: Literal["direction"]
    seat: int
    direction: str


class OrderEvent(BaseEvent):
    kind: Literal["order"]
    seats: list[int]
    occasion: Occasion


class SpeechEvent(BaseEvent):
    kind: Literal["speech"]
    seat: int
    text: str
    occasion: Occasion
    claims: NotRequired[list[Claim]]  # If absent, listeners parse `text`.
    questions: NotRequired[list[Question]]
    answers: NotRequired[list[Answer]]
    substitute: NotRequired[bool]  # Set by a live table if the AI spoke for an absent player.


class BallotsEvent(BaseEvent):
    kind: Literal["ballots"]
    poll: Poll
    round: int
    votes: dict[str, int]


class TieEvent(BaseEvent):
    kind: Literal["tie"]
    poll: Poll
    seats: list[int]


class ExileEvent(BaseEvent):
    kind: Literal["exile"]
    seat: int | None  # A seat named here is dead. None follows `idiot_revealed`.


class IdiotRevealedEvent(BaseEvent):
    kind: Literal["idiot_revealed"]
    seat: int


class ShotEvent(BaseEvent):
    kind: Literal["shot"]
    seat: int
    target: int


class DuelEvent(BaseEvent):
    kind: Literal["duel"]
    seat: int
    target: int
    wolf: bool  # True: `target` dies. False: `seat` dies.


class SelfDestructEvent(BaseEvent):
    kind: Literal["self_destruct"]
    seat: int
    target: NotRequired[int]  # A second seat that dies.


class GameOverEvent(BaseEvent):
    kind: Literal["game_over"]
    winner: Side | None
    roles: dict[str, str]


type Event = (
    RoleEvent
    | NightEvent
    | WolfPickEvent
    | WolfTargetEvent
    | CheckEvent
    | PotionEvent
    | ProtectEvent
    | CandidatesEvent
    | WithdrawnEvent
    | SheriffEvent
    | DawnEvent
    | DirectionEvent
    | OrderEvent
    | SpeechEvent
    | BallotsEvent
    | TieEvent
    | ExileEvent
    | IdiotRevealedEvent
    | ShotEvent
    | DuelEvent
    | SelfDestructEvent
    | GameOverEvent
)
type AddressedEvent = tuple[int, Event]  # An audience mask and the event.
