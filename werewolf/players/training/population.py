"""Who sits at a training table. Seats are filled before the deal, so that no style can come to mean a role."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from werewolf.players.base import PlayerFactory
from werewolf.players.builtin import ModelParameters
from werewolf.players.scripted.people import draw_human_style
from werewolf.players.scripted.styles import Style, draw_clumsy_style, draw_style
from werewolf.players.scripted.textbook import Textbook
from werewolf.players.training.simulation import Occupant, PolicySeat, Table
from werewolf.rules import Board

type Opponent = ModelParameters | PlayerFactory

LEARNER_SHARES = (0.1, 0.1, 0.15, 0.2, 0.3, 0.85)  # The probability that a seat is the learner's, by table.
OPPONENT_LEARNER_SHARE = 0.5
UNIFORM_TABLE_RATE = 0.4  # How often all other seats have the same occupant.
OCCUPANT_WEIGHTS = {"script": 9, "human": 4, "textbook": 3, "clumsy": 1, "past_generation": 1, "exploiter": 2}
OMITTED_CLAIMS = (  # A learner's manner of speaking.
    *[frozenset[str]()] * 5,
    frozenset({"suspect", "trust"}),
    frozenset({"trust", "vote"}),
    frozenset({"suspect", "trust", "vote"}),
)
RULE_VARIANTS = (  # Overrides of a board's default options.
    *[None] * 7,
    "club",
    "club",
    {"sheriff": False, "wolves_win_on_majority": True},
)


@dataclass(frozen=True)
class Population:
    boards: Sequence[Board]
    past_generations: Sequence[ModelParameters] = ()
    opponent: Opponent | None = None  # If set, it has every seat that the learner does not.

    def draw_table(self, rng: Random, learner: ModelParameters) -> tuple[Table, dict[int, Occupant]]:
        board = rng.choice(self.boards)
        options = board.parse_options(rng.choice(RULE_VARIANTS) if self.opponent is None else None)
        occupants = self._draw_occupants(rng, board.seats, learner)
        return Table.draw(rng, board, options), occupants

    def _draw_occupants(self, rng: Random, seats: Sequence[int], learner: ModelParameters) -> dict[int, Occupant]:
        if self.opponent is not None:
            other = PolicySeat(self.opponent) if isinstance(self.opponent, ModelParameters) else self.opponent
            learning_seat = PolicySeat(learner, explores=True, uses_words=other is self.opponent)
            return {seat: learning_seat if rng.random() < OPPONENT_LEARNER_SHARE else other for seat in seats}
        learner_share = rng.choice(LEARNER_SHARES)
        past_generation = rng.choice([ModelParameters.blank(), *self.past_generations])
        shared = self._draw_other(rng, learner, past_generation) if rng.random() < UNIFORM_TABLE_RATE else None
        return {
            seat: PolicySeat(learner, explores=True, omitted_claims=rng.choice(OMITTED_CLAIMS))
            if rng.random() < learner_share
            else shared or self._draw_other(rng, learner, past_generation)
            for seat in seats
        }

    def _draw_other(self, rng: Random, learner: ModelParameters, past_generation: ModelParameters) -> Occupant:
        match rng.choices(list(OCCUPANT_WEIGHTS), list(OCCUPANT_WEIGHTS.values()))[0]:
            case "human":
                return draw_human_style(rng)
            case "textbook":
                return Textbook
            case "clumsy":
                return draw_clumsy_style(rng)
            case "past_generation":
                return PolicySeat(past_generation)
            case "exploiter" if learner.exploiters:
                return Style.from_habits(rng.choice(learner.exploiters))
        return draw_style(rng)
