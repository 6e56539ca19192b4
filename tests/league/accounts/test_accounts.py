import json
import re

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from league.accounts import services
from league.accounts.models import Account, ApiToken
from league.accounts.selectors import find_account_by_token
from league.errors import Conflict, Forbidden, ServiceError
from league.leagues.services import create_ban
from league.tables.models import Game
from league.tables.services import join_game
from tests.league.factories import PASSWORD, create_solo_result, create_werewolf_result, get_standing, get_text
from tests.tables import NO_PAUSES, open_table, set_league_settings


def get_api_status(token):
    return Client().get("/api/v1/leagues/open/standings/", headers={"Authorization": f"Bearer {token}"}).status_code


def extract_token(page):
    return re.search(r'id="token">(.+?)<', get_text(page))[1]


def test_token_is_shown_once_stored_hashed_and_revocable(ann, bo, create_client, capture_revocations):
    client = create_client(ann)
    page = client.post(reverse("token-create", args=[ann.pk]), {"label": "laptop"})
    token = extract_token(page)
    assert "no-store" in page["Cache-Control"]
    assert get_api_status(token) == 200
    assert token not in get_text(client.get(reverse("account-settings"))) + str(list(ApiToken.objects.values()))

    revoke_url = reverse("token-revoke", args=[ann.tokens.get().pk])
    assert create_client(bo).post(revoke_url).status_code == 404
    assert capture_revocations(lambda: client.post(revoke_url)) == {(ann.pk, None)}
    assert get_api_status(token) == 401


@pytest.mark.parametrize("token", ["", "nonsense", "two words", "é\x00"])
def test_invalid_token_returns_401(open_league, token):
    assert get_api_status(token) == 401


def test_agent_is_labelled_and_managed_only_by_its_owner(client, ann, bo, create_client):
    agent = find_account_by_token(extract_token(create_client(ann).post(reverse("agent-create"), {"name": "Robo"})))
    assert (agent.owner, agent.player.kind, agent.has_usable_password()) == (ann, "agent", False)
    assert re.search(r"Agent.*Run by.*Ann", get_text(client.get(agent.player.get_absolute_url())), re.S)
    for route in ("token-create", "agent-delete"):
        assert create_client(bo).post(reverse(route, args=[agent.pk])).status_code == 404
    create_client(ann).post(reverse("agent-delete", args=[agent.pk]))
    assert not ann.agents.exists()


def test_agent_and_token_counts_are_limited(ann):
    for number in range(20):
        services.create_agent(ann, f"agent {number}")
        services.create_token_within_limit(ann, "")
    with pytest.raises(ServiceError, match="20 agents"):
        services.create_agent(ann, "one more")
    with pytest.raises(ServiceError, match="20 tokens"):
        services.create_token_within_limit(ann, "")


def test_token_command_creates_agent_once(open_league, capsys):
    call_command("token", "Robo")
    first = find_account_by_token(capsys.readouterr().out.strip())
    call_command("token", "robo", "--operator", "--json")
    second = find_account_by_token(json.loads(capsys.readouterr().out)["token"])
    assert first == second
    assert (first.player.kind, first.is_staff, second.is_staff) == ("agent", False, True)
    assert second.user_permissions.get().codename == "view_secrets"


def test_createsuperuser_creates_operator_with_player(open_league):
    call_command("createsuperuser", username="Root", interactive=False, verbosity=0)
    account = Account.objects.get_by_natural_key("root")
    assert (account.is_staff, account.is_superuser, account.player.kind) == (True, True, "person")
    assert account.user_permissions.get().codename == "view_secrets"


def test_site_ban_deactivates_account_and_its_agents(ann, superuser, create_client, capture_revocations):
    agent = services.create_agent(ann, "Robo")
    token, ann_client, admin_client = services.create_token(agent), create_client(ann), create_client(superuser)

    def run_admin_action(action):
        admin_client.post("/admin/accounts/account/", {"action": action, "_selected_action": ann.pk, "confirmed": 1})

    assert capture_revocations(lambda: run_admin_action("ban_accounts")) == {(ann.pk, None), (agent.pk, None)}
    assert (get_api_status(token), ann_client.get(reverse("account-settings")).status_code) == (401, 302)
    with pytest.raises(Conflict, match="owner is banned"):
        services.unban_account(agent, superuser)
    run_admin_action("lift_ban")
    assert get_api_status(token) == 200


def test_staff_account_cannot_escalate_permissions(create_person, superuser, create_client):
    create_person("Second admin", operator=True)
    staff = create_person("Staff")
    staff.is_staff = True
    staff.save()
    staff.user_permissions.add(Permission.objects.get(codename="change_account"))
    client = create_client(staff)
    assert client.post(f"/admin/accounts/account/{staff.pk}/change/", {"is_superuser": "on"}).status_code == 302
    for action in ("make_reset_links", "ban_accounts", "delete_accounts"):
        page = client.post(
            "/admin/accounts/account/", {"action": action, "_selected_action": superuser.pk, "confirmed": 1}
        )
        assert "/accounts/reset/" not in get_text(page)
    assert not Account.objects.get(pk=staff.pk).is_superuser
    assert Account.objects.get(pk=superuser.pk).is_active


def test_export_includes_own_data_and_excludes_running_games(open_league, ann, ai_player, create_client):
    finished_game = create_solo_result(open_league, ann, ai_player)
    Game.objects.create(kind="werewolf", league=open_league, status="running").seats.create(number=1, player=ann.player)
    token = services.create_token(services.create_agent(ann, "Robo"))
    response = create_client(ann).get(reverse("account-export"))
    export = response.json()
    assert [(game["game"], game["result"]) for game in export["games"]] == [(str(finished_game.pk), "won")]
    assert (export["ratings"][0]["games"], export["agents"][0]["name"]) == (1, "Robo")
    assert token not in get_text(response)


def test_account_deletion_keeps_games_and_transfers_league(
    private_league, ann, bo, ai_player, create_client, create_person
):
    agent = services.create_agent(ann, "Robo")
    game = create_werewolf_result(
        private_league, [ann.player, *[ai_player] * 5], [bo.player, agent.player, ai_player], "wolves"
    )
    rating, client = get_standing(bo.player).rating, create_client(ann)
    client.post(reverse("account-delete"), {"current_password": PASSWORD})

    assert list(Account.objects.all()) == [bo]
    assert (game.seats.exclude(player=None).count(), get_standing(bo.player).rating) == (9, rating)
    assert private_league.memberships.get(role="owner").account == bo
    leaderboard = get_text(create_client(bo).get(reverse("league-standings", args=[private_league.slug])))
    assert (leaderboard.count("Departed"), "Ann" in leaderboard, "Robo" in leaderboard) == (2, False, False)
    assert create_person("Ann").player.standings.count() == 0


def test_admin_deletion_requires_confirmation(ann, superuser, create_client):
    agent = services.create_agent(ann, "Robo")
    form_data = {"action": "delete_accounts", "_selected_action": [ann.pk, agent.pk]}
    create_client(superuser).post("/admin/accounts/account/", form_data)
    assert Account.objects.count() == 3
    create_client(superuser).post("/admin/accounts/account/", {**form_data, "confirmed": "yes"})
    assert list(Account.objects.all()) == [superuser]


def test_last_operator_cannot_be_deleted_or_banned(superuser):
    with pytest.raises(Conflict):
        services.delete_account(superuser, superuser)
    with pytest.raises(Conflict):
        services.ban_account(superuser, superuser)


@pytest.mark.parametrize("removal", ["deleted", "banned", "banned from the league"])
def test_removed_account_leaves_its_unfinished_games(open_league, ann, bo, superuser, removal):
    set_league_settings(lineup="textbook", **NO_PAUSES)
    running_game, joined_game, hosted_game = (
        open_table(bo, open_seats=1),
        open_table(bo, open_seats=2),
        open_table(ann, open_seats=1),
    )
    for game in (running_game, joined_game):
        join_game(ann, game)
    player = ann.player
    if removal == "banned from the league":
        create_ban(open_league, ann, superuser)
    else:
        (services.delete_account if removal == "deleted" else services.ban_account)(ann, superuser)

    assert not joined_game.seats.filter(player=player).exists()
    assert Game.objects.get(pk=hosted_game.pk).status == "aborted"
    seat = running_game.seats.get(player=player)
    assert running_game.steps.filter(action="away", seat=seat.number).exists()


def test_opponent_in_running_game_cannot_be_banned_or_deleted(open_league, ann, superuser):
    join_game(services.create_agent(ann, "Robo"), open_table(superuser, open_seats=1))
    for moderate in (
        services.ban_account,
        services.delete_account,
        lambda account, actor: create_ban(open_league, account, actor),
    ):
        with pytest.raises(Forbidden, match="at a table with"):
            moderate(ann, superuser)


def test_admin_list_rejects_undeclared_lookups(superuser, create_client):
    client = create_client(superuser)
    assert client.get("/admin/accounts/account/?is_agent__exact=1").status_code == 200
    assert client.get("/admin/ratings/result/?voided_at__isempty=1").status_code == 200
    assert client.get("/admin/accounts/account/?password__startswith=md5").status_code == 400
