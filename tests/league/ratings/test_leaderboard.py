import csv
import io
import re
from random import Random

import pytest

from league.accounts.services import create_agent
from league.leagues.services import create_ban
from league.ratings.leaderboard import Leaderboard
from league.ratings.models import Ladder, Standing
from league.ratings.services import close_season, create_season
from tests.league.factories import create_solo_result, get_text

PAGE_URL, CSV_URL, API_URL = (
    "/leagues/open/standings/",
    "/leagues/open/standings.csv",
    "/api/v1/leagues/open/standings/",
)


@pytest.fixture
def ranked_accounts(open_league, create_person):
    """Sixty accounts with many tied standings. The first has the lowest rating and no games as a wolf."""
    ladder, rng = Ladder.objects.create(league=open_league, kind="werewolf"), Random(0)
    accounts = [create_person(f"Player {number}") for number in range(60)]
    for number, account in enumerate(accounts):
        wolf_games = number % 4
        Standing.objects.create(
            ladder=ladder,
            player=account.player,
            rating=1000 + 100 * ((number + 2) // 3),
            games=number % 20,
            second_games=wolf_games,
            second_wins=rng.randint(0, wolf_games),
            form="W" * (number % 3) + "L",
        )
    return accounts


def test_rest_leaderboard_is_paginated_by_descending_rating(ranked_accounts, create_client):
    client = create_client(ranked_accounts[0])
    first_page = client.get(API_URL, {"game": "werewolf"}).json()
    rows = first_page["results"] + client.get(first_page["next"]).json()["results"]
    assert [row["rank"] for row in rows] == list(range(1, 61))
    assert [row["rating"] for row in rows] == sorted((row["rating"] for row in rows), reverse=True)
    assert rows[-1].items() >= {"name": "Player 0", "kind": "person", "rating": 1000, "games": 0}.items()


@pytest.mark.parametrize("sort", ["-rating", "rating", "-games", "-wolves", "wolves", "-form", "-ballots"])
def test_find_row_rank_matches_list_for_every_sort(open_league, ranked_accounts, sort):
    leaderboard = Leaderboard(open_league, {"sort": sort})
    for row in leaderboard.build_rows(leaderboard.standings)[::7]:
        assert leaderboard.find_row(row.standing.player.account).rank == row.rank


@pytest.mark.parametrize("sort", ["wolves", "-wolves"])
def test_null_win_rate_sorts_last_in_both_directions(ranked_accounts, create_client, sort):
    rows = create_client(ranked_accounts[0]).get(API_URL, {"sort": sort, "page_size": 60}).json()["results"]
    rates = [row["sides"]["wolves"]["win_rate"] for row in rows]
    assert rates == sorted(rates[:45], reverse=sort.startswith("-")) + [None] * 15


def test_own_row_is_shown_on_every_page(ranked_accounts, create_client):
    for number in (1, 2):
        page = get_text(create_client(ranked_accounts[0]).get(PAGE_URL, {"page": number}))
        assert len(re.findall(r'<tr aria-current="true">\s*<td class="number">60<', page)) == 1


def test_leaderboard_filters_by_player_kind_and_established(open_league, ann, ai_player, create_client):
    for account in [ann] * 10 + [create_agent(ann, "Robo")]:
        create_solo_result(open_league, account, ai_player)

    def list_names(**query):
        return sorted(row["name"] for row in create_client(ann).get(API_URL, query).json()["results"])

    assert list_names() == ["Ann", "House AI", "Robo"]
    assert list_names(kind="agent") == ["Robo"]
    assert list_names(established="true") == ["Ann", "House AI"]


def test_banned_player_is_excluded_except_from_closed_seasons(open_league, ann, ai_player, superuser):
    season = create_season(open_league, superuser, "Spring")
    create_solo_result(open_league, ann, ai_player)
    assert Leaderboard(open_league, {}).season == season
    close_season(season, superuser)
    create_ban(open_league, ann, superuser)
    assert Leaderboard(open_league, {}).find_row(ann) is None
    assert Leaderboard(open_league, {"season": str(season.pk)}).find_row(ann).rank == 1


def test_csv_has_bom_and_escapes_formulas(client, open_league, create_person, ai_player):
    formulas = {"=1+2": "'=1+2", "@SUM(A1)": "'@SUM(A1)", "＋cmd": "'+cmd", "-2+3": "'-2+3", "a;=1+2": "a;'=1+2"}
    names = formulas | {name: name for name in ('a,"b";c', "月亮")}
    for name in names:
        create_solo_result(open_league, create_person(name), ai_player)
    content = client.get(CSV_URL, {"kind": "person"}).content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert {row["name"] for row in rows} == set(names.values())
    assert (rows[0]["village_win_rate"], rows[0]["wolves_win_rate"], rows[0]["form"]) == ("1.0", "", "W")


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ({"game": "chess"}, 400),
        ({"sort": "player__account__password"}, 400),
        ({"kind": "\x00"}, 400),
        ({"season": "9" * 30}, 404),
    ],
)
def test_invalid_parameter_is_named_in_error_code(ann, create_client, query, status):
    client = create_client(ann)
    assert {client.get(path, query).status_code for path in (PAGE_URL, CSV_URL, API_URL)} == {status}
    assert next(iter(query)) in client.get(API_URL, query).json()["code"]


def test_profile_charts_rating_and_paginates_games(client, open_league, ann, ai_player):
    for number in range(22):
        create_solo_result(open_league, ann, ai_player, won=number % 2)
    page = client.get(ann.player.get_absolute_url())
    assert len(page.context["chart"].line.split()) == 23
    assert [(label, ratio.percent) for label, ratio in page.context["roles"]] == [("Villager", "50%")]
    assert len(page.context["games"]) == 20
    assert len(client.get(ann.player.get_absolute_url(), {"before": page.context["next_cursor"]}).context["games"]) == 2
    for before in ("x", "9" * 40, "-" + "9" * 40):
        assert client.get(ai_player.get_absolute_url(), {"before": before}).status_code == 200
