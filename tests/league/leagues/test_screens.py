"""Confirmations, sign-in redirects and labels of the league and account pages."""

from datetime import date, timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from bidding.services import create_match
from league.accounts.services import create_token
from league.leagues.models import Membership
from league.leagues.services import set_membership_role
from league.ratings.models import Season
from league.ratings.services import create_season
from league.tables.models import Game
from league.tables.services import join_game, submit_move
from tests.forms import get_form, list_forms
from tests.league.factories import PASSWORD, create_solo_result
from tests.tables import open_table

HARMLESS_ROUTES = ("account-language", "sign-out")


def test_members_and_account_pages_post_no_destructive_action(private_league, ann, bo, create_client):
    set_membership_role(private_league, bo, "moderator", ann)
    create_token(ann)
    harmless_urls = {reverse(route) for route in HARMLESS_ROUTES}
    harmless_urls.add(reverse("league-member-change", args=[private_league.slug, bo.memberships.get().pk]))
    for account in (ann, bo):
        for url in (reverse("league-members", args=[private_league.slug]), reverse("account-settings")):
            client = create_client(account)
            assert {form.action for form in list_forms(client, url)} <= harmless_urls
            assert 'value="owner"' not in client.get(url).text and 'value="none"' not in client.get(url).text


def test_ownership_transfer_is_confirmed_first(private_league, ann, bo, create_client):
    client, url = create_client(ann), reverse("league-transfer", args=[private_league.slug, bo.memberships.get().pk])
    assert "cannot undo" in client.get(url).text
    assert bo.memberships.get().role == "member"
    get_form(client, url, "idempotency_key").submit(client)
    assert bo.memberships.get().role == "owner"


@pytest.mark.parametrize(
    ("model", "action"),
    [
        ("leagues/membership", "remove_members"),
        ("leagues/membership", "ban_members"),
        ("accounts/account", "ban_accounts"),
        ("accounts/apitoken", "revoke_tokens"),
        ("ratings/season", "close_seasons"),
    ],
)
def test_destructive_admin_action_is_confirmed_first(private_league, ann, bo, superuser, create_client, model, action):
    create_token(bo)
    season = create_season(private_league, ann, "Spring")
    rows = {"membership": bo.memberships.get(), "account": bo, "apitoken": bo.tokens.get(), "season": season}
    fields = {"action": action, "_selected_action": rows[model.split("/")[1]].pk}
    client = create_client(superuser)
    assert 'name="confirmed"' in client.post(f"/admin/{model}/", fields).text
    assert not superuser.logentry_set.exists() and Membership.objects.filter(account=bo).exists()
    client.post(f"/admin/{model}/", fields | {"confirmed": "1"})
    assert superuser.logentry_set.exists()


@pytest.mark.parametrize("route", ["werewolf-table", "werewolf-replay", "bidding-match"])
def test_anonymous_visitor_signs_in_and_returns_to_private_game(private_league, ann, client, route):
    league = private_league.slug
    game = create_match(ann, {"league": league}) if "bidding" in route else open_table(ann, league=league, open_seats=1)
    for game_id in (uuid4(), game.pk):
        url = reverse(route, args=[game_id])
        response = client.get(url)
        assert response.url == f"{reverse('sign-in')}?next={url}"
    assert get_form(client, response.url, "password").submit(client, username="Ann", password=PASSWORD).url == url


def test_sign_in_links_return_to_current_page(open_league, client):
    assert "/accounts/sign-in/?next=/leagues/open/standings/%3Fgame%3Dbidding" in (
        client.get("/leagues/open/standings/?game=bidding").text
    )
    assert 'sign-in/?next=/leagues/"' in client.get("/accounts/sign-up/?next=/leagues/").text.replace("%2F", "/")
    assert "next=/accounts/sign" not in client.get("/accounts/sign-in/").text


def test_join_after_sign_in_returns_to_lobby(open_league, ann, create_client):
    assert create_client(ann).get("/leagues/open/join/").url == "/leagues/open/"


def test_polled_lists_show_challenge_only_to_its_recipient(ann, bo, superuser, create_client):
    create_match(ann, {"opponent": bo.username})
    recipient_text, other_text = (create_client(each).get("/leagues/open/tables/").text for each in (bo, superuser))
    assert "Ann challenges you" in recipient_text and "challenges you" not in other_text
    assert "seat free" not in recipient_text + other_text


def test_profile_and_results_label_rating_periods(open_league, ann, superuser, ai_player, client):
    create_solo_result(open_league, ann, ai_player)
    create_season(open_league, superuser, "Spring")
    create_solo_result(open_league, ann, ai_player, won=False)
    profile_text = client.get(ann.player.get_absolute_url()).text
    season_rating = round(ann.player.standings.exclude(season=None).get().rating)
    assert "All time" in profile_text and f"<bdi>Spring</bdi>: {season_rating}" in profile_text
    assert "all-time" in client.get("/leagues/open/results/").text


def test_ai_profile_has_one_row_per_game(open_league, ann, ai_player, client):
    games = [create_solo_result(open_league, ann, ai_player) for _ in range(4)]
    page_text = client.get(ai_player.get_absolute_url()).text
    assert [page_text.count(str(game.pk)) for game in games] == [1] * 4
    assert page_text.count("×5") == page_text.count("×3") == 4


def test_season_shows_its_last_day_and_rejects_duplicate_name(open_league, superuser, create_client):
    client, last_day = create_client(superuser), date(timezone.now().year + 1, 1, 17)
    form = get_form(client, "/leagues/open/seasons/new/", "name")
    form.submit(client, name="Spring", ends_at=last_day)
    assert date_format(last_day) in client.get("/leagues/open/seasons/").text
    response = form.submit(client, name="ＳPRING", starts_at=last_day + timedelta(days=5))
    assert "already has a season" in response.text and 'value="ＳPRING"' in response.text


def test_season_leaderboard_opens_on_game_that_was_played(open_league, ann, bo, superuser, client):
    season = create_season(open_league, superuser, "Spring")
    game = create_match(ann, {})
    submit_move(game.pk, join_game(bo, game), {"action": "forfeit"})
    assert Game.objects.get().rating.season == season
    page_text = client.get(f"/leagues/open/standings/?season={season.pk}").text
    assert "Ann" in page_text and f"standings.csv?season={season.pk}&amp;game=bidding" in page_text


def test_moderator_is_not_offered_to_void_own_game(private_league, ann, bo, ai_player, create_client):
    own_game, other_game = (create_solo_result(private_league, account, ai_player) for account in (ann, bo))
    client = create_client(ann)
    own_url, other_url = (
        reverse("result-void", args=[private_league.slug, game.pk]) for game in (own_game, other_game)
    )
    page_text = client.get(reverse("league-results", args=[private_league.slug])).text
    assert other_url in page_text and own_url not in page_text
    assert client.get(own_url).status_code == 403


def test_bidding_review_defines_verdicts(ann, client):
    game = create_match(ann, {"bot": "even"})
    submit_move(game.pk, game.seats.get(player=ann.player).number, {"action": "forfeit"})
    page_text = client.get(reverse("bidding-review", args=[game.pk])).text
    assert all(f"{verdict}</span></dt>" in page_text for verdict in ("Sound", "Nearly sound", "Risky", "Reckless"))


def test_migration_numbers_duplicate_season_names(open_league, private_league):
    for league, name in (
        (open_league, "Spring"),
        (open_league, "spring"),
        (open_league, "Spring (2)"),
        (private_league, "Spring"),
    ):
        league.seasons.create(name=name, starts_at=timezone.now())
    import_module("league.ratings.migrations.0008_rename_duplicate_seasons").rename_duplicates(apps, None)
    assert [season.name for season in Season.objects.order_by("pk")] == ["Spring", "spring (3)", "Spring (2)", "Spring"]
