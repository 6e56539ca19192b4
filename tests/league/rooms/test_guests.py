"""What a guest can and cannot do, and how a guest becomes an account or expires."""

from datetime import timedelta

import pytest
from django.utils import timezone

from league.accounts.models import Account, Player
from league.accounts.services import create_account
from league.leagues.models import League
from league.leagues.services import create_ban, create_league, join_league
from league.rooms.periodic_jobs import delete_expired_guests
from tests.forms import get_form
from tests.league.factories import PASSWORD
from tests.league.rooms.helpers import RoomClient, add_guest, get_current_game, get_seat_names, open_room
from tests.tables import play_game, set_league_settings


@pytest.fixture
def private_host(alice):
    create_league("club", "Lantern Club", owner=alice, is_private=True)
    return open_room(alice, "club")


def test_guest_makes_the_game_unrated_and_keeps_it_after_sign_up(alice, monkeypatch):
    monkeypatch.setattr("werewolf.web.lineup.can_rate_lineup", lambda seats: True)
    host = open_room(alice, board="standard-9")
    assert get_current_game(host.room).rated
    guest = add_guest(host.room, "小波")
    player_id = guest.player_id
    assert host.room.game.get_absolute_url() in guest.get("/").text
    host.send_command("start")
    game = play_game(get_current_game(host.room))
    assert not game.rated

    form = get_form(guest, "/accounts/sign-up/", "username")
    assert form.values["username"] == "小波"
    assert "taken" in form.submit(guest, username="alice", password=PASSWORD).text
    assert guest.account.is_guest
    form.submit(guest, username="Bo", password=PASSWORD)
    assert (guest.account.username, guest.account.is_guest, guest.player_id) == ("Bo", False, player_id)
    assert game.seats.get(player=player_id).player.name == "Bo"
    assert str(game.pk) in guest.get("/accounts/me/games/").text


@pytest.mark.parametrize("name", ["ALICE", "alice ", "аlice", "Ann", "ａｎｎ", "Owl", "\u200b", "x" * 51])
def test_taken_reserved_or_invalid_name_is_rejected(alice, name):
    room = open_room(alice).room
    add_guest(room, "Ann")
    response = RoomClient(room).enter_room(name)
    assert response.context["form"].errors["name"]
    assert Account.objects.filter(is_guest=True).count() == 1


def test_guest_is_renamed_when_a_namesake_arrives_with_an_identity(alice, bob):
    room, other_room = open_room(alice).room, open_room(alice).room
    add_guest(room, "Bob")
    add_guest(room, "Ann")
    RoomClient(room, bob).enter_room()
    RoomClient(room, add_guest(other_room, "Ann").account).enter_room()
    assert set(get_seat_names(room)) == {"alice", "Bob 2", "bob", "Ann", "Ann 2", None}


def test_resubmitted_name_form_signs_in_the_same_guest(alice):
    room = open_room(alice).room
    first, second = RoomClient(room), RoomClient(room)
    form = get_form(first, first.url, "name")
    for client in (first, second):
        form.submit(client, name="Ann")
    assert first.account == second.account


def test_private_room_needs_admission_and_shows_a_guest_nothing_else(private_host, alice):
    host, game, other_game = private_host, private_host.room.game, open_room(alice, "club").room.game
    assert RoomClient(host.room).get(f"{host.url}state/").status_code == 404
    guest = add_guest(host.room, "Ann")
    state = guest.get_state()
    assert (state["standing"], set(state["fragments"].values())) == ("pending", {""})
    assert "Lantern" not in (page := guest.get(guest.url).text) and "alice" not in page
    assert guest.call_game_api(game, "join").status_code == 404
    guest.send_command("chat", 403, text="Hello", key="1")
    guest.send_command("admit", 403, player=guest.player_id)

    host.send_command("admit", player=guest.player_id)
    assert guest.get(f"/api/v1/werewolf/games/{game.pk}/").json()["seat"]
    for url in (f"/api/v1/werewolf/games/{other_game.pk}/", f"/rooms/{other_game.pk}/"):
        assert guest.get(url).status_code == 404
    assert guest.get("/leagues/club/").url.startswith("/accounts/sign-in/")

    second_guest = add_guest(host.room, "Bo")
    host.send_command("hand_over", player=guest.player_id)
    assert guest.send_command("admit", 403, player=second_guest.player_id)["code"] == "members_only"
    host.send_command("take_over")
    host.send_command("remove", player=guest.player_id)
    assert guest.get(f"/api/v1/werewolf/games/{game.pk}/").status_code == 404


def test_league_member_needs_no_admission_and_an_admitted_account_plays_unrated(private_host, bob, monkeypatch):
    monkeypatch.setattr("werewolf.web.lineup.can_rate_lineup", lambda seats: True)
    host, league, member = private_host, League.objects.get(slug="club"), create_account("member")
    set_league_settings("club", rated_boards=["beginner-6"])
    join_league(league, member, league.invitation)
    for account in (member, bob):
        RoomClient(host.room, account).enter_room()
    host.send_command("choose_variant", variant="")
    assert get_current_game(host.room).rated
    assert set(get_seat_names(host.room)) == {"alice", "member", None}
    host.send_command("admit", player=bob.player.pk)
    host.send_command("start")
    assert "bob" in get_seat_names(host.room) and not get_current_game(host.room).rated


def test_closed_sign_up_makes_every_guest_need_admission(alice, settings):
    settings.SIGN_UP_IS_OPEN = False
    guest = add_guest(open_room(alice).room, "Ann")
    assert guest.get_state()["standing"] == "pending"
    assert guest.get("/accounts/sign-up/").status_code == 403


def test_banned_account_cannot_enter_or_chat(alice, bob, operator):
    host = open_room(alice)
    client = RoomClient(host.room, bob)
    client.enter_room()
    create_ban(League.objects.get(), bob, operator)
    assert "banned" in client.enter_room().text
    client.send_command("chat", 403, text="Hello", key="1")
    assert "bob" not in get_seat_names(host.room)


def test_unused_guest_expires_before_one_who_played(alice):
    host = open_room(alice)
    played, unused = add_guest(host.room, "Ann"), add_guest(host.room, "Bo")
    waiting = add_guest(open_room(alice).room, "Cy")
    played_id, unused_id = played.player_id, unused.player_id
    unused.send_command("leave")
    host.send_command("start")
    host.call_game_api(host.room.game, "abort")

    def list_guests_after(days):
        Account.objects.update(last_login=timezone.now() - timedelta(days=days))
        delete_expired_guests()
        return {account.player.pk for account in Account.objects.filter(is_guest=True)}

    assert list_guests_after(days=2) == {played_id, waiting.player_id}
    assert not Player.objects.filter(pk=unused_id).exists()
    assert list_guests_after(days=15) == {waiting.player_id}
    assert Player.objects.get(pk=played_id).name.startswith("Departed")
