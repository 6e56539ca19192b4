"""Access control and content of the replay, review and Evolution pages."""

import pytest
from django.urls import reverse

from league.leagues.services import create_league
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from league.tables.services import cancel_game
from tests.tables import create_finished_game, open_table, play_game
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.web.game_type import WerewolfGameType

pytestmark = pytest.mark.django_db(transaction=True)

ROUTES = ("werewolf-replay", "werewolf-review", "api-werewolf-review")


def get_urls(game):
    return [reverse(route, args=[game.pk]) for route in ROUTES]


def test_replay_and_review_are_unavailable_to_operator_during_game(client, alice, operator):
    game = play_game(open_table(alice, human_seat=7, pace="instant"), until=lambda game: game.phase.startswith("day"))
    client.force_login(operator)
    replay, review, report = map(client.get, get_urls(game))
    assert replay.url == review.url == game.get_absolute_url()
    assert (report.status_code, report.json()["code"]) == (409, "no_review")


def test_private_league_pages_return_404_to_non_members(client, alice, bob):
    create_league("secret", owner=alice, is_private=True)
    pages = [*get_urls(create_finished_game(alice, league="secret")), reverse("league-evolution", args=["secret"])]
    process_due_reviews()
    assert [client.get(page).status_code for page in pages] == [404 if "/api/" in page else 302 for page in pages]
    for account, status in ((bob, 404), (alice, 200)):
        client.force_login(account)
        assert {client.get(page).status_code for page in pages} == {status}


def test_pages_render_from_stored_events_and_omit_hidden_speeches(client, monkeypatch):
    game = create_finished_game()
    process_due_reviews()
    position = next(index for index, (_, event) in enumerate(read_stored_events(game)) if event["kind"] == "speech")
    Game.objects.update(hidden=[position])
    monkeypatch.delattr(WerewolfGameType, "create_match")
    replay, review, report = map(client.get, get_urls(game))
    assert (review.status_code, report.json()["winner"]) == (200, game.winner)
    assert replay.context["replay"]["events"][position][1]["text"] == ""


def test_review_page_defaults_to_own_seat(client, alice):
    game = create_finished_game(alice, human_seat=4)
    client.force_login(alice)
    assert "going over the game" in client.get(get_urls(game)[1]).text
    process_due_reviews()
    page = client.get(get_urls(game)[1], {"seat": "\0"})
    assert "Your decisions" in page.text
    assert {decision["seat"] for decision in page.context["key_decisions"]} == {4}
    assert "Seat 2: the decisions" in client.get(get_urls(game)[1], {"seat": 2}).text


def test_aborted_game_has_replay_but_no_review(client, alice):
    game = play_game(open_table(alice, human_seat=7, pace="instant"), until=lambda game: game.phase.startswith("day"))
    cancel_game(game.pk, "The hall closed.")
    assert [client.get(page).status_code for page in get_urls(game)] == [200, 302, 409]


def test_evolution_page_escapes_lessons_and_omits_unapproved_ones(client):
    league = create_league("club")
    propose_lesson(league, "seer", "Check <i>quiet</i> seats.", source="operator")
    propose_lesson(league, "seer", "Unapproved advice.", source="player")
    page = client.get(reverse("league-evolution", args=["club"]), {"partition": "seer"}).text
    assert "Check &lt;i&gt;quiet" in page
    assert "Unapproved" not in page
