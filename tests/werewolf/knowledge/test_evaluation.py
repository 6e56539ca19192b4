"""Measurement of generations, and automatic rollback of harmful ones."""

from dataclasses import replace

import pytest

from league.leagues.models import League
from tests.tables import create_finished_game
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge.estimates import Estimate
from werewolf.knowledge.models import Generation, KnowledgeBase, Measurement
from werewolf.knowledge.services import evaluation, generations
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.players.builtin import ModelParameters

Source = Generation.Source
pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _reduce_measurement_deals(monkeypatch):
    for module in (evaluation, generations):
        monkeypatch.setattr(module, "MEASUREMENT_DEALS", 20)


def make_inverted_parameters():
    shipped = ModelParameters.shipped()
    return replace(shipped, weights=-shipped.weights, trials=shipped.trials * (1, -1))


def publish_generation(parameters, source=Source.REVIEW, games=10):
    with generations.lock_knowledge_base(generations.get_or_create_knowledge_base(League.objects.get()).pk) as base:
        generations.add_generation(base, parameters, source, games)


def run_all_evaluations():
    while evaluation.run_evaluation_step(KnowledgeBase.objects.all()):
        pass
    return KnowledgeBase.objects.get()


def test_weaker_play_confirmed_on_new_deals_causes_rollback():
    publish_generation(make_inverted_parameters())
    base = run_all_evaluations()
    assert Measurement.objects.values_list("harmful", "deals").get(generation__number=1) == (True, 40)
    assert base.generations.values_list("source", "restores").get(number=base.generation) == (Source.HARM, 0)
    assert load_parameters_by_name("open") == ModelParameters.shipped()
    assert load_parameters_by_name("open@1") == make_inverted_parameters()


def test_lower_log_loss_does_not_excuse_weaker_play(monkeypatch):
    monkeypatch.setattr(evaluation, "_estimate_log_loss_gain", lambda trusted: Estimate(2, 0.1))
    publish_generation(make_inverted_parameters())
    assert run_all_evaluations().trusted == 2
    assert load_parameters_by_name("open") == ModelParameters.shipped()


def test_generation_with_stronger_play_becomes_trusted():
    publish_generation(make_inverted_parameters(), Source.TARGETED_TRAINING)
    publish_generation(ModelParameters.shipped())
    result = run_command("knowledge", "check", "open")
    assert (result["generation"], KnowledgeBase.objects.get().trusted) == (2, 2)
    assert result["ballots_on_wolves"] > 0.5


def test_evolution_chart_matches_stored_measurements(client):
    publish_generation(make_inverted_parameters())
    run_all_evaluations()
    page = client.get("/leagues/open/evolution/")
    for side in page.context["metrics"][1:]:
        stored = Measurement.objects.order_by("pk").values_list(side.key, flat=True)
        points = side.chart.points
        assert [point.rate for point in points] == [wins.count("1") / len(wins) for wins in stored]
        assert [point.harmful for point in points] == [False, True, False]
    strong, weak, _ = page.context["metrics"][0].chart.points
    assert 0 <= float(strong.y) < float(weak.y) <= 100
    assert page.text.count('class="band"') == 3


def test_no_measurement_before_ten_games():
    publish_generation(make_inverted_parameters(), games=9)
    assert (run_all_evaluations().generation, Measurement.objects.count()) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_higher_log_loss_on_real_games_causes_rollback(monkeypatch):
    monkeypatch.setattr(evaluation, "MIN_REAL_GAMES", 14)
    # Disable the test on paired deals, so that only log loss can cause the rollback.
    monkeypatch.setattr(evaluation, "SUSPICIOUS_Z", 100)
    for seed in range(14):
        create_finished_game(seed=seed, players={"9": "builtin"})
    publish_generation(make_inverted_parameters())
    process_due_reviews()
    run_all_evaluations()
    assert load_parameters_by_name("open") == ModelParameters.shipped()
