"""Repeated and concurrent requests that create a match, and bodies sent to calls that take none."""

import threading
from concurrent.futures import ThreadPoolExecutor

import requests
from django.db import connection, transaction
from django.test import Client

from bidding import services
from league.accounts.services import create_token
from league.tables import step_log
from league.tables.models import Game
from league.tables.services import submit_move
from tests.tables import get_view

GAMES_URL = "/api/v1/bidding/games/"


def post_json(client, path, body=None, key=None):
    headers = {} if key is None else {"Idempotency-Key": key}
    return client.post(f"{GAMES_URL}{path}", body or {}, content_type="application/json", headers=headers)


def resign(game_id, seat=2):
    submit_move(Game.objects.get(pk=game_id).id, seat, {"action": "forfeit"})


def test_idempotency_key_returns_same_match(api, alice, bob):
    first, repeated, other = (post_json(api(caller), "", {"bot": "master"}, "k") for caller in (alice, alice, bob))
    assert (repeated.status_code, repeated.json()["id"]) == (201, first.json()["id"])
    assert other.json()["id"] != first.json()["id"]
    assert post_json(api(alice), "", {"bot": "even"}, "k").json()["code"] == "idempotency_key_reused"
    assert post_json(api(alice), "", key="k" * 256).json()["code"] == "bad_idempotency_key"
    assert Game.objects.count() == 2


def test_concurrent_requests_with_one_key_create_one_match(site, alice):
    headers = {"Authorization": f"Bearer {create_token(alice)}", "Idempotency-Key": "k"}

    def create(_index):
        return requests.post(site.url + GAMES_URL, json={"bot": "even"}, headers=headers).json()["id"]

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(create, range(6))) == {str(Game.objects.get().id)}


def test_repeated_bot_rematch_returns_one_match(api, alice):
    game = services.create_match(alice, {"bot": "even"})
    resign(game.id)
    (rematch_id,) = {post_json(api(alice), f"{game.id}/rematch/", key=key).json()["id"] for key in ("k", None, None)}
    resign(rematch_id)
    assert get_view(game)["rematch"] is None
    assert post_json(api(alice), f"{game.id}/rematch/", key="k").json()["id"] == rematch_id
    assert post_json(api(alice), f"{game.id}/rematch/").json()["id"] != rematch_id


def test_accepting_rematch_does_not_deadlock_with_writer(transactional_db, start_match, alice, bob, monkeypatch):
    """The writer locks a batch's games in id order, so it may hold the rematch while it waits for the first match."""
    game = start_match()
    resign(game.id)
    game.refresh_from_db()
    rematch, accept_match = services.request_rematch(bob, game), services.accept_match
    has_locked_rematch = threading.Event()

    def lock_as_writer():
        try:
            with transaction.atomic():
                step_log.lock_games({rematch.id: 0}, skip_locked=False)
                has_locked_rematch.set()
                step_log.lock_games({game.id: 0}, skip_locked=False)
        finally:
            has_locked_rematch.set()
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        writer_runs = []

        def accept_during_batch(account, offer):
            writer_runs.append(pool.submit(lock_as_writer))
            has_locked_rematch.wait()
            accept_match(account, offer)

        monkeypatch.setattr(services, "accept_match", accept_during_batch)
        assert services.request_rematch(alice, game).id == rematch.id
        assert [run.exception() for run in writer_runs] == [None]
    assert get_view(rematch)["status"] == "running"


def test_calls_that_take_no_body_reject_one(api, alice):
    game, client = services.create_match(alice, {}), api(alice)
    (session_client := Client()).force_login(alice)
    calls = [
        (method, path.format(game_id=game.id, slug="open"))
        for path, operations in client.get("/api/schema/").json()["paths"].items()
        for method, operation in operations.items()
        if "requestBody" not in operation and "/werewolf/" not in path
    ]
    assert len(calls) >= 10
    for method, path in calls:
        for body in ('{"rated": false}', "[]", "a=1", "{}" + " " * 100 + "x"):
            for caller in (client, session_client):
                response = caller.generic(method, path, body, "application/json")
                assert (response.status_code, response.json()["code"]) == (400, "unexpected_body"), path
    assert get_view(game)["status"] == "waiting"
    for body in ("", "{}", " { }\n"):
        assert client.generic("POST", f"{GAMES_URL}{game.id}/join/", body, "application/json").status_code == 200
