"""One seat's belief: the public belief, conditioned on the seat's role and secrets."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from werewolf.players.belief.inference import FloatArray, Posterior, normalize_log_weights
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.features.catalogue import WEIGHT_INDEX
from werewolf.players.features.layout import PROOF_LOG_ODDS, WOLF_SLOT
from werewolf.players.features.private_state import PrivateState
from werewolf.players.features.public_state import PublicState

MIN_ROLE_PROBABILITY = 1e-12
FALSE_ACCUSER_LOG_ODDS = 4.0
VICTIM_WEIGHT_INDEX = WEIGHT_INDEX["reports_save", "witch_on_wolf"]  # The log-odds that a knife's victim is a wolf.


class SeatBelief:
    """The belief of `seat` if it has `role` and adds `wolf_log_odds` to some seats' odds of being a wolf.

    It reweights the packs of the public posterior, and so needs no inference of its own.
    """

    def __init__(self, posterior: Posterior, seat: int, role: str, wolf_log_odds: Mapping[int, float]) -> None:
        space = posterior.space
        layout, membership = space.layout, space.membership
        log_weights = posterior.pack_log_weights
        if seat and role not in layout.board.wolf_roles:
            marginals = posterior.marginals[seat]
            if slots := layout.list_slots(role):
                likelihoods = marginals[slots[0]]
            else:
                likelihoods = 1 - np.add.reduce(marginals[: 1 + len(layout.gods)])
            log_weights = log_weights + np.log(np.maximum(likelihoods, MIN_ROLE_PROBABILITY))
            log_weights -= 2 * PROOF_LOG_ODDS * membership[seat]
        if wolf_log_odds:
            log_odds = np.zeros(len(membership), membership.dtype)
            for other, value in wolf_log_odds.items():
                log_odds[other] = value
            log_weights = log_weights + log_odds.dot(membership)
        self.posterior = posterior
        self._seat, self._role = seat, role
        self._pack_probabilities = normalize_log_weights(log_weights)
        self.wolf: list[float] = membership.dot(self._pack_probabilities).tolist()  # Exact, and indexed by seat.

    @cached_property
    def _slot_probabilities(self) -> FloatArray:
        """Exact for a wolf or a spectator. For a good seat, the gods' seats given the pack ignore its own role."""
        layout = self.posterior.space.layout
        probabilities = self.posterior.marginals.dot(self._pack_probabilities)
        if self._seat and self._role not in layout.board.wolf_roles:
            gods = probabilities[:, 1 : 1 + len(layout.gods)]
            gods[self._seat] = 0
            gods /= np.maximum(np.add.reduce(gods), MIN_ROLE_PROBABILITY)
            for slot in layout.list_slots(self._role)[:1]:
                probabilities[:, slot] = 0
                probabilities[self._seat, slot] = 1
        return probabilities

    @cached_property
    def god(self) -> list[float]:
        """Each seat's probability of being any god."""
        gods = self._slot_probabilities[:, 1 : 1 + len(self.posterior.space.layout.gods)]
        return np.minimum(np.add.reduce(gods, 1), 1 - self._slot_probabilities[:, WOLF_SLOT]).tolist()

    def estimate_role(self, role: str) -> list[float]:
        """Return each seat's probability of having `role`; all zeros if the board lacks it."""
        return self._slot_probabilities[:, self.posterior.space.layout.list_slots(role)].sum(1).tolist()


class PrivateBelief:
    def __init__(self, private: PrivateState, public: PublicBelief) -> None:
        self.private = private
        self.public = public
        self._cached: tuple[tuple[int, int, int], SeatBelief] | None = None

    def get_belief(self) -> SeatBelief:
        private, posterior = self.private, self.public.get_posterior()
        revision = private.seat, len(private.checks), len(private.victims)
        if self._cached is None or self._cached[0] != revision or self._cached[1].posterior is not posterior:
            self._cached = revision, SeatBelief(posterior, private.seat, private.role, self._get_wolf_log_odds())
        return self._cached[1]

    def clear_cache(self) -> None:
        self._cached = None

    def infer_role_probabilities(self, role: str, adjustment: FloatArray | None = None) -> list[float]:
        """Return each seat's exact probability of having `role`, where `wolf` is any wolf role."""
        private, layout = self.private, self.public.evidence.layout
        secrets = np.zeros(layout.shape)
        for seat, log_odds in self._get_wolf_log_odds().items():
            secrets[seat, WOLF_SLOT, 0] = log_odds
        if private.seat:
            secrets[private.seat, :, 0] -= PROOF_LOG_ODDS
            own_slots = layout.list_slots(private.role) + [WOLF_SLOT] * (private.role in layout.board.wolf_roles)
            secrets[private.seat, own_slots, 0] = PROOF_LOG_ODDS
        potential = secrets.ravel() if adjustment is None else secrets.ravel() + adjustment
        posterior = self.public.infer_adjusted_posterior(potential)
        probabilities = posterior.marginals.dot(posterior.pack_probabilities)
        if role in layout.board.villager_roles:
            return np.maximum(1 - probabilities[:, : 1 + len(layout.gods)].sum(1), 0).tolist()
        return probabilities[:, layout.list_slots(role)].sum(1).tolist()

    def _get_wolf_log_odds(self) -> dict[int, float]:
        private = self.private
        if private.pack:
            return dict.fromkeys(private.pack, 2 * PROOF_LOG_ODDS)
        log_odds = dict.fromkeys(private.victims.values(), self.public.weights[VICTIM_WEIGHT_INDEX])
        return log_odds | get_check_log_odds(private.public, private.seat, private.checks)


def get_check_log_odds(state: PublicState, seat: int, checks: Mapping[int, bool]) -> dict[int, float]:
    """Return what a good `seat` learns from its own `checks`, and from being reported as a wolf."""
    log_odds = dict.fromkeys(state.list_accusing_seers(seat), FALSE_ACCUSER_LOG_ODDS)
    return log_odds | {target: PROOF_LOG_ODDS if is_wolf else -PROOF_LOG_ODDS for target, is_wolf in checks.items()}
