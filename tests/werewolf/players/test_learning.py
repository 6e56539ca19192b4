"""Learning, training, and the stored form of the parameters."""

import re
from collections import Counter
from dataclasses import fields
from random import Random

import numpy as np
import pytest

from benchmarks.opponents import FAMILIES
from tests.werewolf.players.scenarios import play_builtin_game
from werewolf.players.builtin import ModelParameters, list_changes, list_lessons
from werewolf.players.features.catalogue import WEIGHT_INDEX
from werewolf.players.scripted.styles import TRAINING_HABITS, VALIDATION_STYLES, Style
from werewolf.players.training import FinishedGame, compute_log_loss, learn_from_game, loop, train
from werewolf.players.training.evaluation import draw_lineup
from werewolf.players.training.examples import Example
from werewolf.players.training.exploiters import search_exploiters
from werewolf.players.training.fitting import fit_weights, get_prior_distribution, widen_human_habits
from werewolf.players.training.habit_rates import measure_habit_rates
from werewolf.players.training.population import Population
from werewolf.players.training.pretraining import remove_exploitable_trust
from werewolf.players.training.simulation import PolicySeat, Table, play_table
from werewolf.rules import DEFAULT_BOARD, list_boards

BLANK = ModelParameters.blank()
LEGACY_GENERATION = {
    "format": 1,
    "games": 7,
    "tells": {"votes.believed_seer.orator": {"seen": 3, "weights": [0.9] + [0] * 14, "information": [4] * 15}},
    "tactics": {"story.one": [200, -20], "story.nobody": [200, 20]},
}


def play_scripted_games(style, seeds, options=None):
    occupants = dict.fromkeys(DEFAULT_BOARD.seats, style)
    return [play_table(Table.draw(Random(seed), DEFAULT_BOARD, options), occupants).game for seed in seeds]


def train_parameters(parameters, game_count, **options):
    return list(train(parameters, game_count, 3, **options))[-1].parameters


def test_learning_returns_new_parameters_that_survive_storage():
    game = FinishedGame.from_game(play_builtin_game(1))
    learned = learn_from_game(BLANK, game)
    assert (BLANK.game_count, learned.game_count) == (0, 1)
    assert compute_log_loss(learned, game) < compute_log_loss(BLANK, game)
    assert list_changes(BLANK, learned)
    np.testing.assert_array_equal(ModelParameters.from_json(learned.to_json()).weights, learned.weights)


def test_unfinished_game_is_rejected():
    with pytest.raises(ValueError, match="game_over"):
        learn_from_game(BLANK, FinishedGame([]))


def test_learning_uses_the_games_options():
    options = DEFAULT_BOARD.parse_options({"wolves_win_on_majority": True})
    games = list(map(FinishedGame.from_game, play_scripted_games(Style(random_vote_rate=1), range(20), options)))
    with_rule, without_rule = (
        sum(compute_log_loss(BLANK, game._replace(rules=rules)) for game in games) for rules in (games[0].rules, {})
    )
    assert with_rule < without_rule


@pytest.mark.parametrize("is_online", [True, False])
def test_habit_of_a_population_is_learned(is_online):
    games = list(map(FinishedGame.from_game, play_scripted_games(Style(false_check="clear_packmate"), range(50))))
    parameters = BLANK
    if is_online:
        for game in games[:30]:
            parameters = learn_from_game(parameters, game)
    else:
        parameters = fit_weights(get_prior_distribution(), list(map(Example.from_game, games[:30]))).apply_to(BLANK)
    assert parameters.weights[0, WEIGHT_INDEX["opens_with_good", "wolf_on_wolf"]] > 0.2
    losses = [sum(compute_log_loss(each, game) for game in games[30:]) for each in (parameters, BLANK)]
    assert losses[0] < 0.8 * losses[1]


def test_widening_changes_only_the_no_sheriff_variance_of_human_habits():
    prior = get_prior_distribution()
    ratios = np.diag(prior.precision) / np.diag(widen_human_habits(prior).precision)
    shared, no_sheriff = ratios.reshape(prior.mean.shape)
    assert shared == pytest.approx(1)
    assert no_sheriff[[WEIGHT_INDEX["checks_next_seat", "wolf"], WEIGHT_INDEX["votes", "wolf"]]] == pytest.approx(
        [2, 1]
    )


def test_trust_in_saved_seats_is_removed_only_with_a_sheriff():
    index, parameters = WEIGHT_INDEX["reports_save", "witch_on_wolf"], remove_exploitable_trust(BLANK)
    assert parameters.get_weights({"sheriff": True})[index] == 0
    assert parameters.get_weights({"sheriff": False}) == BLANK.get_weights({"sheriff": False})


def count_villager_ballots(parameters, seed):
    rng = Random(seed)
    others, table = draw_lineup(rng, DEFAULT_BOARD.seats, FAMILIES), Table.draw(rng, DEFAULT_BOARD)
    seat = rng.choice(table.list_seats("villager"))
    return play_table(table, others | {seat: PolicySeat(parameters)}).count_ballots(seat)


def test_shipped_parameters_hit_more_wolves_than_blank():
    hit_rates = []
    for parameters in (ModelParameters.shipped(), BLANK):
        hits, counts = zip(*(count_villager_ballots(parameters, seed) for seed in range(240)), strict=True)
        hit_rates.append(sum(hits) / sum(counts))
    assert hit_rates[0] > hit_rates[1]


def test_training_result_is_independent_of_workers_and_interruptions(monkeypatch):
    monkeypatch.setattr(loop, "MIN_GAMES_FOR_WORKERS", 0)
    monkeypatch.setattr(loop, "CHUNK_SIZE", 1)
    expected = train_parameters(BLANK, 12)
    stored = ModelParameters.from_json(train_parameters(BLANK, 6).to_json())
    assert train_parameters(stored, 12, start=6, worker_count=2) == expected


def test_training_seats_are_independent_of_roles():
    population, counts = Population([DEFAULT_BOARD]), Counter()
    for seed in range(600):
        table, occupants = population.draw_table(Random(seed), BLANK)
        counts.update((role == "wolf", isinstance(occupants[seat], PolicySeat)) for seat, role in table.roles.items())
    assert counts[True, True] / 1800 == pytest.approx(counts[False, True] / 3600, abs=0.04)


def test_training_games_have_no_illegal_move_on_any_board():
    population = Population(list_boards(), [ModelParameters.shipped()])
    for seed in range(40):
        assert loop.play_training_game(ModelParameters.shipped(), population, str(seed)).fallbacks == []


def test_exploiter_search_keeps_half_of_the_candidates_each_round():
    styles = search_exploiters(BLANK, DEFAULT_BOARD, "test", candidate_count=4, deals_per_round=(1, 1))
    assert len(set(styles)) == 2


def test_habit_rates_are_measured_from_games():
    rates = measure_habit_rates([play_builtin_game(seed) for seed in range(3)])
    assert rates["abstain_rate"] == {"false": 1}
    assert sum(rates["lie"].values()) == pytest.approx(1, abs=0.01)


def test_frozen_lesson_is_unchanged_and_reset_lesson_is_blank():
    shipped, index = ModelParameters.shipped(), WEIGHT_INDEX["votes", "wolf_on_wolf"]
    trained = train_parameters(shipped, 4, frozen_keys=["votes"])
    assert trained.weights[0, index] == shipped.weights[0, index] != BLANK.weights[0, index]
    assert not np.array_equal(trained.weights, shipped.weights)
    assert {"votes", "story"}.isdisjoint(
        lesson.key for lesson in list_lessons(shipped.reset_lessons(["votes", "story"]))
    )


@pytest.mark.parametrize("tactic", ["hunter_reveal", "poison_timing", "seer_reveal", "story"])
def test_mixed_tactic_always_keeps_a_second_option(tactic):
    for parameters in (BLANK, ModelParameters.shipped()):
        assert sum(parameters.option_shares[tactic]) == pytest.approx(1)
        assert max(parameters.option_shares[tactic]) <= 0.95 + 1e-9


def test_every_shipped_lesson_has_text_in_both_languages():
    lessons = list_lessons(ModelParameters.shipped())
    assert {lesson.partition for lesson in lessons} >= {"wolf", "good-faction", "general", "seer", "witch", "hunter"}
    for lesson in lessons:
        assert (lesson.title["en"] + lesson.text["en"]).isascii()
        assert not re.search("[A-Za-z{}]", lesson.title["zh"] + lesson.text["zh"])


def test_legacy_generation_shows_its_own_lessons_and_plays_as_shipped():
    parameters = ModelParameters.from_json(LEGACY_GENERATION)
    feature, tactic = list_lessons(parameters)
    assert (feature.title["en"], feature.effect) == ("Votes to exile a believed seer (long speakers)", 0.9)
    assert tactic.text["en"].startswith("Let nobody claim seer")
    assert parameters == ModelParameters.shipped()


@pytest.mark.parametrize(
    "fault",
    [
        {"format": 99},
        {"features": []},
        {"features": {"votes": {"seen": 1, "terms": {"wolf": [1, 2, 3]}}}},
        {"features": {"votes": {"seen": 1, "terms": {"wolf": [None] * 4}}}},
        {"tactics": {"story.one": [-150, 0]}},
    ],
)
def test_malformed_parameters_are_rejected(fault):
    with pytest.raises(ValueError, match="parameters are invalid"):
        ModelParameters.from_json(BLANK.to_json() | fault)


@pytest.mark.parametrize("style", VALIDATION_STYLES.values(), ids=VALIDATION_STYLES)
def test_validation_style_has_a_habit_that_training_never_draws(style):
    habits = {field.name: getattr(style, field.name) for field in fields(style)}
    assert any(isinstance(value, str) and value not in TRAINING_HABITS[name] for name, value in habits.items())
