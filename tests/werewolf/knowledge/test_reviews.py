"""Each finished game is reviewed exactly once, using only each seat's visible events."""

import signal
import subprocess
import sys

import pytest

from league.leagues.models import League
from league.tables.selectors import read_stored_events
from league.tables.services import cancel_game
from tests.server_process import build_process_environment
from tests.tables import create_finished_game, open_table
from werewolf.knowledge.compressed_json import decompress_json
from werewolf.knowledge.decision_trace import trace_decisions
from werewolf.knowledge.models import Generation, KnowledgeBase, Review
from werewolf.knowledge.reports import build_review_report
from werewolf.knowledge.services import generations, queues, reviews
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.players.builtin import ModelParameters, list_changes, list_lessons
from werewolf.players.training import FinishedGame, learn_from_game
from werewolf.web.selectors import replay_table

pytestmark = pytest.mark.django_db(transaction=True)

CRASHING_WORKER_SCRIPT = """
import os, signal, django
django.setup()
from werewolf.knowledge.services import reviews
reviews.record_trial_results = lambda *_: os.kill(os.getpid(), signal.SIGKILL)  # The last write before the commit.
reviews.process_due_reviews()
"""


def learn_from_games(*games):
    parameters = ModelParameters.shipped()
    for game in games:
        parameters = learn_from_game(parameters, FinishedGame.from_game(replay_table(game)))
    return parameters


def test_next_game_uses_generation_from_previous_review(alice):
    first = create_finished_game()
    assert build_review_report(first) is None
    reviews.process_due_reviews()
    reviews.process_due_reviews()
    second = open_table(alice)
    assert set(second.seats.exclude(bot="").values_list("bot", flat=True)) == {"league:open@1"}
    assert load_parameters_by_name("open@1") == learn_from_games(first) != ModelParameters.shipped()
    assert load_parameters_by_name("open@0") == ModelParameters.shipped()


def test_game_is_learned_once_after_worker_is_killed_before_commit():
    game = create_finished_game()
    worker = subprocess.run(
        [sys.executable, "-c", CRASHING_WORKER_SCRIPT], env=build_process_environment(), check=False
    )
    assert worker.returncode == -signal.SIGKILL
    assert (Review.objects.get().state, Generation.objects.count()) == (Review.State.DUE, 1)
    reviews.process_due_reviews()
    assert (KnowledgeBase.objects.get().games, load_parameters_by_name("open")) == (1, learn_from_games(game))


def test_concurrent_workers_store_one_generation(monkeypatch):
    games = [create_finished_game(seed=seed) for seed in (1, 2)]
    store = reviews._store_reviews

    def store_after_concurrent_worker(*arguments):
        monkeypatch.setattr(reviews, "_store_reviews", store)
        reviews.process_due_reviews()
        store(*arguments)

    monkeypatch.setattr(reviews, "_store_reviews", store_after_concurrent_worker)
    reviews.process_due_reviews()
    base = KnowledgeBase.objects.get()
    assert (base.generation, base.games, load_parameters_by_name("open")) == (1, 2, learn_from_games(*games))


def test_replay_error_marks_review_failed_and_allows_retry():
    corrupt, valid = create_finished_game(), create_finished_game(seed=2)
    League.objects.get().games.filter(pk=corrupt.pk).update(deal={})
    reviews.process_due_reviews()
    assert (build_review_report(corrupt), load_parameters_by_name("open")) == (None, learn_from_games(valid))
    corrupt.save()
    queues.requeue_review(Review.objects.get(state=Review.State.FAILED))
    reviews.process_due_reviews()
    assert load_parameters_by_name("open") == learn_from_games(valid, corrupt)


def test_unrated_game_gets_a_report_and_no_generation(client):
    game = create_finished_game(rated=False)
    reviews.process_due_reviews()
    assert (build_review_report(game)["taught_generation"], Generation.objects.count()) == (None, 1)
    assert "learns only from rated games" in client.get(f"/werewolf/{game.pk}/review/").text


def test_aborted_game_creates_no_review(alice):
    cancel_game(open_table(alice).pk, "Nobody came.")
    assert not Review.objects.exists()


def test_review_does_not_update_pinned_or_retired_lessons():
    game = create_finished_game()
    described_keys = {lesson.key for lesson in list_lessons(ModelParameters.shipped())}
    pinned, retired, *_ = [
        lesson.key
        for lesson in list_changes(ModelParameters.shipped(), learn_from_games(game))
        if lesson.key in described_keys
    ]
    generations.set_measured_lesson_state(game.league_id, pinned, "pinned")
    generations.set_measured_lesson_state(game.league_id, retired, "retired")
    reviews.process_due_reviews()
    before, after = (
        {lesson.key: lesson for lesson in list_lessons(parameters)}
        for parameters in (ModelParameters.shipped(), load_parameters_by_name("open"))
    )
    assert after[pinned] == before[pinned]
    assert retired not in after
    assert after != before


def test_seat_trace_is_independent_of_hidden_and_future_events():
    game = create_finished_game(rules="club")
    reviews.process_due_reviews()
    stored = decompress_json(Review.objects.get().packed)["decisions"]
    match, choices = reviews.replay_choices(game)
    for seat in (1, 4, 7):
        seat_choices = [choice for choice in choices if choice.seat == seat]
        # Clear the audience of events hidden from this seat and of all events after its last choice.
        events = [
            (audience if audience >> seat & 1 and index < seat_choices[-1].event_index else 0, event)
            for index, (audience, event) in enumerate(match.events)
        ]
        isolated = trace_decisions(
            events, seat_choices, ModelParameters.shipped(), match.options.to_dict(), match.board
        )["decisions"]
        assert isolated == [decision for decision in stored if decision["seat"] == seat] != []


@pytest.mark.parametrize(("seed", "rules", "lineup"), [(1, "classic", "league"), (2, "club", "random")])
def test_report_covers_every_ballot(alice, seed, rules, lineup):
    game = create_finished_game(alice, human_seat=7, seed=seed, rules=rules, players=dict.fromkeys("1258", lineup))
    game.rated = lineup == "league"
    game.save(update_fields=["rated"])
    reviews.process_due_reviews()
    report = build_review_report(game)
    for seat in report["seats"]:
        votes = game.votes.filter(voter=seat["seat"], poll="exile", target__gt=0).order_by("day", "round")
        descriptions = [
            decision["did"] for decision in seat["decisions"] if decision["did"].startswith("Vote to exile")
        ]
        assert descriptions == [f"Vote to exile seat {vote.target}." for vote in votes]
        assert len(seat["mattered_most"]) <= 3
    latest = max(
        (decision for seat in report["seats"] for decision in seat["decisions"]), key=lambda decision: decision["at"]
    )
    exiled = next(event["seat"] for _, event in read_stored_events(game) if event["kind"] == "exile" and event["seat"])
    assert any(death.startswith(f"Seat {exiled} was exiled on day") for death in latest["deaths"])
    assert game.seats.get(number=report["best_player"]["seat"]).result == "won"
    assert bool(report["learned"]) == game.rated
