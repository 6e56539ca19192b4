"""A season's points table, and best players."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from league.errors import ServiceError
from league.leagues.services import create_ban
from league.ratings.best_players import award_best_players, list_best_seat_ids, vote_best_players
from league.ratings.points.services import create_penalty, set_season_points
from league.ratings.points.table import PointsTable
from league.ratings.services import close_season, create_season, void_game
from tests.forms import get_form
from tests.league.factories import create_solo_result
from tests.league.ratings.entries import build_result_fields, enter_game
from werewolf.web.game_type import WEREWOLF


@pytest.fixture
def season(open_league, superuser):
    season = create_season(open_league, superuser, "Spring")
    set_season_points(season, superuser, WEREWOLF, {"village": (3, 1), "wolves": (4, 1)})
    return season


def get_points(league):
    table = PointsTable(league, {})
    return {row.player.name: row.points for row in table.build_rows(table.totals)}


def test_table_matches_worked_example_in_manual(open_league, superuser, api, create_client):
    season, browser, rest = create_season(open_league, superuser, "Spring"), create_client(superuser), api(superuser)
    form = get_form(browser, reverse("season-points", args=["open", season.pk]), "village_win")
    form.submit(browser, village_win=3, wolves_win=4, village_best=1, wolves_best="1.5")

    def post_result(url, names, winner, **fields):
        response = rest.post(url, build_result_fields(names, winner) | fields, "application/json")
        return response.json()["id"]

    url = "/api/v1/leagues/open/results/"
    post_result(url, "Ann Bo Cy Di Ed Flo", "village", best_players=[1, 3])
    corrected_id = post_result(url, "Cy Di Ann Bo Ed Flo", "village", best_players=[2])
    void_id = post_result(url, "Ed Flo Ann Bo Cy Di", "wolves")
    post_result(f"{url}{corrected_id}/correct/", "Cy Di Ann Bo Ed Flo", "wolves", reason="Wrong side")
    browser.post(reverse("result-void", args=["open", void_id]), {"reason": "A card was seen"})
    form = get_form(browser, reverse("penalty-create", args=["open", season.pk]), "points")
    for _ in range(2):  # A double tap.
        form.submit(browser, name="cy", points=2, reason="Spoke at night")

    rows = rest.get("/api/v1/leagues/open/points/").json()["results"]
    assert [(row["rank"], row["name"], row["points"], row["wins"], row["penalty"]) for row in rows] == [
        (1, "Di", 8.5, 2, 0),
        (2, "Cy", 6, 2, 2),
        (3, "Ed", 3, 1, 0),
        (3, "Flo", 3, 1, 0),
        (5, "Ann", 1.5, 0, 0),
        (6, "Bo", 0, 0, 0),
    ]
    assert "Spoke at night" in browser.get("/leagues/open/points/").text
    browser.post(reverse("penalty-withdraw", args=["open", season.penalties.get().pk]))
    assert get_points(open_league)["Cy"] == 8


def test_closed_season_is_final(season, open_league, superuser, ann):
    game = enter_game(open_league, superuser, "Ann B C D E F", "wolves")
    close_season(season, superuser)
    expected = get_points(open_league)
    for action in (
        lambda: create_penalty(season, superuser, WEREWOLF, "B", 1, "Late"),
        lambda: set_season_points(season, superuser, WEREWOLF, {"village": (1, 1), "wolves": (1, 1)}),
        lambda: award_best_players(superuser, game, [2]),
        lambda: vote_best_players(ann, game, [2]),
    ):
        with pytest.raises(ServiceError):
            action()
    void_game(game, superuser, "Collusion")
    create_ban(open_league, ann, superuser)
    assert get_points(open_league) == expected and expected["Ann"] == 4


def test_table_omits_ai_and_gives_nothing_for_abandoned_win(season, open_league, ann, ai_player):
    create_solo_result(open_league, ann, ai_player)
    create_solo_result(open_league, ann, ai_player, abandoned_players=[ann.player])
    assert get_points(open_league) == {"Ann": 3}


def test_best_player_is_plurality_unless_moderator_names_one(open_league, superuser, ann, bo, create_client):
    game = enter_game(open_league, superuser, "Ann 小波 C D E F", "wolves")

    def list_best_seats():
        return sorted(game.seats.filter(pk__in=list_best_seat_ids(game)).values_list("number", flat=True))

    client = create_client(ann)
    get_form(client, game.get_absolute_url(), "vote-village").submit(client, action="vote", **{"vote-village": 3})
    assert list_best_seats() == [3]
    vote_best_players(bo, game, [1, 4])
    assert list_best_seats() == [1]  # The village's vote is tied.
    award_best_players(superuser, game, [2, 6])
    assert list_best_seats() == [2, 6]

    for account, seats, code in ((ann, [1], "own_seat"), (ann, [3, 4], "bad_seats"), (superuser, [3], "no_seat")):
        with pytest.raises(ServiceError) as error:
            vote_best_players(account, game, seats)
        assert error.value.code == code
    game.created_at = game.ended_at = timezone.now() - timedelta(hours=25)
    with pytest.raises(ServiceError, match="24 hours"):
        vote_best_players(ann, game, [3])
