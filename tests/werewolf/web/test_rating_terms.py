"""A table is rated only under its league's own boards, rules and line-up."""

import pytest

from league.accounts.services import create_account
from league.ratings.models import Ladder, Result
from league.tables.models import Game
from tests.tables import play_game, set_league_settings
from tests.werewolf.web.rest_client import RestClient


@pytest.fixture
def rest(api, alice):
    return RestClient(api(alice))


@pytest.mark.parametrize(
    ("settings", "fields", "expected"),
    [
        ({}, {}, True),
        ({}, {"human_seat": 4, "rules": "classic", "players": {}}, True),
        ({}, {"rules": {"protected_and_saved_dies": False}}, True),  # The board has no guard.
        ({}, {"rules": {"witch_self_save": "always"}}, False),
        ({}, {"players": {"1": "random"}}, False),
        ({}, {"players": {"1": "league"}}, False),
        ({}, {"role": "seer"}, False),
        ({}, {"board": "guard-12"}, False),
        ({}, {"board": {"roles": {"wolf": 3, "seer": 1, "witch": 1, "hunter": 1, "villager": 3}}}, False),
        ({"rated_boards": ["guard-7"]}, {"board": "guard-7"}, True),
        ({"rated_boards": ["guard-7"]}, {}, False),
        ({"lineup": "builtin"}, {}, True),
        ({"lineup": "league, blank"}, {}, False),
        ({"lineup": "textbook"}, {}, False),
    ],
)
def test_table_is_rated_only_on_league_terms(rest, settings, fields, expected):
    set_league_settings(**settings)
    assert rest.create_table(open_seats=1, **fields)["rated"] is expected


def test_game_with_no_account_moves_no_rating_or_side_edge(rest):
    view = rest.create_table(human_seat=0, pace="instant")
    assert play_game(Game.objects.get(pk=view["id"])).status == "finished"
    assert not Result.objects.exists() and not Ladder.objects.exists()


@pytest.mark.parametrize(
    ("lineup", "fields"), [("league", {"human_seat": 0, "open_seats": 1}), ("random", {"open_seats": 8})]
)
def test_early_start_rechecks_the_lineup(rest, lineup, fields):
    set_league_settings(lineup=lineup)
    view = rest.create_table(**fields)
    assert view["rated"] and not rest.post(f"{view['id']}/start/")["rated"]


def test_instant_table_takes_several_agents_unrated_and_one_person(api, rest, bob):
    first, second = (RestClient(api(create_account(name, agent=True))) for name in ("first", "second"))
    view = first.create_table(pace="instant", open_seats=3)
    assert not view["rated"]
    rest.post(f"{view['id']}/join/")
    assert RestClient(api(bob)).post(f"{view['id']}/join/", status=400)["code"] == "instant_with_people"
    assert second.post(f"{view['id']}/join/")["seat"]
    assert rest.create_table(400, pace="instant", open_seats=1)["code"] == "instant_with_people"
