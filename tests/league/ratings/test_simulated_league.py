"""Rates simulated players of known strength with the production rating code.

The simulation deliberately differs from the rating model: its noise is logistic, and all seats have equal weight.
"""

import math
from random import Random
from statistics import mean
from types import SimpleNamespace

from scipy.stats import spearmanr

from league.ratings.models import Ladder, Result
from league.ratings.skill import INITIAL_ADVANTAGE, compute_first_side_win_probability
from league.ratings.standings_updater import StandingsUpdater

WOLVES_ADVANTAGE = math.log(70 / 30)
AI_PLAYER_ID = -1


def simulate_game(updater, rng, strength, village, wolves, variant="", wolves_advantage=WOLVES_ADVANTAGE):
    lead = sum(strength[player] for player in wolves) - sum(strength[player] for player in village)
    winner = "wolves" if rng.random() < 1 / (1 + math.exp(-lead - wolves_advantage)) else "village"
    seats = [
        SimpleNamespace(
            player_id=player, side=side, role="", result="won" if side == winner else "lost", abandoned=False, stats={}
        )
        for side, players in (("village", village), ("wolves", wolves))
        for player in players
    ]
    updater.apply_result(Result(variant=variant), None, seats)


def create_updater():
    return StandingsUpdater(Ladder(kind="werewolf"))


def list_ratings(updater, players):
    return [updater.standings[None, player].rating for player in players]


def test_ratings_correlate_with_true_strength():
    rng, updater = Random(1), create_updater()
    strength = {player: (player - 9.5) / 15 for player in range(20)}
    for _ in range(2000):
        lineup = rng.sample(range(20), 9)
        simulate_game(updater, rng, strength, lineup[:6], lineup[6:])
    assert spearmanr(list_ratings(updater, range(20)), range(20)).statistic > 0.9


def test_players_with_only_ai_opponents_are_ranked_correctly():
    rng, updater = Random(2), create_updater()
    strength = {AI_PLAYER_ID: 0, **{player: (player - 2) * 0.6 for player in range(5)}}
    for game_index in range(1500):
        lineup = rng.sample([game_index % 5] + [AI_PLAYER_ID] * 8, 9)
        simulate_game(updater, rng, strength, lineup[:6], lineup[6:])
    estimated_ratings = list_ratings(updater, range(5))
    assert estimated_ratings == sorted(estimated_ratings)
    assert estimated_ratings[1] < list_ratings(updater, [AI_PLAYER_ID])[0] < estimated_ratings[3]


def measure_frequent_wolf_gain(estimate_advantage):
    """Simulate equal players, some dealt wolf far more often. Return the groups' rating gap and the advantage."""
    rng, updater = Random(3), create_updater()
    frequent_wolves, rare_wolves = range(12), range(12, 36)
    for _ in range(2000):
        frequent_sample, rare_sample = rng.sample(frequent_wolves, 3), rng.sample(rare_wolves, 6)
        lineup = rare_sample[1:] + frequent_sample + rare_sample[:1]
        if rng.random() < 0.5:  # Vary the number of frequent wolves, so that the groups differ from the sides.
            swap = rng.choice([(5, 8), (0, 7)])
            lineup[swap[0]], lineup[swap[1]] = lineup[swap[1]], lineup[swap[0]]
        simulate_game(updater, rng, dict.fromkeys(range(36), 0), lineup[:6], lineup[6:])
        if not estimate_advantage:
            updater.advantages[""] = INITIAL_ADVANTAGE._replace(deviation=1)
    return mean(list_ratings(updater, frequent_wolves)) - mean(list_ratings(updater, rare_wolves)), updater.advantages[
        ""
    ]


def test_frequent_wolf_role_does_not_raise_rating():
    gain, advantage = measure_frequent_wolf_gain(estimate_advantage=True)
    assert abs(gain) < 40
    assert 0.22 < compute_first_side_win_probability(advantage) < 0.38
    assert measure_frequent_wolf_gain(estimate_advantage=False)[0] > 100


# Each variant's village seats, wolf seats, and the wolves' win probability between equals.
VARIANTS = {"6": (4, 2, 0.5), "7": (5, 2, 0.3), "10": (7, 3, 0.7), "12": (8, 4, 0.6)}


def simulate_variant(updater, rng, strength, lineup, variant):
    village_size, _wolf_count, win_probability = VARIANTS[variant]
    advantage = math.log(win_probability / (1 - win_probability))
    simulate_game(updater, rng, strength, lineup[:village_size], lineup[village_size:], variant, advantage)


def test_ratings_correlate_with_true_strength_across_table_sizes():
    rng, updater = Random(4), create_updater()
    strength = {player: (player - 9.5) / 15 for player in range(20)}
    for variant in [*VARIANTS] * 500:
        simulate_variant(updater, rng, strength, rng.sample(range(20), int(variant)), variant)
    assert spearmanr(list_ratings(updater, range(20)), range(20)).statistic > 0.9


def test_side_advantage_is_estimated_for_each_variant():
    rng, updater = Random(5), create_updater()
    for variant in [*VARIANTS] * 300:
        simulate_variant(updater, rng, dict.fromkeys(range(20), 0), rng.sample(range(20), int(variant)), variant)
    for variant in VARIANTS:
        village_win_probability = compute_first_side_win_probability(updater.advantages[variant])
        assert abs(village_win_probability - (1 - VARIANTS[variant][2])) < 0.1
