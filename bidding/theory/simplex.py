"""A dense simplex solver for small linear programs and matrix games.

Building the value table takes about 300,000 programs of at most 101 × 101, for which a general solver's setup time
exceeds this solver's total time. The tests compare its results with SciPy's.
"""

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]

TOLERANCE = 1e-9
MAX_PIVOTS = 2000  # Far above the observed maximum. Callers verify the solution, so stopping early is safe.
# The programs are highly degenerate. Perturbing each bound by a distinct amount prevents cycling.
BOUND_PERTURBATIONS = np.random.default_rng(0).uniform(1e-7, 2e-7, 1024)


def solve_linear_program(
    objective: FloatArray, matrix: FloatArray, bounds: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the x ≥ 0 that maximizes objective·x subject to matrix·x ≤ bounds, and the dual. Requires bounds ≥ 0."""
    row_count, column_count = matrix.shape
    tableau = np.zeros((row_count + 1, column_count + 1))
    tableau[:-1, :-1] = matrix
    tableau[:-1, -1] = bounds + BOUND_PERTURBATIONS[:row_count]
    tableau[-1, :-1] = -objective
    reduced_costs, right_hand_side = tableau[-1, :-1], tableau[:-1, -1]
    nonbasic, basic = list(range(column_count)), list(range(column_count, column_count + row_count))
    for _ in range(MAX_PIVOTS):
        column = int(reduced_costs.argmin())
        if reduced_costs[column] > -TOLERANCE:
            break
        pivot_column = tableau[:, column].copy()
        row = int((pivot_column[:-1] / np.maximum(right_hand_side, 1e-14)).argmax())
        tableau[:, column] = 0
        tableau[row, column] = 1
        pivot_row = tableau[row] / pivot_column[row]
        tableau -= pivot_column[:, None] * pivot_row
        tableau[row] = pivot_row
        nonbasic[column], basic[row] = basic[row], nonbasic[column]
    primal, dual = np.zeros((2, column_count + row_count))
    primal[basic], dual[nonbasic] = right_hand_side, reduced_costs
    return primal[:column_count].clip(0), dual[column_count:].clip(0)


def solve_matrix_game(payoffs: FloatArray) -> tuple[float, FloatArray]:
    """Return the value of a zero-sum game with `payoffs` in [-1, 1], and the row player's optimal mixed strategy."""
    row_count, column_count = payoffs.shape
    row_minima = payoffs.min(axis=1)
    lower_bound, upper_bound = row_minima.max(), payoffs.max(axis=0).min()
    strategy = (np.arange(row_count) == row_minima.argmax()).astype(np.float64)
    if upper_bound - lower_bound > TOLERANCE:
        column_weights, row_weights = solve_linear_program(np.ones(column_count), payoffs + 2, np.ones(row_count))
        strategy = row_weights / row_weights.sum()
        lower_bound, upper_bound = (strategy @ payoffs).min(), (payoffs @ column_weights).max() / column_weights.sum()
    # The two players' strategies bound the value from both sides, regardless of rounding errors in the solver.
    if not upper_bound - lower_bound < 1e-5:
        raise ArithmeticError(f"The game value did not converge: its bounds are {lower_bound} and {upper_bound}.")
    return float(lower_bound), strategy


def find_best_safe_strategies(payoffs: FloatArray, objectives: FloatArray, concession: float = 0) -> list[FloatArray]:
    """For each objective, return the maximizing mixed strategy that guarantees the game value minus `concession`."""
    payoffs = payoffs[:, np.append(True, np.diff(payoffs).any(axis=0))]
    value, equilibrium = solve_matrix_game(payoffs)
    lower_bound = value - concession
    constraints = np.vstack([lower_bound - payoffs.T, np.ones(len(payoffs))])
    bounds = np.append(np.zeros(payoffs.shape[1]), 1)
    strategies = []
    for objective in objectives:
        strategy, _ = solve_linear_program(objective - objective.min() + 1, constraints, bounds)
        strategy[strategy < 1e-4] = 0  # Remove artifacts of `BOUND_PERTURBATIONS`.
        is_verified = strategy.sum() > 0.99 and (strategy @ payoffs).min() > lower_bound - 2e-5
        strategies.append(strategy / strategy.sum() if is_verified else equilibrium)
    return strategies
