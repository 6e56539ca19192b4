"""The value table, exact strategy evaluation, the `master` strategy and bid reviews."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog

from bidding.protocol.peer import play_in_process
from bidding.strategies.master import compute_master_distribution, list_safe_bids
from bidding.strategies.opponent_model import list_observed_bids
from bidding.strategies.strategy import Strategy
from bidding.theory import value_table
from bidding.theory.evaluation import compute_exploitability, compute_outcome_probabilities
from bidding.theory.positions import Position, Situation, compute_endgame_payoffs
from bidding.theory.review import review_bids
from tests.bidding.helpers import EXAMPLE_BIDS

MASTER = Strategy.parse("master")


def create_master_with_history(bids, points=100, rounds=5):
    return Strategy.parse("master", tuple(list_observed_bids(bids, points, rounds) * 3))


def solve_with_scipy(payoffs):
    row_count, column_count = payoffs.shape
    return 1 / linprog(np.ones(row_count), -(payoffs + 2).T, -np.ones(column_count)).fun - 2


def sample_situation(rng, points, rounds_left):
    """Return the situation after small random bids by both players, with `rounds_left` rounds remaining."""
    situation = Situation.create_initial(points, 5)
    while situation.position.rounds_left > rounds_left:
        _, own_pool, opponent_pool, _ = situation.position
        situation = situation.apply_bids(rng.randint(0, own_pool // 6), rng.randint(0, opponent_pool // 6))
    return situation


def test_default_table_matches_scipy():
    rng, table = Random(1), value_table.load_default_table()
    for _ in range(60):
        position = sample_situation(rng, rng.choice(value_table.SOLVED_POOL_SIZES), rng.randint(2, 4)).position
        assert table.get_value(position) == pytest.approx(solve_with_scipy(table.get_payoffs(position)), abs=3e-5)


def test_rebuilt_table_matches_default_table(tmp_path):
    value_table.build_value_table((12,)).save(tmp_path / "small")
    small_table = value_table.ValueTable.load(tmp_path / "small")
    for own_pool, opponent_pool in np.ndindex(13, 13):
        for lead in range(max(own_pool, opponent_pool) - 12, 13 - max(own_pool, opponent_pool)):
            position = Position(3, own_pool, opponent_pool, lead)
            assert small_table.get_value(position) == pytest.approx(
                value_table.load_default_table().get_value(position), abs=1e-4
            )


def test_worst_case_value_of_opening_bids():
    worst_values = value_table.load_default_table().get_payoffs(Position(5, 100, 100, 0)).min(axis=1)
    assert worst_values[[0, 1, 2, 10]] == pytest.approx([-1, 0, -0.002, -0.25], abs=1e-3)


@pytest.mark.parametrize("name", ["even", "fixed", "percent", "sequence", "random"])
def test_simple_strategies_are_exploitable(name):
    assert compute_exploitability(Strategy.parse(name).get_distribution, 20, 4) > 0.8


def test_master_is_unexploitable_at_solved_size(monkeypatch, request):
    """Exhaustive for a 20-point table. `benchmarks.bidding --exploitability` does the same at 50 points."""
    table = value_table.build_value_table((20,))
    monkeypatch.setattr(value_table, "SOLVED_POOL_SIZES", (20,))
    monkeypatch.setattr("bidding.strategies.master.load_default_table", lambda: table)
    compute_master_distribution.cache_clear()
    request.addfinalizer(compute_master_distribution.cache_clear)
    assert compute_exploitability(MASTER.get_distribution, 20, 5) <= 0.001


@pytest.mark.parametrize("seed", range(8))
def test_master_is_unexploitable_at_unsolved_sizes_for_any_history(seed):
    rng = Random(seed)
    points, rounds = (
        (rng.randint(10, 30), rng.randint(4, 9)) if seed % 2 else (rng.randint(31, 1000), 2 + seed % 4 // 2)
    )
    master = create_master_with_history([rng.randint(0, points // rounds) for _ in range(rounds)], points, rounds)
    assert compute_exploitability(master.get_distribution, points, rounds) <= 1e-5


def test_safe_bids_preserve_invariant_and_guarantee_draw():
    def satisfies_invariant(position):
        return position.lead > 0 or (position.lead == 0 and position.own_pool <= position.opponent_pool)

    rng = Random(2)
    for _ in range(150):
        opponent_pool = rng.choice((rng.randint(0, 9), rng.randint(0, 1000)))
        own_pool = min(1000, max(0, opponent_pool + rng.choice((rng.randint(-3, 3), rng.randint(-999, 999)))))
        position = Position(3, own_pool, opponent_pool, rng.choice((0, 1, 2, rng.randint(0, 50))))
        if satisfies_invariant(position):
            for bid in list_safe_bids(position)[[0, -1]]:
                assert all(satisfies_invariant(position.apply_bids(bid, reply)) for reply in range(opponent_pool + 1))
            distribution = MASTER.get_distribution(Situation(position._replace(rounds_left=2), 1000, 50))
            assert (
                np.array(list(distribution.values())) @ compute_endgame_payoffs(position, list(distribution))
            ).min() > -1e-4


@pytest.mark.parametrize("points", value_table.SOLVED_POOL_SIZES)
def test_master_guarantees_position_value_for_any_history(points):
    rng, table = Random(points), value_table.load_default_table()
    for _ in range(60):
        situation = sample_situation(rng, points, rng.randint(2, 5))
        distribution = create_master_with_history(
            [rng.randint(0, points // 4) for _ in range(5)], points
        ).get_distribution(situation)
        guaranteed_value = (
            np.array(list(distribution.values())) @ table.get_payoffs(situation.position)[list(distribution)]
        ).min()
        tolerance = 7e-4 if situation.position.rounds_left == 5 else 6e-5
        assert (
            guaranteed_value
            >= (0 if situation.opponent_bids_evenly else table.get_value(situation.position)) - tolerance
        )


@pytest.mark.parametrize("points", value_table.SOLVED_POOL_SIZES)
def test_master_always_beats_even_strategy(points):
    for master in (MASTER, create_master_with_history([1, 2, 30, 3], points)):
        assert compute_outcome_probabilities(
            master.get_distribution, Strategy.parse("even").get_distribution, points, 5
        )["won"] == pytest.approx(1)


@pytest.mark.parametrize("points", value_table.SOLVED_POOL_SIZES)
def test_master_varies_opening_and_usually_beats_random_strategy(points):
    rng = Random(3)
    bidders = (MASTER.create_bidder(rng), Strategy.parse("random").create_bidder(rng))
    boards = [play_in_process(*bidders, options={"total_points": points})[0].board for _ in range(600)]
    assert Counter(board.leader for board in boards)["host"] >= 0.7 * len(boards)
    assert len({board.bids[0]["host"] for board in boards}) >= 6


def test_master_exploits_repeated_bids():
    bids = [10, 10, 10, 33]
    repeating_policy = Strategy("sequence", tuple(bids)).get_distribution
    before, after = (
        compute_outcome_probabilities(master.get_distribution, repeating_policy, 100, 5)["won"]
        for master in (MASTER, create_master_with_history(bids))
    )
    assert after > before + 0.1


def test_review_of_example_match():
    host, guest = review_bids(100, EXAMPLE_BIDS), review_bids(100, [bids[::-1] for bids in EXAMPLE_BIDS])
    assert (host[0]["chance_before"], host[-1]["chance_after"]) == (0.5, 0)
    assert [entry["chance_after"] for entry in host] == pytest.approx([1 - entry["chance_after"] for entry in guest])
    assert (host[0]["verdict"], host[0]["perfect"][0]["bid"], host[-1]["verdict"]) == ("blunder", 1, "forced")
    assert host[0]["hindsight_bid"] == 19
    assert review_bids(100, [(1, 20)])[0]["verdict"] == "sound"
