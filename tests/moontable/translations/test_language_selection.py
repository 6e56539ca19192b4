"""Language selection, and translation of text that is stored or created outside a request."""

import json
from datetime import timedelta

import pytest
import requests
from django.test import Client
from django.urls import reverse
from django.utils import timezone, translation

from league.accounts.models import Player
from league.accounts.services import (
    create_account,
    create_token,
    delete_account,
    get_or_create_ai_player,
    set_account_language,
)
from league.moderation.services import abort_game
from league.tables.models import Game
from league.tables.periodic_jobs import close_expired_waiting_tables
from tests.league.factories import create_account_with_reserved_name
from tests.tables import get_view, open_table

PASSWORD = "a long enough secret"


@pytest.mark.parametrize(
    ("accept_language", "expected"),
    [
        *(
            (accept_language, "zh-hans")
            for accept_language in ("zh", "zh-CN,zh;q=0.9", "zh-TW", "zh-HK", "zh-SG", "zh-Hant-TW")
        ),
        ("ja,zh-Hans-CN;q=0.8,en;q=0.5", "zh-hans"),
        ("en-GB,zh;q=0.5", "en"),
        ("fr", "en"),
    ],
)
def test_accept_language_selects_page_and_script_language(db, accept_language, expected):
    browser = Client(headers={"Accept-Language": accept_language})
    assert f'<html lang="{expected}"' in browser.get("/").text
    script = browser.get(reverse("javascript-catalog")).text
    assert (json.dumps("天黑请闭眼。") in script) == (expected == "zh-hans")


def test_account_language_overrides_browser_and_sets_game_language(db):
    create_account("小月", PASSWORD)
    credentials = {"username": "小月", "password": PASSWORD}
    first, second = (Client(headers={"Accept-Language": "en"}) for _ in range(2))
    first.post(reverse("sign-in"), credentials)
    first.post(reverse("account-language"), {"language": "zh-hans"})

    second.post(reverse("sign-in"), credentials)
    second.post(reverse("werewolf-play"))
    second.post(reverse("api-bidding-games"), {"bot": "even"}, content_type="application/json")

    assert "马上开局" in second.get("/").text
    assert dict(Game.objects.values_list("kind", "language")) == {"werewolf": "zh", "bidding": "zh"}
    assert get_view(Game.objects.get(kind="bidding"))["players"]["host"]["name"] == "均分"


def test_only_site_generated_player_names_are_translated(alice):
    delete_account(alice, alice)
    departed = Player.objects.get()
    others = [
        create_account_with_reserved_name("Master").player,
        get_or_create_ai_player("model", "Random", Player.Kind.MODEL),
    ]
    players = [departed, get_or_create_ai_player("league", "League AI 30+"), *others]

    with translation.override("zh-hans"):
        assert list(map(str, players)) == [f"已注销 #{departed.pk}", "联赛 AI 30+", "Master", "Random"]
    with translation.override("en"):
        assert list(map(str, players)) == [player.name for player in players]


def test_abort_reason_uses_game_language(alice, operator):
    expired, english, explained = (open_table(alice, open_seats=1, language=code) for code in ("zh", "en", "zh"))
    with translation.override("zh-hans"):
        abort_game(operator, english)
        abort_game(operator, explained, "100% my fault")
    Game.objects.update(created_at=timezone.now() - timedelta(days=2))
    close_expired_waiting_tables()

    reasons = [get_view(game)["abort_reason"] for game in (expired, english, explained)]
    assert reasons == ["一直没有凑齐人。", "The game was called off.", "100% my fault"]


def test_rule_error_is_translated_over_rest_and_socket(site, alice):
    game, move = open_table(alice, human_seat=4, rules="club"), {"action": "self_destruct"}
    set_account_language(alice, "zh-hans")
    token = create_token(alice)
    headers = {"Authorization": f"Bearer {token}", "Accept-Language": "zh"}

    response = requests.post(f"{site.url}/api/v1/werewolf/games/{game.id}/actions/", json=move, headers=headers)
    with site.socket(f"/ws/werewolf/{game.id}/", token) as socket:
        socket.send(json.dumps(move))
        error = next(frame for frame in map(json.loads, socket) if frame["type"] == "error")

    assert response.json()["detail"] == error["detail"] == "只有存活的狼人可以自爆，且只能在有人发言时。"
