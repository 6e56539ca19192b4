"""A room's next table, its score and its chat."""

from datetime import timedelta

from django.contrib.admin.models import LogEntry
from django.utils import timezone

from league.rooms.models import Message, Room
from league.rooms.selectors import list_scores
from league.rooms.services.chat import MESSAGE_LIMIT
from league.tables.models import Game
from tests.league.rooms.helpers import RoomClient, add_guest, get_current_game, get_seat_names, open_room
from tests.tables import NO_PAUSES, create_finished_game, get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import RestClient


def test_every_caller_gets_the_same_table_and_their_old_seat(api, alice, bob, operator):
    set_league_settings(**NO_PAUSES, lineup="textbook")
    game, clients = open_table(alice, open_seats=1), [RestClient(api(account)) for account in (bob, alice)]
    path, stranger = f"{game.pk}/rematch/", RestClient(api(operator))
    seats = [client.post(f"{game.pk}/join/")["seat"] for client in clients]
    assert clients[0].post(path, status=409)["code"] == "game_not_over"
    play_game(game)
    stranger.post(path, status=403)

    first_view = clients[0].post(path)
    assert (first_view["status"], first_view["room_code"]) == ("waiting", Room.objects.get().code)
    assert stranger.post(f"{first_view['id']}/join/", status=409)["code"] == "no_open_seat"
    views = [client.post(path) for client in (clients[0], clients[1], clients[0])]
    assert [(view["id"], view["seat"]) for view in views] == [(first_view["id"], seats[i]) for i in (0, 1, 0)]
    assert (views[1]["status"], views[1]["names"]) == ("running", get_view(game)["names"])
    assert Game.objects.get(pk=first_view["id"]).host == alice


def test_solo_rematch_starts_at_once_with_a_new_deal_and_stays_rated(api, alice):
    set_league_settings(lineup="textbook")
    game = create_finished_game(alice, human_seat=4)
    set_league_settings(lineup="builtin")
    view = RestClient(api(alice)).post(f"{game.pk}/rematch/")
    assert (view["status"], view["seat"], view["rated"]) == ("running", 4, True)
    next_game = Game.objects.get(pk=view["id"])
    assert next_game.deal["seed"] != game.deal["seed"]
    assert set(next_game.seats.values_list("bot", flat=True)) == {"", "builtin"}


def test_next_table_seats_a_late_comer_drops_a_leaver_and_keeps_the_score(alice):
    host = open_room(alice)
    room, ann, bo = host.room, add_guest(host.room, "Ann"), add_guest(host.room, "Bo")
    host.send_command("move", player=ann.player_id, seat=2)
    host.send_command("start")
    late_comer = add_guest(room, "Cy")
    assert "you can only watch" in late_comer.get(late_comer.url).text
    assert ann.get(f"/r/{room.code}", follow=True).request["PATH_INFO"] == room.game.get_absolute_url()
    game = play_game(get_current_game(room))
    expected_scores = {(str(seat.player), int(seat.result == "won"), 1) for seat in game.seats.filter(bot="")}

    bo.send_command("leave")
    ann.post(f"{ann.url}rematch/")
    names = get_seat_names(room)
    assert (names[:2], set(names[2:])) == (["(alice)", "Ann"], {"Cy", None})
    host.post(f"{host.url}rematch/")
    assert get_current_game(room).status == "running"
    assert set(list_scores(room)) == expected_scores


def test_player_who_returns_after_the_start_is_queued(alice):
    host = open_room(alice)
    guest = add_guest(host.room, "Ann")
    host.send_command("start")
    for action in ("abort", "rematch"):
        host.call_game_api(host.room.game, action)
    host.send_command("start")
    assert "you can only watch" in guest.post(f"{guest.url}rematch/", follow=True).text


def test_guest_becomes_host_of_a_rematch_but_cannot_extend_the_room(alice):
    host = open_room(alice)
    guest = add_guest(host.room, "Ann")
    host.send_command("start")
    host.call_game_api(host.room.game, "abort")
    host.send_command("leave")
    assert guest.call_game_api(host.room.game, "rematch").json()["status"] == "running"
    game = get_current_game(host.room)
    assert game.host == guest.account
    guest.call_game_api(game, "abort")
    Room.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert guest.call_game_api(game, "rematch").json()["code"] == "room_expired"


def test_chat_is_escaped_idempotent_limited_and_closed_during_a_game(alice, bob):
    host = open_room(alice)
    guest, outsider = add_guest(host.room, "Ann"), RoomClient(host.room, bob)
    for _repetition in range(2):
        guest.send_command("chat", text="<b>Hello</b>", key="1")
    assert host.get_state()["fragments"]["room-messages"].count("&lt;b&gt;Hello") == 1
    assert "Hello" not in str(outsider.get_state()) + outsider.get(outsider.url).text
    outsider.send_command("chat", 403, text="Hello", key="1")
    for text in (" ", "x" * 501, "\x1b[0m", "\0"):
        guest.send_command("chat", 400, text=text, key="2")
    for number in range(2, MESSAGE_LIMIT.max_attempts + 1):
        guest.send_command("chat", text="More", key=str(number))
    guest.send_command("chat", 429, text="More", key="last")
    host.send_command("start")
    assert host.send_command("chat", 409, text="Seat 2 is a wolf", key="1")["code"] == "game_running"
    host.call_game_api(host.room.game, "abort")
    host.send_command("chat", text="Again?", key="1")
    assert [message["text"] for message in host.get("/accounts/me/export/").json()["chat_messages"]] == ["Again?"]


def test_operator_hides_a_message_with_an_audit_entry(alice, operator):
    host = open_room(alice)
    host.send_command("chat", text="An insult", key="1")
    admin, url = RoomClient(host.room, operator), f"/admin/tables/game/{host.room.game_id}/change/"
    assert "An insult" in admin.get(url).text
    admin.post(url, {"moderation_action": "hide_message", "message_id": Message.objects.get().pk})
    assert "An insult" not in str(host.get_state()) + admin.get(url).text
    assert LogEntry.objects.get().change_message == "Hid a chat message."
