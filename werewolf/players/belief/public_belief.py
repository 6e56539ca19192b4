"""A spectator's belief under one set of weights."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from werewolf.players.belief.inference import FloatArray, Posterior, get_constraint, get_deal_space
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.extraction import Observation


class PublicBelief:
    """It holds no secret, so seats with the same weights can share one. Inference runs only when it is queried."""

    def __init__(self, evidence: PublicEvidence, weights: Sequence[float]) -> None:
        self.evidence = evidence
        self.weights = weights
        self.space = get_deal_space(evidence.layout)
        self._cells = array("d", bytes(8 * evidence.layout.cell_count))  # Scalar updates are slow on a NumPy array.
        self._potential = np.frombuffer(self._cells)
        self._revision = (0, 0)
        self._posterior: Posterior | None = None
        self._wolf_probabilities: list[float] | None = None
        self._pack_gradient: tuple[int, FloatArray] | None = None

    def get_posterior(self) -> Posterior:
        evidence = self.evidence
        revision = len(evidence.entries), len(evidence.alive_history)
        if self._posterior is None or revision != self._revision:
            cells, weights = self._cells, self.weights
            for weight_index, cell, coefficient in evidence.entries[self._revision[0] :]:
                cells[cell] += weights[weight_index] * coefficient
            self._revision, self._wolf_probabilities, self._pack_gradient = revision, None, None
            self._posterior = self._infer_posterior(self._potential)
        return self._posterior

    def infer_adjusted_posterior(self, adjustment: FloatArray) -> Posterior:
        """Return the posterior with `adjustment` added to the potential."""
        self.get_posterior()
        return self._infer_posterior(self._potential + adjustment)

    def get_wolf_probabilities(self) -> list[float]:
        """Return a list indexed by seat; index 0 is unused."""
        posterior = self.get_posterior()
        if self._wolf_probabilities is None:
            self._wolf_probabilities = self.space.membership.dot(posterior.pack_probabilities).tolist()
        return self._wolf_probabilities

    def build_potential(self, observations: Iterable[Observation]) -> FloatArray:
        potential = np.zeros(len(self._cells))
        for weight_index, cell, coefficient in self.evidence.list_entries(observations):
            potential[cell] += self.weights[weight_index] * coefficient
        return potential

    def estimate_exposure(self, observations: Iterable[Observation], pack: Sequence[int]) -> float:
        """Return, to first order, how much `observations` would raise the log-probability of `pack`."""
        posterior, pack_index = self.get_posterior(), self.space.pack_indices[tuple(pack)]
        if self._pack_gradient is None or self._pack_gradient[0] != pack_index:
            self._pack_gradient = pack_index, posterior.get_cells_given_pack(pack_index) - posterior.expected_cells
        get_gradient, weights = self._pack_gradient[1].item, self.weights
        entries = self.evidence.list_entries(observations)
        return sum([weights[index] * coefficient * get_gradient(cell) for index, cell, coefficient in entries])

    def _infer_posterior(self, potential: FloatArray) -> Posterior:
        evidence = self.evidence
        constraint = get_constraint(evidence.layout, evidence.alive_history, evidence.state.rules)
        return self.space.infer_posterior(potential, constraint)
