"""A table's WebSocket, through a real server."""

import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from league.accounts.services import create_account, create_token
from league.leagues.services import create_league
from league.moderation import services
from league.moderation.services import abort_game
from league.tables.selectors import read_stored_events
from league.tables.services import join_game
from league.tables.sockets import revoke_account_sockets
from tests.server_process import wait_until
from tests.tables import NO_PAUSES, create_finished_game, open_table, set_league_settings
from werewolf.players import make_player


def build_socket_path(game, after=0):
    return f"/ws/werewolf/{game.id}/?after={after}"


def receive_frame(socket, predicate=lambda frame: True):
    while not predicate(received := json.loads(socket.recv(timeout=20))):
        pass
    return received


def wait_for_close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        receive_frame(socket, lambda frame: False)
    return closed.value.rcvd.code


def test_move_is_acknowledged_and_sent_to_second_socket(site, alice):
    game, token = open_table(alice, human_seat=4, pace="instant"), create_token(alice)
    with site.socket(build_socket_path(game), token) as first, site.socket(build_socket_path(game), token) as second:
        initial_view = receive_frame(first)
        assert receive_frame(second)["events"] == initial_view["events"]
        first.send(json.dumps({"turn": 1, "action": "seer", "target": 1}))
        reply = receive_frame(first)
        assert reply["ack"] == {"turn": 1, "action": "seer"}
        assert receive_frame(second)["events"] == reply["events"]
        assert reply["events"][0] == {"n": initial_view["n"] + 1, "day": 1, "kind": "check", "target": 1, "wolf": True}
    with site.socket(build_socket_path(game, initial_view["n"]), token) as resumed:
        assert receive_frame(resumed)["events"] == reply["events"]


def test_invalid_frames_return_errors_and_keep_socket_open(site, alice):
    game = open_table(alice, human_seat=4, pace="instant")
    with site.socket(build_socket_path(game), create_token(alice)) as socket:
        receive_frame(socket)
        for sent, code in [
            ("not json", "bad_json"),
            (b"\xff\xfe", "bad_json"),
            ('{"action": "speech", "text": "\\ud800"}', "bad_json"),
            ("7", "bad_move"),
            ('{"turn": 9, "action": "seer", "target": 1}', "stale_turn"),
            ('{"turn": 1, "action": "seer", "target": 44}', "bad_target"),
            (" " * 70_000, "frame_too_large"),
        ]:
            socket.send(sent)
            assert receive_frame(socket)["code"] == code
        socket.send('{"action": "knowledge_skip"}')
        assert receive_frame(socket)["turn"]["id"] == 1


def test_spectator_receives_no_secret_move_and_cannot_move(site, alice):
    game = open_table(alice, human_seat=1, pace="instant")
    with (
        site.socket(build_socket_path(game)) as spectator,
        site.socket(build_socket_path(game), create_token(alice)) as wolf,
    ):
        receive_frame(spectator)
        wolf.send(json.dumps({"turn": receive_frame(wolf)["turn"]["id"], "action": "kill", "target": 7}))
        assert receive_frame(wolf, lambda frame: frame["turn"])["phase"] == "night-wolves"
        spectator.send('{"turn": 1, "action": "kill", "target": 7}')
        assert receive_frame(spectator)["code"] == "no_seat"  # No view frame precedes the error.


def test_unauthorized_or_invalid_handshakes_are_rejected(site, alice, bob):
    create_league("club", owner=alice, is_private=True)
    private_game, public_game = open_table(alice, league="club"), open_table(alice)
    for token in (None, create_token(bob)):
        with site.socket(build_socket_path(private_game), token) as socket:
            assert wait_for_close_code(socket) == 4403
    for options in ({"token": "wrong"}, {"origin": "https://elsewhere.example"}, {"origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus):
            site.socket(build_socket_path(public_game), **options)
    with site.socket(build_socket_path(public_game, after=999), origin=site.url) as socket:
        assert wait_for_close_code(socket) == 4409


def test_changes_from_another_process_reach_open_sockets(site, alice, bob, operator):
    game = open_table(alice, open_seats=1)
    with site.socket(build_socket_path(game), create_token(alice)) as socket:
        assert receive_frame(socket)["status"] == "waiting"
        join_game(bob, game)
        assert receive_frame(socket)["status"] == "running"
        abort_game(operator, game, "Closing time")
        assert receive_frame(socket, lambda view: view["status"] == "aborted")["abort_reason"] == "Closing time"
        revoke_account_sockets(alice.pk)
        assert wait_for_close_code(socket) == 4401


def test_hiding_speech_closes_sockets_and_redacts_text(site, operator):
    game = create_finished_game(rated=False)
    event_index, speech = next(
        (i, event) for i, (_, event) in enumerate(read_stored_events(game)) if event["kind"] == "speech"
    )
    with site.socket(build_socket_path(game)) as socket:
        assert speech["text"] in [event.get("text") for event in receive_frame(socket)["events"]]
        services.hide_speech(operator, game, event_index)
        assert wait_for_close_code(socket) == 4409
    with site.socket(build_socket_path(game)) as socket:
        assert next(event for event in receive_frame(socket)["events"] if event["kind"] == "speech")["text"] == ""


def test_exceeding_frame_rate_limit_closes_socket(site, alice):
    with site.socket(build_socket_path(open_table(alice)), max_queue=None) as socket:
        for _ in range(1001):
            socket.send("0")
        assert wait_for_close_code(socket) == 4429


def test_writer_loop_times_out_inactive_humans(site, alice, bob):
    set_league_settings(timeout=0.1, **NO_PAUSES)
    host = site.client(create_token(alice))
    game = host.post("werewolf/games/", {"open_seats": 1}).json()["id"]
    site.client(create_token(bob)).post(f"werewolf/games/{game}/join/")
    wait_until(lambda: host.get(f"werewolf/games/{game}/").json()["status"] == "finished")


@pytest.mark.parametrize("server", ["daphne", "uvicorn"])
def test_acknowledged_moves_survive_sigkill_and_game_finishes(start_site, server):
    set_league_settings(**NO_PAUSES)
    accounts = [create_account(f"player{seat}") for seat in range(1, 10)]
    game = open_table(accounts[0], open_seats=8)
    for account in accounts[1:]:
        join_game(account, game)
    tokens = {game.seats.get(player=account.player).number: create_token(account) for account in accounts}
    players = {seat: make_player("textbook", seat) for seat in tokens}
    last_event_numbers, unread_events, acknowledged = dict.fromkeys(tokens, 0), {seat: [] for seat in tokens}, []
    site = start_site("--server", server)

    def play_then_kill_server(move_count):
        with ExitStack() as stack:
            sockets = {
                seat: stack.enter_context(site.socket(build_socket_path(game, last_event_numbers[seat]), token))
                for seat, token in tokens.items()
            }
            while len(acknowledged) < move_count:
                for seat, socket in sockets.items():
                    view = send_move(seat, socket, {"action": "alive"})
                    if view["status"] == "finished":
                        return view
                    if view["turn"]:
                        events, unread_events[seat] = unread_events[seat], []
                        move = players[seat].act({**view, "events": events})
                        send_move(seat, socket, {**move, "turn": view["turn"]["id"]})
                        acknowledged.append((seat, move["action"], move.get("target")))
            site.kill()
        return None

    def send_move(seat, socket, move):
        socket.send(json.dumps(move))
        while True:
            view = receive_frame(socket)
            assert [event["n"] for event in view["events"]] == list(range(last_event_numbers[seat] + 1, view["n"] + 1))
            last_event_numbers[seat] = view["n"]
            unread_events[seat] += view["events"]
            if "ack" in view:
                return view

    play_then_kill_server(move_count=20)
    site.start()
    assert play_then_kill_server(move_count=1000)["winner"]
    stored = [(step.seat, json.loads(step.data)) for step in game.steps.filter(action="move").order_by("number")]
    assert [(seat, move["action"], move.get("target")) for seat, move in stored] == acknowledged
