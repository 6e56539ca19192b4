"""Game-specific leaderboard statistics, and the migration that moved them from columns to JSON."""

import csv
import io

import pytest
from django.core.management import call_command
from django.db import connection

from league.ratings import statistics
from league.ratings.models import Standing
from league.ratings.services import rate_games
from league.tables.signals import GameWithSeats
from tests.league.factories import create_solo_result, get_standing, get_text

PAGE_URL, API_URL = "/leagues/open/standings/", "/api/v1/leagues/open/standings/"


@pytest.mark.parametrize(("sort", "expected"), [("-ballots", ["小波", "Ann"]), ("ballots", ["Ann", "小波"])])
def test_statistic_sorts_by_ratio_with_missing_counters_last(open_league, ann, bo, ai_player, api, sort, expected):
    for account in (ann, bo):
        create_solo_result(open_league, account, ai_player)
    Standing.objects.filter(player=ann.player).update(statistics={"ballots": 9})
    Standing.objects.filter(player=ai_player).update(statistics={})
    rows = api(ann).get(API_URL, {"sort": sort}).json()["results"]
    assert [row["name"] for row in rows] == [*expected, "House AI"]
    assert (rows[-1]["ballots"], rows[-1]["ballots_on_wolves"]) == (0, 0)


def test_registered_statistic_appears_in_every_output(open_league, ann, ai_player, api, monkeypatch):
    monkeypatch.setattr(statistics, "_STATISTICS", dict(statistics._STATISTICS))
    statistics.register_statistic(statistics.Statistic("werewolf", "checks", "Good checks", "good_checks", "checks"))
    game = create_solo_result(open_league, ann, ai_player, rated=False)
    game.seats.filter(player=ann.player).update(stats={"checks": 4, "good_checks": 1, "unregistered": 7})
    game.rated = True
    rate_games([GameWithSeats(game, list(game.seats.all()))])

    client = api(ann)
    assert get_standing(ann.player).statistics == {"checks": 4, "good_checks": 1}
    rest_row = client.get(API_URL, {"sort": "-checks"}).json()["results"][0]
    assert (rest_row["checks"], rest_row["good_checks"]) == (4, 1)
    csv_row = next(csv.DictReader(io.StringIO(get_text(client.get("/leagues/open/standings.csv")))))
    assert list(csv_row.items())[-5:] == [
        ("ballots", "0"),
        ("ballots_on_wolves", "0"),
        ("checks", "4"),
        ("good_checks", "1"),
        ("form", "W"),
    ]
    page = get_text(client.get(PAGE_URL))
    assert "Good checks" in page
    assert '<td class="number">25%</td>' in page
    assert "Good checks: 25% (1/4)" in get_text(client.get(ann.player.get_absolute_url()))


def test_migration_preserves_counters_in_both_directions(transactional_db, open_league, ann, ai_player):
    create_solo_result(open_league, ann, ai_player)
    expected = list(Standing.objects.order_by("pk").values())
    try:
        call_command("migrate", "ratings", "0001", verbosity=0)
        with connection.cursor() as cursor:
            cursor.execute("SELECT ballots, ballots_on_wolves FROM ratings_standing ORDER BY ballots")
            assert cursor.fetchall() == [(3, 2), (15, 10)]
    finally:
        call_command("migrate", "ratings", verbosity=0)
    assert list(Standing.objects.order_by("pk").values()) == expected
