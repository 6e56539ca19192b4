"""A table's REST endpoints."""

import threading

import pytest
from django.contrib.admin.models import LogEntry

from league.accounts.services import create_account, create_token
from league.tables.models import Game, Step
from tests.tables import NO_PAUSES, create_finished_game, get_view, open_table, set_league_settings
from werewolf.players import make_player
from werewolf.web.game_type import compute_deal_hash

GAMES_URL = "/api/v1/werewolf/games/"


def post_json(client, path, body=None):
    return client.post(GAMES_URL + path, {} if body is None else body, content_type="application/json")


def test_agent_plays_whole_game_by_long_polling(site, alice):
    client, player = site.client(create_token(alice)), make_player("textbook")
    created = client.post("werewolf/games/", {"pace": "instant", "human_seat": 4})
    assert created.status_code == 201
    path, numbers, unread_events = f"werewolf/games/{created.json()['id']}/", [], []
    while True:
        view = client.get(path, after=len(numbers), wait=20).json()
        numbers += [event["n"] for event in view["events"]]
        unread_events += view["events"]
        if view["status"] != "running":
            break
        if view["turn"]:
            move = {**player.act({**view, "events": unread_events}), "turn": view["turn"]["id"]}
            assert client.post(path + "actions/", move).status_code == 200
            unread_events = []
    assert (view["status"], view["seat"]) == ("finished", 4)
    assert numbers == list(range(1, len(numbers) + 1))
    roles = list(unread_events[-1]["roles"].values())
    assert compute_deal_hash({"salt": view["deal_salt"], "roles": roles}) == created.json()["deal_hash"]
    assert created.json()["deal_salt"] is None
    assert client.post(path + "actions/", move).status_code == 200  # The last move, sent again.
    assert client.post(path + "actions/", {**move, "turn": move["turn"] + 1}).status_code == 409


def test_long_poll_returns_when_game_starts(site, alice, bob):
    host, guest = site.client(create_token(alice)), site.client(create_token(bob))
    path = f"werewolf/games/{host.post('werewolf/games/', {'open_seats': 1}).json()['id']}/"
    assert host.get(path, wait=0.2).json()["status"] == "waiting"
    threading.Timer(0.3, guest.post, [path + "join/"]).start()
    assert host.get(path, wait=30).json()["events"][0]["kind"] == "role"


def test_invalid_moves_return_error_codes_and_store_nothing(api, alice, bob):
    game, client = open_table(alice, human_seat=4, pace="instant"), api(alice)
    step_count, actions_path = Step.objects.count(), f"{game.id}/actions/"
    for body, status, code in [
        ({"turn": 1, "action": "seer", "target": 4}, 400, "bad_target"),
        ({"turn": 1, "action": "seer", "target": True}, 400, "bad_target"),
        ({"turn": 1, "action": "kill", "target": 5}, 400, "bad_action"),
        ({"turn": [1], "action": "seer", "target": 1}, 400, "bad_move"),
        ({"action": "seer", "target": 1}, 400, "no_turn"),
        ({"turn": 2, "action": "seer", "target": 1}, 409, "stale_turn"),
        ([], 400, "bad_move"),
        ("{", 400, "parse_error"),
        ("[" * 5000, 400, "parse_error"),
        ({"turn": 1, "action": "seer", "target": 1, "text": "x" * 300_000}, 413, "body_too_large"),
    ]:
        response = post_json(client, actions_path, body)
        assert (response.status_code, response.json()["code"]) == (status, code)
        assert response.json()["detail"]
    assert post_json(api(bob), actions_path, {"turn": 1, "action": "seer", "target": 1}).status_code == 403
    assert Step.objects.count() == step_count


def test_resent_move_succeeds_and_changed_move_is_stale(api, alice):
    game, client = open_table(alice, human_seat=4, pace="instant"), api(alice)
    move = {"turn": 1, "action": "seer", "target": 1}
    assert post_json(client, f"{game.id}/actions/", move).status_code == 200
    step_count = Step.objects.count()
    assert post_json(client, f"{game.id}/actions/", move).status_code == 200
    assert post_json(client, f"{game.id}/actions/", {**move, "target": 2}).status_code == 409
    assert Step.objects.count() == step_count


def test_missing_claims_are_parsed_from_speech_text(api, alice):
    game, client = open_table(alice, human_seat=4, pace="instant"), api(alice)
    post_json(client, f"{game.id}/actions/", {"turn": 1, "action": "seer", "target": 1})
    post_json(client, f"{game.id}/actions/", {"turn": 2, "action": "sheriff_run"})
    post_json(client, f"{game.id}/actions/", {"turn": 3, "action": "speech", "text": "I am the seer."})
    speech = next(event for event in get_view(game)["events"] if event["kind"] == "speech" and event["seat"] == 4)
    assert speech["claims"] == [{"kind": "role", "role": "seer"}]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"human_seat": 10}, "human_seat"),
        ({"open_seats": 9}, "9 seats"),
        ({"language": "fr"}, "language"),
        ({"rules": {"sherif": False}}, "sherif"),
        ({"pace": "instant", "open_seats": 1}, "Instant"),
        ({"players": {"2": "python:os:system"}}, "python:os:system"),
        ({"deal": {"roles": []}}, "deal"),
        ([1], "dictionary"),
    ],
)
def test_invalid_game_request_returns_400_naming_cause(api, alice, body, cause):
    response = post_json(api(alice), "", body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Game.objects.exists()


def test_custom_rules_opt_out_or_shared_owner_make_game_unrated(api, alice):
    set_league_settings(lineup="league")
    client = api(alice)
    assert post_json(client, "").json()["rated"]
    assert post_json(client, "", {"rules": {"sheriff": True}, "pace": "instant"}).json()["rated"]
    assert not post_json(client, "", {"rated": False}).json()["rated"]
    assert not post_json(client, "", {"rules": {"sheriff": False}}).json()["rated"]
    game_id = post_json(client, "", {"open_seats": 1}).json()["id"]
    assert not post_json(api(create_account("agent", agent=True, owner=alice)), f"{game_id}/join/").json()["rated"]


def test_spectator_view_has_no_secrets(api, alice, bob):
    view = api(bob).get(f"{GAMES_URL}{open_table(alice, human_seat=4).id}/").json()
    assert (view["seat"], view["role"], view["turn"], view["phase"], view["deadline"]) == (
        None,
        None,
        None,
        "night",
        None,
    )
    assert [event["kind"] for event in view["events"]] == ["night"]


def test_join_leave_and_start_waiting_game(api, alice, bob):
    host, guest = api(alice), api(bob)
    game = post_json(host, "", {"open_seats": 3}).json()["id"]
    seat = post_json(guest, f"{game}/join/").json()["seat"]
    assert post_json(guest, f"{game}/join/").json()["seat"] == seat
    assert post_json(guest, f"{game}/start/").status_code == 403
    assert post_json(guest, f"{game}/leave/").json()["seat"] is None
    assert post_json(host, f"{game}/start/").json()["status"] == "running"
    assert post_json(guest, f"{game}/join/").json()["code"] == "no_open_seat"
    personalities = [seat["personality"] for seat in host.get(f"{GAMES_URL}{game}/seats/").json()["seats"]]
    assert len(set(personalities)) == 9


def test_abort_requires_uninvolved_operator_or_unrated_host(api, alice, bob, operator):
    rated, unrated, operator_game = open_table(alice), open_table(alice, rated=False), open_table(operator)
    assert post_json(api(alice), f"{rated.id}/abort/").status_code == 403
    assert post_json(api(bob), f"{unrated.id}/abort/").status_code == 403
    assert post_json(api(operator), f"{operator_game.id}/abort/").status_code == 403
    assert post_json(api(alice), f"{unrated.id}/abort/").json()["status"] == "aborted"
    view = post_json(api(operator), f"{rated.id}/abort/", {"reason": "Fire drill"}).json()
    assert (view["status"], view["abort_reason"], view["winner"]) == ("aborted", "Fire drill", None)
    assert list(LogEntry.objects.values_list("user", "change_message")) == [(operator.pk, "Aborted: Fire drill")]
    assert post_json(api(operator), f"{create_finished_game().id}/abort/").status_code == 409


def test_lesson_lookups_are_limited_and_review_is_stored_once(api, alice):
    set_league_settings(**NO_PAUSES)
    client, actions_path = api(alice), f"{open_table(alice, human_seat=1).id}/actions/"
    lessons = post_json(client, actions_path, {"action": "knowledge"}).json()["lessons"]
    assert {lesson["partition"] for lesson in lessons} <= {"wolf", "general"}
    ids = [lesson["id"] for lesson in lessons]
    assert post_json(client, actions_path, {"action": "knowledge", "text": ",".join(ids[:3])}).status_code == 400
    for requested_ids in (ids[:2], ids[:2], ids[2:3]):
        response = post_json(client, actions_path, {"action": "knowledge", "text": ", ".join(requested_ids)}).json()
        assert {lesson["id"] for lesson in response["lessons"] if lesson["text"]} == set(requested_ids)
    assert post_json(client, actions_path, {"action": "knowledge", "text": ids[0]}).json()["code"] == "no_lookups_left"

    review = {"action": "review", "text": "A wolf should not defend a packmate who is already lost."}
    assert post_json(client, actions_path, review).status_code == 409
    game = create_finished_game(alice)
    assert [post_json(client, f"{game.id}/actions/", review).status_code for _ in range(2)] == [200, 200]
    assert game.remarks.count() == 1
