"""Exact inference over all deals, without enumerating them.

Twelve seats have up to millions of deals but only 495 packs. Given the pack, the gods are assigned to the other seats
with independent weights. That sum is computed for all packs at once: the gods are split into two halves, each half is
assigned to every tuple of seats, and a disjointness matrix joins the halves. The pack is the last axis of every array.
"""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import combinations, permutations
from math import factorial
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import FIFOCache, cached
from numpy.typing import NDArray

from werewolf.players.features.evidence import AliveHistory
from werewolf.players.features.layout import WOLF_SLOT, Layout
from werewolf.players.features.public_state import Rules

type FloatArray = NDArray[np.floating]

DTYPE = np.float32  # Twice as fast as float64 on twelve seats. Probabilities are accurate to about 1e-5.
MIN_WEIGHT = 1e-37
IMPOSSIBLE_LOG_WEIGHT = -1000.0
CONSTRAINT_CACHE_BYTES = 8 * 2**20  # For all boards together. A constraint of `idiot-12` takes up to 0.7 MB.
CACHE_ENTRY_OVERHEAD_BYTES = 1000


class Assignments:
    """Every assignment of the roles `role_indices` to distinct positions, grouped by the set of positions used."""

    def __init__(self, role_indices: range, role_count: int, position_count: int) -> None:
        subsets = list(combinations(range(position_count), len(role_indices)))
        tuples = [ordering for subset in subsets for ordering in permutations(subset)]
        self.role_count = len(role_indices)
        self.group_shape = (len(subsets), factorial(len(role_indices)), -1)
        self.subsets = np.array(
            [[position in subset for position in range(position_count)] for subset in subsets], DTYPE
        )
        # For each role, its row in an array of shape (roles * positions, packs) under each assignment.
        self.rows = [
            np.array([role * position_count + positions[index] for positions in tuples])
            for index, role in enumerate(role_indices)
        ]
        self.row_matrix = np.zeros((role_count * position_count, len(tuples)), DTYPE)
        for rows in self.rows:
            self.row_matrix[rows, range(len(tuples))] = 1

    def multiply_weights(self, weights: FloatArray) -> FloatArray:
        """Return each assignment's weight, with the shape (subsets, orderings, packs)."""
        product = weights.take(self.rows[0], 0) if self.rows else np.ones(weights.shape[1], DTYPE)
        for rows in self.rows[1:]:
            product *= weights.take(rows, 0)
        return product.reshape(self.group_shape)

    def sum_by_row(self, assignment_weights: FloatArray) -> FloatArray:
        return self.row_matrix.dot(assignment_weights.reshape(self.row_matrix.shape[1], -1))


class HalfMasks(NamedTuple):
    """For one half of the gods, by a number of dead gods, a subset of positions and a pack."""

    has_dead_count: FloatArray  # 1 if the subset holds that number of dead seats.
    allows_dead_count: FloatArray  # 1 if the game continues if the other half holds that number.


class Constraint(NamedTuple):
    """The deals in which no side has won yet."""

    pack_log_weights: FloatArray
    god_masks: tuple[HalfMasks, HalfMasks] | None

    def count_bytes(self) -> int:
        mask_bytes = sum(mask.nbytes for masks in self.god_masks or () for mask in masks)
        return self.pack_log_weights.nbytes + mask_bytes + CACHE_ENTRY_OVERHEAD_BYTES


class DealSpace:
    """The index arrays of one layout."""

    def __init__(self, layout: Layout) -> None:
        seats, slot_count, god_count = layout.board.seats, len(layout.slots), len(layout.gods)
        packs = list(combinations(seats, layout.board.wolf_count))
        self.layout = layout
        self.pack_indices = {pack: index for index, pack in enumerate(packs)}
        # Row 0 is all ones, to match `other` 0 in a potential.
        self.membership = np.array([[True, *(seat in pack for seat in seats)] for pack in packs], DTYPE).T.copy()
        self._wolf_seats = np.array(packs).T
        self._good_seats = np.array([[seat for seat in seats if seat not in pack] for pack in packs]).T

        def index_slots(slot_seats: NDArray[np.int64], slots: range) -> NDArray[np.int64]:
            rows = [slot_seats * slot_count + slot for slot in slots]
            return np.array(rows, int).reshape(-1, len(packs)) * len(packs) + np.arange(len(packs))

        self._wolf_cells = index_slots(self._wolf_seats, range(WOLF_SLOT, 1))
        self._god_cells = index_slots(self._good_seats, range(1, 1 + god_count))
        self._special_cells = index_slots(self._wolf_seats, range(1 + god_count, slot_count))
        self._left = Assignments(range(god_count // 2), god_count, len(self._good_seats))
        self._right = Assignments(range(god_count // 2, god_count), god_count, len(self._good_seats))
        self._disjoint = (self._left.subsets @ self._right.subsets.T == 0).astype(DTYPE)
        special_count = len(layout.special_wolves)
        self._special = Assignments(range(special_count), special_count, len(self._wolf_seats))
        self._wolf_marginals = np.zeros((layout.shape[0] * slot_count, len(packs)), DTYPE)
        self._wolf_marginals.put(self._wolf_cells, 1)

    def infer_posterior(self, potential: FloatArray, constraint: Constraint | None = None) -> Posterior:
        scores = potential.astype(DTYPE).reshape(-1, len(self.membership)).dot(self.membership)
        marginals = self._wolf_marginals.copy()
        log_weights = np.add.reduce(scores.take(self._wolf_cells))

        weights = _exponentiate(scores.take(self._god_cells), len(self._good_seats), log_weights)
        left, right = self._left.multiply_weights(weights), self._right.multiply_weights(weights)
        left_sums, right_sums = np.add.reduce(left, 1), np.add.reduce(right, 1)
        if constraint and constraint.god_masks:
            left_masks, right_masks = constraint.god_masks
            left_partners = _join_masked(self._disjoint, right_sums, right_masks, left_masks)
            right_partners = _join_masked(self._disjoint.T, left_sums, left_masks, right_masks)
        else:
            left_partners, right_partners = self._disjoint.dot(right_sums), self._disjoint.T.dot(left_sums)
        totals = np.add.reduce(left_sums * left_partners) + MIN_WEIGHT
        left *= left_partners[:, None]
        right *= right_partners[:, None]
        marginals.ravel()[self._god_cells] = (self._left.sum_by_row(left) + self._right.sum_by_row(right)) / totals
        log_weights += np.log(totals)

        if self._special.role_count:
            weights = _exponentiate(scores.take(self._special_cells), len(self._wolf_seats), log_weights)
            special = self._special.multiply_weights(weights)
            totals = special.sum((0, 1)) + MIN_WEIGHT
            marginals.ravel()[self._special_cells] = self._special.sum_by_row(special) / totals
            log_weights += np.log(totals)
        if constraint:
            log_weights += constraint.pack_log_weights
        return Posterior(self, log_weights, marginals.reshape(*self.layout.shape[:2], -1))

    def encode_deal(self, roles: Mapping[int, str]) -> FloatArray:
        """Return 1 for each cell of a potential that applies to the deal `roles`, and 0 for the others."""
        layout = self.layout
        cells, is_wolf = np.zeros(layout.shape), self.membership[:, self.get_pack_index(roles)]
        for seat, role in roles.items():
            slots = layout.list_slots(role)
            for slot in slots:
                cells[seat, slot] = is_wolf / len(slots)
            if is_wolf[seat]:
                cells[seat, WOLF_SLOT] = is_wolf
        return cells.ravel()

    def get_pack_index(self, roles: Mapping[int, str]) -> int:
        wolf_roles = self.layout.board.wolf_roles
        return self.pack_indices[tuple(seat for seat in sorted(roles) if roles[seat] in wolf_roles)]

    @cached(FIFOCache(CONSTRAINT_CACHE_BYTES, Constraint.count_bytes), key=lambda *key: key, lock=Lock())
    def get_constraint(self, alive_history: AliveHistory, wins_by_side: bool, wins_on_majority: bool) -> Constraint:
        layout, is_possible = self.layout, np.ones(self.membership.shape[1], bool)
        for alive in alive_history:
            wolf_counts = self.membership[list(alive)].sum(0)
            max_wolf_count = len(alive) // 2 if wins_on_majority else len(alive) - 1
            is_possible &= (wolf_counts > 0) & (wolf_counts <= max_wolf_count)
        pack_log_weights = ~is_possible * DTYPE(IMPOSSIBLE_LOG_WEIGHT)
        god_count, villager_count = len(layout.gods), layout.villager_count
        if not wins_by_side or layout.seat_count - len(alive_history[-1]) < min(god_count, villager_count):
            return Constraint(pack_log_weights, None)
        is_dead = np.ones(layout.seat_count + 1, DTYPE)
        is_dead[list(alive_history[-1])] = 0
        dead_positions = is_dead[self._good_seats]
        min_dead_gods = dead_positions.sum(0) - villager_count + 1  # Fewer would leave no villager alive.

        def build_masks(half: Assignments, other_half: Assignments) -> HalfMasks:
            dead_counts = half.subsets.dot(dead_positions)
            totals = dead_counts + np.arange(other_half.role_count + 1, dtype=DTYPE)[:, None, None]
            has_dead_count = dead_counts == np.arange(half.role_count + 1, dtype=DTYPE)[:, None, None]
            return HalfMasks(
                has_dead_count.astype(DTYPE), ((totals < god_count) & (totals >= min_dead_gods)).astype(DTYPE)
            )

        return Constraint(
            pack_log_weights, (build_masks(self._left, self._right), build_masks(self._right, self._left))
        )


class Posterior:
    def __init__(self, space: DealSpace, pack_log_weights: FloatArray, marginals: FloatArray) -> None:
        self.space = space
        self.pack_log_weights = pack_log_weights
        self.marginals = marginals  # [seat, slot, pack] is the probability of the role given the pack.

    @cached_property
    def pack_probabilities(self) -> FloatArray:
        return normalize_log_weights(self.pack_log_weights)

    @cached_property
    def expected_cells(self) -> FloatArray:
        """The probability that each cell of a potential applies."""
        marginals = self.marginals.reshape(-1, self.marginals.shape[2])
        return marginals.dot((self.space.membership * self.pack_probabilities).T).ravel()

    def get_cells_given_pack(self, pack_index: int) -> FloatArray:
        return np.outer(self.marginals[:, :, pack_index], self.space.membership[:, pack_index]).ravel()


def normalize_log_weights(log_weights: FloatArray) -> FloatArray:
    weights = np.exp(log_weights - np.maximum.reduce(log_weights))
    return weights / np.add.reduce(weights)


def _exponentiate(scores: FloatArray, position_count: int, log_weights: FloatArray) -> FloatArray:
    """Exponentiate `scores` in place, after moving each role's maximum into the packs' `log_weights`."""
    by_role = scores.reshape(-1, position_count, len(log_weights))
    maxima = np.maximum.reduce(by_role, 1, keepdims=True)
    by_role -= maxima
    log_weights += np.add.reduce(maxima)[0]
    return np.exp(scores, out=scores)


def _join_masked(disjoint: FloatArray, sums: FloatArray, masks: HalfMasks, other_masks: HalfMasks) -> FloatArray:
    """For each subset of the other half, add up the `sums` of the disjoint subsets with which the game continues."""
    partners = disjoint @ (sums * masks.has_dead_count)
    partners *= other_masks.allows_dead_count
    return np.add.reduce(partners)


@lru_cache(maxsize=32)
def get_deal_space(layout: Layout) -> DealSpace:
    return DealSpace(layout)


def get_constraint(layout: Layout, alive_history: AliveHistory, rules: Rules) -> Constraint | None:
    if not alive_history:
        return None
    wins_on_majority = bool(rules["wolves_win_on_majority"])
    # Only a majority can be lost again, so without that rule the last entry implies the earlier ones.
    history = alive_history if wins_on_majority else alive_history[-1:]
    return get_deal_space(layout).get_constraint(history, rules["win_condition"] == "side", wins_on_majority)
