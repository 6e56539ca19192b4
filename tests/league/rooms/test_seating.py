"""The board, the seats and the host of a waiting table."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from league.accounts.services import create_token
from league.rooms.models import Room
from league.tables.models import Game
from tests.league.rooms.helpers import RoomClient, add_guest, get_current_game, get_seat_names, open_room
from tests.tables import get_view
from tests.werewolf.web.rest_client import RestClient


def get_board_id(room):
    return get_current_game(room).options["board"]["id"]


def test_board_follows_the_head_count_up_to_twelve_and_then_queues(alice):
    host = open_room(alice, rules="club")
    guests, board_ids = [], []
    for number in range(12):
        guests.append(add_guest(host.room, f"Guest {'ABCDEFGHJKMN'[number]}"))
        board_ids.append(get_board_id(host.room))
    expected = "beginner-6 witch-7 standard-8 standard-9 standard-10 knight-11 idiot-12 idiot-12"
    assert board_ids[4:] == expected.split()
    assert (guests[-1].get_state()["standing"], get_current_game(host.room).status) == ("queued", "waiting")
    guests[0].send_command("leave")
    assert guests[-1].get_state()["is_seated"]
    names = get_seat_names(host.room)
    guests[1].send_command("leave")
    assert get_seat_names(host.room) == [name for name in names if name != "Guest B"]
    assert get_board_id(host.room) == "knight-11"
    assert get_current_game(host.room).options["rules"]["last_words"]
    host.send_command("choose_variant", 400, variant="standard-9")


def test_people_move_to_open_seats_and_the_host_swaps(alice):
    host = open_room(alice)
    guest = add_guest(host.room, "Ann")
    assert guest.send_command("move", 403, player=guest.player_id, seat=1)["code"] == "seat_taken"
    assert guest.send_command("move", 403, player=host.player_id, seat=6)["code"] == "not_host"
    guest.send_command("move", 400, player=guest.player_id, seat=13)
    guest.send_command("move", player=guest.player_id, seat=8)
    for _repetition in range(2):
        host.send_command("move", player=guest.player_id, seat=1)
    assert get_seat_names(host.room) == ["Ann", *[None] * 6, "alice"]
    guest.send_command("choose_variant", 403, variant="guard-9")
    host.send_command("choose_variant", variant="guard-9")
    add_guest(host.room, "Bo").send_command("leave")
    guest.send_command("start", 403)
    host.send_command("start")
    view = get_view(get_current_game(host.room))
    assert (view["board"]["id"], view["names"]["1"], view["names"]["8"]) == ("guard-9", "Ann", "alice")
    assert len(view["names"]) == 9
    host.send_command("move", 409, player=guest.player_id, seat=2)
    host.send_command("remove", 409, player=guest.player_id)


def test_chosen_role_follows_its_player_to_another_seat(alice):
    host = open_room(alice, follow_head_count=False, open_seats=1, role="seer")
    host.send_command("move", player=host.player_id, seat=5)
    host.send_command("start")
    assert get_view(host.room.game, 5)["role"] == "seer"


def test_removed_account_cannot_rejoin_until_admitted(api, alice, bob):
    host, rest = open_room(alice), RestClient(api(bob))
    join_path = f"{host.room.game_id}/join/"
    rest.post(join_path)
    host.send_command("remove", player=bob.player.pk)
    assert rest.post(join_path, status=403)["code"] == "removed"
    host.send_command("admit", player=bob.player.pk)
    assert "bob" in get_seat_names(host.room)


def test_leaving_host_is_succeeded_by_an_account_then_a_guest_and_the_last_closes_the_table(alice, bob):
    host = open_room(alice)
    clients = [host, RoomClient(host.room, bob), add_guest(host.room, "Ann")]
    clients[1].enter_room()
    for client in clients:
        assert get_current_game(host.room).host == client.account
        client.call_game_api(host.room.game, "leave")
    assert get_current_game(host.room).status == "aborted"


def test_guest_can_replace_only_an_absent_host_and_the_founder_can_return(alice):
    host = open_room(alice)
    guest = add_guest(host.room, "Ann")
    host.get_state()
    guest.send_command("take_over", 409)
    earlier = timezone.now() - timedelta(minutes=3)
    Room.objects.update(host_seen_at=earlier)
    Game.objects.update(created_at=earlier)
    RoomClient(host.room, add_guest(open_room(alice).room, "Bo").account).send_command("take_over", 409)
    guest.send_command("take_over")
    guest.send_command("remove", 403, player=host.player_id)
    guest.send_command("start")
    host.send_command("take_over")
    assert get_current_game(host.room).host == alice


def test_socket_closes_instead_of_showing_the_role_of_its_former_seat(site, alice, bob):
    host = open_room(alice)
    RoomClient(host.room, bob).enter_room()
    path, frames = f"/ws/werewolf/{host.room.game_id}/", []
    with site.socket(path, create_token(alice)) as socket:
        assert json.loads(socket.recv(timeout=20))["seat"] == 1
        host.send_command("move", player=bob.player.pk, seat=1)
        site.client(create_token(alice)).post(f"werewolf/games/{host.room.game_id}/start/").raise_for_status()
        with pytest.raises(ConnectionClosed, match="4401"):
            while True:
                frames.append(json.loads(socket.recv(timeout=20)))
    assert all(frame["role"] is None for frame in frames)
