"""The shapes of a stored review and of the report built from it.

The keys are a storage format and a REST response, so they cannot be renamed. `at` is always an index into the
game's complete event list.
"""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from werewolf.rules import Claim

type Verdict = Literal["substitute", "timeout", "blunder", "missed", "better", "sound", "neutral", "open"]
# An event index, and a spectator's wolf probability for each seat after that event, in percent.
type SuspicionHistory = Sequence[tuple[int, list[int]]]
# A measured lesson's key, and its effect before and after.
type ParameterChange = tuple[str, float, float]


class MoveSummary(TypedDict):
    """A move without its text. `target` is 0 if it has none."""

    action: str
    target: int
    claims: NotRequired[list[Claim]]


class Decision(TypedDict):
    at: int
    seat: int
    turn: int
    day: int
    phase: str
    move: MoveSummary | None  # None if the turn timed out.
    odds: list[int]  # For each seat, in percent: being the seer if the deciding seat is a wolf, otherwise a wolf.
    advice: MoveSummary
    reasons: list[list[Any]]  # Each is a `Reason` as [why, seat, other].
    lessons: list[str]  # Keys of measured lessons.
    substitute: NotRequired[bool]  # Present if the AI made the move for an absent player.
    # Reviews from 0.1.0 lack the rest. `change` and `merit` are those of `Judgement`, in percentage points.
    change: NotRequired[float]
    merit: NotRequired[float]
    finding: NotRequired[list[Any]]  # A `Finding` as [kind, seat]. Present if `change` is negative.
    unused_potions: NotRequired[list[str]]  # On the last turn of a witch who died with potions: their actions.


class DecisionTrace(TypedDict):
    decisions: list[Decision]
    suspicion: SuspicionHistory


class StoredReview(DecisionTrace):
    """The content of `Review.packed`."""

    changes: list[ParameterChange]


class LessonCitation(TypedDict):
    key: str
    title: str
    text: str


class LessonChange(LessonCitation):
    kind: str
    before: float
    after: float


class SeatRole(TypedDict):
    seat: int
    role: str


class Suspect(TypedDict):
    seat: int
    percent: int


class DecisionReport(TypedDict):
    at: int
    seat: int
    when: str
    did: str
    target: SeatRole | None
    secrets: list[str]
    heard: list[str]
    deaths: list[str]
    sought: str  # The role that `suspects` estimates.
    suspects: list[Suspect]
    agreed: bool
    advice: str
    reasons: list[str]
    lessons: list[LessonCitation]
    verdict: Verdict
    verdict_text: str
    chance_change: float | None  # In percentage points, against the advice. None if the move is not judged.
    chance_text: str | None
    finding: str | None
    notes: list[str]
    substitute: bool
    reasoning: str | None


class SeatReport(SeatRole):
    decisions: list[DecisionReport]
    mattered_most: list[int]  # Indexes into `decisions`, the costliest mistake first.
    own_review: str | None


class TurningPointReport(TypedDict):
    at: int
    before: int
    after: int
    text: str


class BestPlayerReport(SeatRole):
    text: str


class CostlyHabit(TypedDict):
    """One kind of mistake, across a player's latest games."""

    finding: str
    title: str
    advice: str
    games: int  # In how many of `reviewed_games` it occurred.
    reviewed_games: int
    points: float  # Its mean cost in those games.
    game: str  # The id of the game in which it cost most.
    seat: int


class ReviewReport(TypedDict):
    winner: str
    played_by_generation: int | None
    taught_generation: int | None
    turning_point: TurningPointReport | None
    best_player: BestPlayerReport
    biggest_mistake: DecisionReport | None
    learned: list[LessonChange]
    suspicion: SuspicionHistory
    seats: list[SeatReport]
