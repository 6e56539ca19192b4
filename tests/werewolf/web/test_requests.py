"""Validation, storage and idempotency of requests."""

from unittest.mock import patch

import pytest
from django.urls import reverse

from league.accounts.services import create_account
from league.tables.models import Game
from league.tables.step_log import read_steps
from tests.tables import NO_PAUSES, get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import GAMES, RestClient

AGENT_NAMES = [f"Guest{letter}" for letter in "ABCDEFGHJKMN"]


@pytest.fixture
def rest(api, alice):
    set_league_settings(lineup="random", **NO_PAUSES)
    return RestClient(api(alice))


@pytest.fixture
def speaking_table(api, db):
    """A guard-12 game at its first speech, with accounts in all seats. Returns it and the clients by seat."""
    set_league_settings(**NO_PAUSES)
    accounts = [create_account(name, agent=True) for name in AGENT_NAMES]
    game = open_table(accounts[0], board="guard-12", open_seats=11, rules={"sheriff": False, "self_destruct": True})
    clients = {client.post(f"{game.pk}/join/")["seat"]: client for client in map(RestClient, map(api, accounts))}
    play_game(game, until=lambda game: game.phase == "day-speech", player="random")
    return game, clients


def get_speaker(game):
    (seat,) = get_view(game)["waiting_for"]
    return seat, get_view(game, seat)["turn"]["id"]


def get_last_move(game):
    game.refresh_from_db()
    return [step.data for step in read_steps(game) if step.action == "move"][-1]


def test_speech_annotations_are_read_with_the_board_and_names(speaking_table):
    game, clients = speaking_table
    view = get_view(game)
    first, second, third = view["order"][:3]
    text = f"I am the guard. I suspect {view['names'][str(third)]}. Seat {second}, who will you vote for?"
    move = {"action": "speech", "text": text, "turn": get_speaker(game)[1]}
    clients[first].send_move(game, **move)
    clients[first].send_move(game, **move)
    clients[second].send_move(game, action="speech", text=f"I will vote for seat {first}.", turn=get_speaker(game)[1])
    explicit = {"claims": [], "questions": [{"target": 12, "topic": "opinion", "about": 11}], "answers": []}
    clients[third].send_move(game, action="speech", text="I am the seer.", turn=get_speaker(game)[1], **explicit)

    question, answer, last = (event for event in get_view(game)["events"] if event["kind"] == "speech")
    assert question["claims"] == [{"kind": "role", "role": "guard"}, {"kind": "suspect", "target": third}]
    assert question["questions"] == [{"target": second, "topic": "vote"}]
    assert answer["answers"] == [{"seat": first, "topic": "vote"}]
    assert explicit.items() <= last.items()

    body = {"text": text, "seat": first, "game": game.pk}
    preview = clients[first].client.post(reverse("api-werewolf-claims"), body, content_type="application/json").json()
    assert preview == {"claims": question["claims"], "questions": question["questions"]}


def test_invalid_moves_are_refused_unparsed_and_undefined_fields_are_not_stored(speaking_table):
    game, clients = speaking_table
    speaker, turn = get_speaker(game)
    listener = get_view(game)["order"][1]
    with patch("werewolf.talk.annotations.read_claims", side_effect=AssertionError):
        clients[speaker].send_move(game, 409, action="speech", text="I am the seer.", turn=9999)
        clients[listener].send_move(game, 409, action="speech", text="I am the seer.", turn=turn)
    for junk in (
        {"questions": [{"target": 13, "topic": "role"}]},
        {"answers": 7},
        {"claims": [{"kind": []}]},
        {"text": 0},
    ):
        clients[speaker].send_move(game, 400, **{"action": "speech", "text": "Hello.", "turn": turn, **junk})

    wolf = clients[get_view(game)["alive"][0]]
    assert wolf.get_view(game)["out_of_turn"] == {"self_destruct": {}}
    for junk in ({"target": 99}, {"target": {"seat": [1]}}, {"claims": [7]}, {"text": []}, {"extra": 1}):
        wolf.send_move(game, 400, action="self_destruct", **junk)
    wolf.send_move(game, action="self_destruct", text="Goodbye.", claims=[], target=None)
    assert get_last_move(game) == {"action": "self_destruct"}


def test_seated_agent_sees_who_sits_where(api, db):
    agent = create_account("program", agent=True)
    game = open_table(agent, human_seat=3)
    seats = api(agent).get(f"{GAMES}{game.pk}/seats/").json()["seats"]
    assert [seat["kind"] for seat in seats] == ["ai", "ai", "agent", *["ai"] * 6]
    assert get_view(game, 3)["names"] == {str(seat["number"]): seat["nickname"] or seat["name"] for seat in seats}


def test_idempotency_key_returns_the_same_table(rest):
    headers = {"Idempotency-Key": "first"}
    first, second = (rest.post("", {"open_seats": 1}, 201, headers=headers) for _ in range(2))
    assert first["id"] == second["id"] == str(Game.objects.get().pk)
    assert rest.post("", {"open_seats": 2}, 409, headers=headers)["code"] == "idempotency_key_reused"


@pytest.mark.parametrize(("route", "arguments"), [("werewolf-play", []), ("werewolf-new", ["open"])])
def test_double_submit_creates_one_table(rest, client, alice, route, arguments):
    client.force_login(alice)
    data = {"open_seats": 1, "language": "en", "rules": "league"}
    urls = [client.post(reverse(route, args=arguments), data | {"idempotency_key": key}).url for key in "aab"]
    assert urls[0] == urls[1] != urls[2] and Game.objects.count() == 2


def test_call_that_takes_no_body_refuses_one(rest):
    game_id = rest.create_table(open_seats=1)["id"]
    for call in ("join", "start", "leave", "skip"):
        assert rest.post(f"{game_id}/{call}/", {"seat": 3}, 400)["code"] == "unexpected_body"
    assert rest.post(f"{game_id}/start/", {})["status"] == "running"
