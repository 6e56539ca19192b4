"""Tests of the pages other than the table, and of quick play."""

import re
from datetime import timedelta
from functools import partial

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from playwright.sync_api import expect

from league.leagues.services import create_league
from league.tables.models import Game
from tests.tables import create_finished_game, open_table
from tests.werewolf.web.driver import ALL_ROLES_BOARD, assert_usable
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.talk import read_claims
from werewolf.web.phrases import PHRASES


@pytest.mark.slow
def test_main_pages_pass_usability_check_at_phone_width(browse, alice):
    game = create_finished_game(alice)
    process_due_reviews()  # While the review is pending, its page reloads itself and can abort the next navigation.
    routes = [
        *((name,) for name in ("home", "werewolf-rules", "league-list", "account-settings", "bidding-home")),
        *((name, "open") for name in ("league-detail", "league-standings", "league-evolution")),
        *((name, game.id) for name in ("werewolf-replay", "werewolf-review")),
        ("player-detail", alice.player.pk),
    ]
    page = browse("/no-such-page/", alice)
    expect(page.get_by_role("heading", level=1)).to_have_text("Nobody lives here")
    assert_usable(page)
    for name, *arguments in routes:
        assert page.goto(reverse(name, args=arguments)).ok
        assert_usable(page)


def test_anonymous_spectator_sees_no_secret_events(browse, alice):
    open_table(alice, human_seat=4)
    page = browse("/")
    page.get_by_role("link", name="Watch live").click()

    expect(page.locator("#log .event")).to_have_text([re.compile("Night falls")])
    assert page.locator(".secret:visible, .tag").count() == 0


def test_front_page_links_to_replay_when_no_game_is_running(client, db):
    game = create_finished_game()
    assert reverse("werewolf-replay", args=[game.id]) in client.get("/").text


def test_get_request_to_quick_play_creates_no_game(client, alice):
    client.force_login(alice)
    assert client.get(reverse("werewolf-play")).url == reverse("league-detail", args=["open"])
    assert not Game.objects.exists()


def test_private_table_returns_404_to_non_members(client, alice, bob):
    create_league("club", owner=alice, is_private=True)
    game = open_table(alice, league="club", open_seats=1)
    client.force_login(bob)
    assert client.get(game.get_absolute_url()).status_code == 404
    assert client.post(reverse("werewolf-play"), {"league": "club"}).status_code == 404


@pytest.mark.parametrize("status", [400, 500])
def test_error_pages_render_without_request_or_database(status):
    assert "Back to the village" in render_to_string(f"{status}.html")


@pytest.mark.parametrize("language", PHRASES)
def test_preset_phrases_parse_to_their_claims(language):
    read_phrase = partial(read_claims, seat=1, board=ALL_ROLES_BOARD)
    for key, phrase in PHRASES[language]["about_me"].items():
        assert read_phrase(phrase) == ([] if key == "listen" else [{"kind": "role", "role": key}])
    for key, phrase in PHRASES[language]["about_seat"].items():
        expected = {"kind": "check", "wolf": key == "wolf"} if key in ("wolf", "good") else {"kind": key}
        assert expected | {"target": 3} in read_phrase(phrase % {"seat": 3})


def test_repeated_quick_play_creates_one_game_in_request_language(client, alice, monkeypatch):
    monkeypatch.setattr("werewolf.web.pages.DOUBLE_SUBMIT_WINDOW", timedelta(minutes=5))
    client.force_login(alice)
    with translation.override("en"):  # A request leaves its language active in this thread.
        first, second = (client.post(reverse("werewolf-play"), headers={"Accept-Language": "zh-CN"}) for _ in range(2))
    assert first.url == second.url
    assert Game.objects.get().language == "zh"


def test_usability_check_detects_unnamed_button(browse):
    page = browse(reverse("sign-up"))
    assert_usable(page)
    page.locator("form.card button, .card form button").evaluate("button => button.replaceChildren()")
    with pytest.raises(AssertionError, match="button-name"):
        assert_usable(page)
