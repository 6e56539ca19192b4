"""Permissions and auditing for access to a running game's secrets."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission

from league.accounts.models import Account
from league.accounts.services import create_account, create_agent, promote_to_operator
from league.errors import Forbidden
from league.moderation import services
from tests.tables import ROLES, create_finished_game, open_table
from werewolf.web.selectors import replay_table


def list_secret_accesses():
    return list(
        LogEntry.objects.filter(change_message=services.SECRET_ACCESS_MESSAGE).values_list(
            "user__username", "object_id"
        )
    )


def test_each_access_returns_roles_and_is_audited(alice, operator):
    game = open_table(alice, human_seat=4)
    services.get_identity_table(operator, game)
    table = services.get_identity_table(operator, game)
    assert [row["role"] for row in table] == ROLES
    assert (table[3]["seat"], table[3]["player"], table[3]["personality"]) == (4, "alice", None)
    assert {row["fate"] for row in table} == {"alive"}
    assert table[0]["personality"]
    assert list_secret_accesses() == [("operator", str(game.pk))] * 2


def test_superuser_needs_explicit_permission(alice, bob):
    game = open_table(alice)
    Account.objects.filter(pk=bob.pk).update(is_staff=True, is_superuser=True)
    bob.refresh_from_db()
    with pytest.raises(Forbidden, match="permission of its own"):
        services.get_identity_table(bob, game)
    assert list_secret_accesses() == []

    referees = Group.objects.create(name="Referees")
    referees.permissions.add(Permission.objects.get(codename="view_secrets"))
    bob.groups.add(referees)
    assert services.get_identity_table(bob, game)[0]["role"] == "wolf"


def test_permission_without_staff_status_is_forbidden(alice, bob):
    game = open_table(alice)
    bob.user_permissions.add(Permission.objects.get(codename="view_secrets"))
    with pytest.raises(Forbidden):
        services.get_identity_table(bob, game)


def test_promoted_operator_has_permission(alice, bob):
    promote_to_operator(bob)
    assert services.get_identity_table(bob, open_table(alice))[0]["role"] == "wolf"


@pytest.mark.parametrize("relationship", ["self", "own agent", "owner", "owner's other agent"])
def test_any_stake_forbids_access(db, relationship):
    owner = create_account("owner")
    agent, other = create_agent(owner, "first"), create_agent(owner, "second")
    seated, viewer = {
        "self": (owner, owner),
        "own agent": (agent, owner),
        "owner": (owner, agent),
        "owner's other agent": (other, agent),
    }[relationship]
    promote_to_operator(viewer)
    with pytest.raises(Forbidden, match="no seat at this table"):
        services.get_identity_table(viewer, open_table(seated))
    assert list_secret_accesses() == []


def test_finished_game_fates_match_rules_without_permission_or_audit(operator):
    operator.user_permissions.clear()
    causes = set()
    for seed in range(6):
        game = create_finished_game(seed=seed)
        fates = {seat: fate.cause for seat, fate in replay_table(game).fates.items()}
        table = services.get_identity_table(operator, game)
        assert {row["seat"]: row["fate"] for row in table if row["fate"] != "alive"} == fates
        causes |= set(fates.values())
    assert causes >= {"knife", "poison", "exile"}
    assert list_secret_accesses() == []
