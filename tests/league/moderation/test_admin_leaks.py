"""Indirect admin paths to a running game must exclude its players, and reveal no secret without an audit entry."""

import re
import time

import pytest
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from league.accounts.models import OneTimeLink
from league.accounts.services import promote_to_operator
from league.errors import Forbidden
from league.moderation import services
from league.moderation.admin.action_forms import ACTION_FORMS
from league.tables.models import Game, Seat, Step
from tests.league.moderation.helpers import (
    GAME_LIST_URL,
    NONCE,
    SEALED_BID,
    WOLF_MESSAGE,
    create_client,
    create_game_after_speech,
    create_game_at_night,
    create_half_revealed_match,
    get_admin_url,
    submit_action_form,
)
from tests.tables import ROLES, create_finished_game, open_table, play_game

AUDIT_LOG_URL = "/admin/admin/logentry/"
FORM_FIELDS = {"reason": "Because", "expected_event_count": 1, "seat": 1, "speech_index": 0}


def list_changelist_urls():
    return [f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in admin.site._registry]


def strip_csrf_token(page):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", page)


def test_secrets_require_audited_access_and_audit_log_is_read_only(operator_client, unprivileged_operator, alice):
    game, unprivileged_client = create_game_at_night(alice), create_client(unprivileged_operator)
    Game.objects.update(fault="KeyError: 'the witch'")
    secrets = (WOLF_MESSAGE, "role-highlighted", "Picked seat 7.", "the witch")
    for page in (
        operator_client.get(get_admin_url(game), {"show_secrets": "1"}),
        unprivileged_client.get(get_admin_url(game)),
    ):
        assert "KeyError" in page.text
        assert not any(secret in page.text for secret in secrets)
    assert unprivileged_client.post(get_admin_url(game), {"show_secrets": "1"}).status_code == 403
    assert not LogEntry.objects.exists()

    response = operator_client.post(get_admin_url(game), {"show_secrets": "1"})
    assert all(secret in response.text for secret in secrets)
    assert "no-store" in response["Cache-Control"]
    assert game.deal["salt"] not in response.text
    for url in (
        f"{AUDIT_LOG_URL}?only=secret_access",
        "/admin/",
        get_admin_url(game),
        f"{GAME_LIST_URL}{game.pk}/history/",
    ):
        assert "Looked at the secrets." in unprivileged_client.get(url).text
    entry = LogEntry.objects.get()
    assert operator_client.post(f"{AUDIT_LOG_URL}{entry.pk}/delete/", {"post": "yes"}).status_code == 403
    assert operator_client.post(f"{AUDIT_LOG_URL}{entry.pk}/change/", {}).status_code == 403


def test_admin_pages_are_independent_of_secret_state(operator_client, alice):
    def render_admin_pages(create_game):
        game = create_game()
        Game.objects.update(created_at="2027-01-01T00:00Z")
        Seat.objects.update(personality="")
        pages = [operator_client.get(url).text for url in ("/admin/", GAME_LIST_URL, get_admin_url(game))]
        pages_without_id = [page.replace(str(game.pk), "").replace(game.pk.hex[:8], "") for page in pages]
        game.delete()
        return list(map(strip_csrf_token, pages_without_id))

    wolf_pages = render_admin_pages(lambda: create_game_at_night(alice))
    witch_pages = render_admin_pages(lambda: open_table(alice, roles=ROLES[4:] + ROLES[:4], human_seat=1))
    assert wolf_pages == witch_pages


def test_sealed_bid_is_hidden_from_operators(operator_client, operator, alice, bob):
    match = create_half_revealed_match(alice, bob)
    response = operator_client.post(get_admin_url(match), {"show_secrets": "1"})
    assert response.status_code == 200
    assert NONCE not in response.text
    assert f">{SEALED_BID}<" not in response.text
    assert NONCE not in str(services.access_secrets(operator, match))
    assert [row["role"] for row in services.get_identity_table(operator, match)] == ["host", "guest"]


def test_seated_operator_cannot_see_or_moderate_game(operator_client, alice):
    promote_to_operator(alice)
    game, seated_client = create_game_after_speech(alice), create_client(alice)
    operator_client.post(get_admin_url(game), {"show_secrets": "1"})
    autocomplete = "/admin/autocomplete/?app_label=tables&model_name=seat&field_name=game&term="
    searches = [f"{GAME_LIST_URL}?{query}" for query in ("show=all", "show=needs_attention", "q=alice", "q=open")]
    for url in (*list_changelist_urls(), *searches, autocomplete):
        response = seated_client.get(url)
        assert response.status_code == (403 if "languagemodel" in url else 200)
        # The Models page links to the operator's own table, as the reason for its refusal.
        own_table_link = f'href="{game.get_absolute_url()}"' if "languagemodel" in url else ""
        assert game.pk.hex[:8] not in response.text.replace(own_table_link, "", 1), url
    assert game.pk.hex[:8] in operator_client.get(autocomplete).text
    assert "<strong>0</strong>Running" in seated_client.get("/admin/").text
    assert seated_client.get(f"{AUDIT_LOG_URL}{LogEntry.objects.get().pk}/change/").status_code == 302
    assert seated_client.get(f"{GAME_LIST_URL}{game.pk}/history/").status_code == 302

    for form_data in (
        {"show_secrets": "1"},
        *({"moderation_action": action_name, **FORM_FIELDS} for action_name in ACTION_FORMS),
    ):
        assert seated_client.post(get_admin_url(game), form_data)["Location"] == game.get_absolute_url()
    for action in ("abort_games", "retry_games"):
        form_data = {"action": action, "_selected_action": game.pk, "select_across": 1, "confirmed": 1, **FORM_FIELDS}
        seated_client.post(GAME_LIST_URL, form_data)
    assert Game.objects.get().version == game.version
    assert LogEntry.objects.count() == 1


def test_former_player_can_hide_speech_only_after_the_game_and_cannot_void_it(alice):
    promote_to_operator(alice)
    game, seated_client = create_game_after_speech(alice), create_client(alice)
    for hide_text in (services.hide_speech, services.hide_message):
        with pytest.raises(Forbidden):
            hide_text(alice, game, 1)

    page = seated_client.get(get_admin_url(play_game(game)))
    assert set(re.findall(r'name="moderation_action" value="(\w+)"', page.text)) == {"hide"}
    assert "cannot void" in submit_action_form(seated_client, game, "void", reason="I lost")
    speech_index = page.context["speeches"][0].index
    submit_action_form(seated_client, game, "hide", speech_index=speech_index, includes_secrets="on")
    assert Game.objects.get().hidden == [speech_index]
    assert list(LogEntry.objects.values_list("user", "change_message")) == [(alice.pk, "Hid a speech.")]


@pytest.mark.parametrize(
    "url",
    [
        f"{GAME_LIST_URL}?deal__roles__0=wolf",
        f"{GAME_LIST_URL}?step_count__gt=3",
        f"{GAME_LIST_URL}?moved_at__gt=0",
        f"{GAME_LIST_URL}?fault__contains=wolf",
        f"{GAME_LIST_URL}?steps__events__contains=wolf",
        "/admin/leagues/league/?games__deal__roles__0=wolf",
        "/admin/accounts/player/?seats__game__step_count=3",
        "/admin/media/playeravatar/?seats__game__deal__roles__0=wolf",
        "/admin/auth/group/?user__hosted__deal__roles__0=wolf",
        "/admin/llm/languagemodel/?key__startswith=sk",
        "/admin/accounts/account/?password__startswith=md5",
        "/admin/knowledge/lesson/?league__games__deal__roles__0=wolf",
        "/admin/knowledge/review/?game__deal__roles__0=wolf",
    ],
)
def test_undeclared_filters_return_400(operator_client, url):
    assert operator_client.get(url).status_code == 400


def test_every_model_admin_rejects_undeclared_lookups(rf, operator):
    request = rf.get("/")
    request.user = operator
    for model, model_admin in admin.site._registry.items():
        if model._meta.app_label not in ("auth", "django_tasks_database", "media"):  # No column there is secret.
            assert not model_admin.lookup_allowed("pk__gt", "0", request), model


def test_list_order_is_independent_of_last_move(operator_client, alice):
    games = [create_game_at_night(alice) for _ in range(3)]
    for game, age_seconds in zip(games, (20, 40, 30), strict=True):
        Game.objects.filter(pk=game.pk).update(moved_at=time.time() - age_seconds, step_count=age_seconds)
    for order in ("", *map(str, range(9))):
        assert list(operator_client.get(GAME_LIST_URL, {"o": order}).context["cl"].result_list) == games


def test_steps_and_seats_are_unregistered_and_games_undeletable(operator_client, rf, operator):
    """Django's page for a deletion lists every related row, and so would count a game's steps."""
    game, request = create_finished_game(), rf.get("/")
    request.user = operator
    assert not {Seat, Step} & admin.site._registry.keys()
    deletable = {
        model._meta.label
        for model, model_admin in admin.site._registry.items()
        if model_admin.has_delete_permission(request)
    }
    assert not deletable & {"tables.Game", "leagues.League", "accounts.Account", "accounts.Player"}
    assert operator_client.get(f"{GAME_LIST_URL}{game.pk}/delete/").status_code == 403


def test_seated_operator_cannot_create_reset_link_or_grant_permissions(operator, alice, bob):
    promote_to_operator(alice)
    seated_client, permission = create_client(alice), Permission.objects.get(codename="view_secrets")
    promotion = {"language": "", "is_staff": "on", "user_permissions": permission.pk}
    game = create_game_at_night(alice)

    def attempt_escalation():
        seated_client.post("/admin/accounts/account/", {"action": "make_reset_links", "_selected_action": operator.pk})
        seated_client.post(f"/admin/accounts/account/{bob.pk}/change/", promotion)
        bob.refresh_from_db()
        return OneTimeLink.objects.exists(), bob.is_staff, services.has_secrets_permission(bob)

    assert attempt_escalation() == (False, False, False)
    play_game(game)
    assert attempt_escalation() == (True, True, True)


def test_reset_link_for_seated_player_requires_secrets_permission(unprivileged_operator, alice):
    """Whoever holds the link can become the player, and read their role."""
    unprivileged_operator.user_permissions.add(Permission.objects.get(codename="change_account"))
    game, form_data = create_game_at_night(alice), {"action": "make_reset_links", "_selected_action": alice.pk}
    create_client(unprivileged_operator).post("/admin/accounts/account/", form_data)
    assert not OneTimeLink.objects.exists()

    unprivileged_operator.user_permissions.add(Permission.objects.get(codename="view_secrets"))
    create_client(unprivileged_operator).post("/admin/accounts/account/", form_data)
    assert OneTimeLink.objects.get().account == alice
    assert LogEntry.objects.filter(object_id=str(game.pk), change_message__contains="reset link").count() == 1
