"""The Evolution page: boards, people's line, lessons, and games against an earlier generation."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from django.urls import reverse

from league.leagues.models import League
from league.tables.models import Game
from tests.shared_data import SHARED_DATA_DIRECTORY, needs_shared_data
from tests.tables import create_finished_game, set_league_settings
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge import people
from werewolf.knowledge.measurements import list_generation_strengths
from werewolf.knowledge.models import BoardMeasurement, Measurement
from werewolf.knowledge.selectors import list_measured_lessons
from werewolf.knowledge.services import evaluation, generations, training
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.review_lessons import reset_knowledge_base
from werewolf.players.builtin import ModelParameters
from werewolf.players.policy.tactics import TACTICS

needs_commits = pytest.mark.django_db(transaction=True)


def test_league_founded_blank_is_charted_on_the_board_that_it_trained_on(client, alice, monkeypatch):
    for module in (evaluation, generations):
        monkeypatch.setattr(module, "MEASUREMENT_DEALS", 6)
    monkeypatch.setattr(evaluation, "DEALS_PER_STEP", 6)
    client.force_login(alice)
    client.post(reverse("league-create"), {"name": "Club", "language": "en", "is_blank": "on"})
    assert load_parameters_by_name("club") == ModelParameters.blank()
    run_command("evolve", "club", "--games", 6, "--board", "guard-7", "--workers", 1)
    run_command("knowledge", "check", "club")
    url = reverse("league-evolution", args=["club"])
    page = client.get(url, {"partition": "guard", "board": "unknown"})
    ballots, village, _wolves = page.context["metrics"]
    stored = BoardMeasurement.objects.order_by("generation__number").values_list("village", flat=True)
    assert [point.rate for point in village.chart.points] == [wins.count("1") / 6 for wins in stored] != []
    assert (ballots.people.total, village.people, page.text.count('class="people"')) == (104, None, 1)
    assert "village voted out its guard in" in page.text
    assert not {"×", "÷"} & set(page.text)
    assert client.get(url, {"board": "standard-9"}).context["metrics"][0].people.total == 807


@pytest.mark.django_db
def test_gain_counts_from_the_latest_fresh_start_and_a_long_run_gets_more_deals(monkeypatch):
    monkeypatch.setattr(training, "LONG_RUN_GAMES", 12)
    league = League.objects.get()
    run_command("evolve", "open", "--games", 2, "--workers", 1)
    start = reset_knowledge_base(league.pk, blank=True)
    run_command("evolve", "open", "--games", 12, "--workers", 1)
    Measurement.objects.update(village="01", wolves="01", deals=2)
    listed = [strength.generation for strength in list_generation_strengths(league)]
    assert (listed[0], [generation.games for generation in listed]) == (start, [0, 10, 12])
    assert [generation.measurement.target_deals for generation in listed] == [2000, 400, 2000]


@needs_commits
def test_people_rates_count_only_persons_in_rated_games_on_the_board(alice, monkeypatch):
    monkeypatch.setattr(people, "MIN_SAMPLE_SIZE", 1)
    game = create_finished_game(alice, human_seat=7)
    create_finished_game(alice, human_seat=1, rated=False)
    game.seats.update(stats={"ballots_on_wolves": 2, "ballots": 3})
    seat = game.seats.get(number=7)
    assert people.compute_people_rates(game.league_id, "standard-9") == {
        "ballots": (2, 3, False),
        "village": (seat.result == "won", 1, False),
    }
    assert people.compute_people_rates(game.league_id, "idiot-12") == {}


@needs_shared_data
def test_recorded_ballots_match_the_records():
    hits, totals = Counter(), Counter()
    for name in ("games.jsonl", "games-other-boards.jsonl"):
        for record in map(json.loads, (SHARED_DATA_DIRECTORY / "human-games" / name).read_bytes().splitlines()):
            board, roles = record.get("board", "standard-9"), record["roles"]
            polls = [event for phase in record["phases"] for event in phase["events"] if event.get("round") == 1]
            targets = [
                seat for poll in polls for voter, seat in poll["votes"].items() if seat and roles[voter] != "wolf"
            ]
            hits[board] += sum(roles[str(seat)] == "wolf" for seat in targets)
            totals[board] += len(targets)
    assert {board: (hits[board], totals[board]) for board in totals} == dict(people.RECORDED_BALLOTS)


@pytest.mark.parametrize("surplus", [-30, 0, 30])
def test_tactic_gain_is_the_measured_difference_without_a_prior(surplus):
    trials = ModelParameters.blank().trials.copy()
    trials[TACTICS["antidote"].option_indices] = [(1000, -surplus), (1000, surplus)]
    (lesson,) = list_measured_lessons(replace(ModelParameters.blank(), trials=trials), "en")
    assert (lesson.effect.value, lesson.text.startswith("Hold")) == (pytest.approx(abs(surplus) / 500), surplus > 0)


@needs_commits
def test_game_against_a_kept_generation_is_unrated_and_idempotent(client, alice):
    run_command("evolve", "open", "--games", 2, "--workers", 1)
    set_league_settings(lineup="textbook")
    url = reverse("werewolf-play-generation", args=["open"])
    assert client.post(url, {"generation": 0}).url.startswith(reverse("sign-up"))
    client.force_login(alice)
    assert [client.post(url, {"generation": number}).status_code for number in (7, "x", 10**30)] == [404, 400, 404]
    for _attempt in range(2):
        response = client.post(url, {"generation": 0, "board": "guard-7", "idempotency_key": "one"})
    game = Game.objects.get()
    assert (response.url, game.rated, game.options["board"]["id"]) == (game.get_absolute_url(), False, "guard-7")
    assert set(game.seats.values_list("bot", flat=True)) == {"", "league:open@0"}
    assert generations.get_current_generation_number(League.objects.get()) == 1
