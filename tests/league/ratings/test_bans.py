"""The effect of bans on leaderboards."""

from datetime import timedelta

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.management import call_command
from django.utils import timezone

from league.accounts.services import ban_account, create_agent, delete_account, unban_account
from league.leagues.services import create_ban, create_league, lift_ban
from league.ratings.leaderboard import Leaderboard
from league.ratings.services import close_season, create_season, void_game
from tests.league.factories import create_solo_result


@pytest.fixture
def season(open_league, ann, bo, ai_player, superuser):
    """An open season with results for Ann, her agent Robo, and 小波."""
    season = create_season(open_league, superuser, "Spring", ends_at=timezone.now() + timedelta(days=1))
    for account in (ann, create_agent(ann, "Robo"), bo):
        create_solo_result(open_league, account, ai_player)
    return season


@pytest.fixture(params=["league", "site"])
def set_banned(request, open_league, superuser):
    def set_state(account, is_banned):
        if request.param == "site":
            (ban_account if is_banned else unban_account)(account, superuser)
        elif is_banned:
            create_ban(open_league, account, superuser)
        else:
            lift_ban(account.bans.get(), superuser)

    return set_state


def list_names(league, season=None):
    standings = Leaderboard(league, {"season": str(season.pk) if season else "all"}).standings
    return sorted(standing.player.name for standing in standings if standing.player.kind != "ai")


@pytest.mark.parametrize("closes_by_date", [False, True])
def test_final_standings_equal_leaderboard_at_closing(
    open_league, season, ann, bo, superuser, set_banned, monkeypatch, closes_by_date
):
    set_banned(ann, True)
    if closes_by_date:
        get_now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: get_now() + timedelta(days=2))
    else:
        close_season(season, superuser)
    assert list_names(open_league, season) == ["小波"]
    set_banned(ann, False)
    set_banned(bo, True)
    assert (list_names(open_league, season), list_names(open_league)) == (["小波"], ["Ann", "Robo"])


def test_ban_lifted_before_closing_does_not_affect_final_standings(open_league, season, ann, superuser, set_banned):
    set_banned(ann, True)
    set_banned(ann, False)
    close_season(season, superuser)
    assert list_names(open_league, season) == ["Ann", "Robo", "小波"]


def test_ban_outlasts_account_deletion_and_recompute(open_league, season, ann, bo, ai_player, superuser, set_banned):
    set_banned(ann, True)
    delete_account(ann, superuser)
    void_game(create_solo_result(open_league, bo, ai_player), superuser, "a test")
    assert list_names(open_league, season) == list_names(open_league) == ["小波"]


def test_lifting_one_ban_keeps_the_others(open_league, season, ann, ai_player, superuser):
    other_league = create_league("other")
    create_solo_result(other_league, ann, ai_player)
    for account in (ann, ann.agents.get()):
        create_ban(open_league, account, superuser)
    ban_account(ann, superuser)
    unban_account(ann, superuser)
    assert (list_names(open_league), list_names(other_league)) == (["小波"], ["Ann"])
    lift_ban(ann.bans.get(), superuser)
    assert list_names(open_league) == ["Ann", "小波"]


def test_migration_applies_stored_bans(
    transactional_db, open_league, season, ann, bo, superuser, create_person, ai_player
):
    create_solo_result(open_league, late := create_person("Late"), ai_player)
    create_ban(open_league, ann, superuser)
    ban_account(bo, superuser)
    LogEntry.objects.log_actions(superuser.pk, [bo], CHANGE, "Banned.")
    close_season(season, superuser)
    create_ban(open_league, late, superuser)
    expected_advantages = open_league.ladders.get().advantages
    try:
        call_command("migrate", "ratings", "0003", verbosity=0)
    finally:
        call_command("migrate", "ratings", verbosity=0)
    assert (list_names(open_league, season), list_names(open_league)) == (["Late"], [])
    assert open_league.ladders.get().advantages == expected_advantages
