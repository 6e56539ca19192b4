"""A finished game as a training example: the belief at each checkpoint, compared with the deal."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from werewolf.players.belief.inference import FloatArray, Posterior, get_constraint, get_deal_space
from werewolf.players.builtin.parameters import ModelParameters
from werewolf.players.features.catalogue import FEATURES, PROOF_WEIGHT_INDEX
from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, Checkpoint, PublicEvidence
from werewolf.players.features.public_state import Rules
from werewolf.rules import DEFAULT_BOARD, Board, Event, Game


class FinishedGame(NamedTuple):
    events: Sequence[Event]  # They end with `game_over`. Private events are ignored.
    rules: Rules = frozendict()
    board: Board = DEFAULT_BOARD
    names: Mapping[str, str] | None = None

    @staticmethod
    def from_game(game: Game, names: Mapping[str, str] | None = None) -> FinishedGame:
        return FinishedGame([event for _, event in game.events], game.options.to_dict(), game.board, names)


class Example:
    def __init__(self, evidence: PublicEvidence, roles: Mapping[int, str]) -> None:
        self.rules = evidence.state.rules
        self.roles = roles
        self.checkpoints = evidence.checkpoints
        self.space = get_deal_space(evidence.layout)
        counts = Counter(observation[0] for observation in evidence.observations)
        self.observation_counts = np.array([counts.get(key, 0) for key in FEATURES])
        weight_indices, cells, coefficients = zip(*evidence.entries, strict=True) if evidence.entries else ((), (), ())
        self._weight_indices, self._cells = np.array(weight_indices, np.intp), np.array(cells, np.intp)
        self._coefficients = np.array(coefficients, float)

    @staticmethod
    def from_game(game: FinishedGame) -> Example:
        evidence = PublicEvidence(game.board, game.rules, game.names)
        for event in game.events:
            if event["kind"] in PUBLIC_EVENT_KINDS:
                evidence.add_event(event)
            elif event["kind"] == "game_over":
                return Example(evidence, {int(seat): role for seat, role in event["roles"].items()})
        raise ValueError("`events` has no `game_over` event; only a finished game can be learned from.")

    @property
    def checkpoint_weight(self) -> float:
        """A game's checkpoints share their evidence, so together they count as fewer independent samples."""
        return 1 / math.sqrt(len(self.checkpoints) or 1)

    def iterate_posteriors(self, parameters: ModelParameters) -> Iterator[tuple[Checkpoint, Posterior]]:
        layout = self.space.layout
        values = np.array(parameters.get_weights(self.rules)).take(self._weight_indices) * self._coefficients
        for checkpoint in self.checkpoints:
            count = checkpoint.entry_count
            potential = np.bincount(self._cells[:count], values[:count], layout.cell_count).astype(float, copy=False)
            constraint = get_constraint(layout, checkpoint.alive_history, self.rules)
            yield checkpoint, self.space.infer_posterior(potential, constraint)

    def compute_gradients(self, parameters: ModelParameters) -> FloatArray:
        """Return the gradient of the deal's log-probability by [checkpoint, row of weights, term]."""
        actual = self.space.encode_deal(self.roles)
        gradients = np.zeros((len(self.checkpoints), *parameters.weights.shape))
        row_count = 1 if self.rules["sheriff"] else 2
        for index, (checkpoint, posterior) in enumerate(self.iterate_posteriors(parameters)):
            count = checkpoint.entry_count
            errors = (actual - posterior.expected_cells).take(self._cells[:count]) * self._coefficients[:count]
            by_weight = np.bincount(self._weight_indices[:count], errors, PROOF_WEIGHT_INDEX + 1)
            gradients[index, :row_count] = by_weight[:PROOF_WEIGHT_INDEX]
        return gradients
