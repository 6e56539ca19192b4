"""The short path against the ordinary one, in this process, where a test can count the requests that each serves."""

import asyncio
import gc
import json
import weakref

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from django.db import connection
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from bidding.rules.messages import seal_bid
from bidding.services import create_match
from league.accounts.models import Account
from league.accounts.services import create_agent, create_token
from league.cpu_budget import cpu_budget
from league.leagues.models import Ban, League, Membership
from league.tables import long_polling, row_queries
from league.tables.live.command_processor import command_processor
from league.tables.live.subscriptions import subscriptions
from league.tables.models import Game, Step
from league.tables.request_pool import run_in_thread
from league.tables.services import join_game, submit_move
from moontable.http import PooledHandler
from moontable.mcp.authentication import AuthenticatedMcpApplication
from moontable.mcp.tools import playing
from moontable.short_path import application
from moontable.short_path.mcp import McpProtocol
from moontable.short_path.rest import RestProtocol
from moontable.throttle import MinuteThrottle
from tests.bidding.helpers import NONCE
from tests.moontable.interfaces.clients import HEADERS
from tests.server_process import wait_until
from tests.tables import NO_PAUSES, get_view, open_table, set_league_settings

SEER_CHECK = {"turn": 1, "action": "seer", "target": 1}
ENVELOPE_REVISION = "2026-07-28"
INTERFACES = ["rest", "2025-11-25", ENVELOPE_REVISION]


class Server:
    """Both paths of REST and MCP, on an event loop in another thread."""

    def __init__(self, portal):
        self.portal, self.ordinary_count = portal, 0
        self.rest = application.ShortPath(RestProtocol(), self._count_requests(PooledHandler()))
        self.mcp = application.ShortPath(McpProtocol(), self._count_requests(AuthenticatedMcpApplication()))

    def _count_requests(self, ordinary_path):
        async def count_and_serve(scope, receive, send):
            self.ordinary_count += 1
            await ordinary_path(scope, receive, send)

        return count_and_serve

    async def send_request(self, method, path, **options):
        transport = httpx2.ASGITransport(self.mcp if path == "/mcp" else self.rest)
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:
            count_before = self.ordinary_count
            response = await client.request(method, path, **options)
        response.is_short = self.ordinary_count == count_before
        return response


class Agent:
    """`interface` is `rest` or an MCP revision."""

    def __init__(self, server, interface, account, game):
        self.server, self.interface, self.game = server, interface, game
        self.headers = {**HEADERS, "Authorization": f"Bearer {create_token(account)}"}

    def start_read(self, headers=None, **query):
        return self._start_call("GET", "", playing.werewolf_wait.__name__, {"wait": 0, **query}, headers)

    def read_view(self, headers=None, **query):
        return self.start_read(headers, **query).result(30)

    def send_move(self, move, headers=None):
        return self._start_call("POST", "actions/", playing.werewolf_act.__name__, move, headers).result(30)

    def get_reply(self, response):
        body = response.json()
        return body["result"]["structuredContent"] if "result" in body else body

    def _start_call(self, method, suffix, tool, fields, extra_headers):
        path, headers = f"/api/v1/{self.game.kind}/games/{self.game.id}/{suffix}", dict(self.headers)
        options = {"params" if method == "GET" else "json": fields}
        if self.interface != "rest":
            params = {"name": tool, "arguments": {"game_id": str(self.game.id), **fields}}
            headers["MCP-Protocol-Version"] = self.interface
            if self.interface == ENVELOPE_REVISION:
                headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
                params["_meta"] = {
                    "io.modelcontextprotocol/protocolVersion": self.interface,
                    "io.modelcontextprotocol/clientCapabilities": {},
                }
            method, path = "POST", "/mcp"
            options = {"json": {"jsonrpc": "2.0", "id": '请求 "1"', "method": "tools/call", "params": params}}
        headers |= extra_headers or {}
        return self.server.portal.start_task_soon(
            lambda: self.server.send_request(method, path, headers=headers, **options)
        )


@pytest.fixture
def server(transactional_db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)  # The pool's threads close their connections.
    monkeypatch.setattr(command_processor, "execute_async", run_in_thread(command_processor.execute))  # No writer.
    monkeypatch.setattr(MinuteThrottle, "_window_end", 0)
    with start_blocking_portal() as portal:
        yield Server(portal)
        if connection.vendor == "sqlite":
            portal.call(lambda: row_queries._connect_to_sqlite(connection.settings_dict["NAME"]).close())
            row_queries._connect_to_sqlite.cache_clear()


@pytest.fixture
def game(server, alice, bob):
    """Alice is the seer, with her turn open. Bob is a villager, who has no turn before she moves."""
    set_league_settings(lineup="textbook", **NO_PAUSES)
    game = open_table(alice, human_seat=4, open_seats=1, players=dict.fromkeys("1235678", "textbook"))
    join_game(bob, game)
    return game


def connect_agent(server, interface, account, game):
    """Return an agent whose reads are on the short path."""
    agent = Agent(server, interface, account, game)
    agent.read_view()
    assert agent.read_view().is_short
    return agent


def assert_same_response(short, ordinary):
    assert (short.is_short, ordinary.is_short) == (True, False)
    bodies = [response.json() for response in (short, ordinary)]
    for body in bodies:
        for item in body.get("result", {}).get("content", ()):
            item["text"] = json.loads(item["text"])
    assert (short.status_code, bodies[0]) == (ordinary.status_code, bodies[1])
    assert {**short.headers, "content-length": None} == {**ordinary.headers, "content-length": None}
    assert int(short.headers["content-length"]) == len(short.content)


@pytest.mark.parametrize("interface", INTERFACES)
def test_short_path_matches_ordinary_responses(server, game, alice, operator, interface):
    seer, spectator = (connect_agent(server, interface, account, game) for account in (alice, operator))
    Account.objects.filter(pk=alice.pk).update(language="zh-hans")
    cookie = {"Cookie": "forces=the-ordinary-path"}
    assert seer.get_reply(seer.send_move(SEER_CHECK))["ack"] == {"turn": 1, "action": "seer"}
    for agent in (seer, spectator):
        assert_same_response(agent.read_view(after=1), agent.read_view(cookie, after=1))
    for headers in ({}, {"Accept-Language": "zh"}, {"Accept-Language": "en"}):
        seer.send_move(SEER_CHECK, headers)
        for move in (SEER_CHECK, {**SEER_CHECK, "target": 2}, {"action": "vote"}, {"action": "alive"}):
            assert_same_response(seer.send_move(move, headers), seer.send_move(move, headers | cookie))
    assert seer.get_reply(seer.send_move({"action": "knowledge"}))["lessons"]
    assert spectator.get_reply(spectator.send_move(SEER_CHECK))["code"] == "no_seat"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_sdk_client_uses_short_path(server, game, alice, mode):
    headers, game_id = {"Authorization": f"Bearer {create_token(alice)}"}, str(game.id)

    async def count_ordinary_requests():
        async with (
            httpx2.AsyncClient(transport=httpx2.ASGITransport(server.mcp), headers=headers) as http,
            Client(streamable_http_client("http://localhost/mcp", http_client=http), mode=mode) as client,
        ):
            for _round in range(2):
                count_before = server.ordinary_count
                view = (await client.call_tool("werewolf_wait", {"game_id": game_id, "wait": 0})).structured_content
                reply = (await client.call_tool("werewolf_act", {"game_id": game_id, **SEER_CHECK})).structured_content
                assert (view["role"], reply["ack"]["action"]) == ("seer", "seer")
            return server.ordinary_count - count_before

    assert server.portal.call(count_ordinary_requests) == 0


def test_bidding_uses_short_path(server, alice):
    match = create_match(alice, {"bot": "even"})
    agent = connect_agent(server, "rest", alice, match)
    for is_short, message in zip((False, True), seal_bid(0, 10, NONCE["guest"]), strict=True):
        response = agent.send_move({**message, "turn": agent.read_view().json()["turn"]["id"]})
        assert (response.status_code, response.is_short) == (200, is_short)
    assert response.json() == get_view(match, response.json()["seat"])
    match.kind = "werewolf"
    connect_agent(server, "rest", alice, open_table(alice))
    assert Agent(server, "rest", alice, match).read_view().status_code == 404


@pytest.mark.parametrize("interface", INTERFACES[:2])
def test_lost_access_applies_to_next_request(server, game, alice, bob, interface):
    """Each change is a bare query with no signal, as a change by another process appears to this one."""
    agent = connect_agent(server, interface, alice, game)
    helper = connect_agent(server, interface, create_agent(alice, "helper"), game)
    agent.send_move({"action": "alive"})
    step_count, league = Step.objects.count(), League.objects.get()

    def assert_rejected(code):
        assert agent.get_reply(agent.send_move(SEER_CHECK))["code"] == code
        assert agent.get_reply(agent.read_view()).get("role") is None
        assert Step.objects.count() == step_count

    Ban.objects.bulk_create([Ban(league=league, account=alice)])
    assert_rejected("no_seat")
    assert not helper.read_view().is_short
    Ban.objects.update(account=bob)
    Membership.objects.bulk_create([Membership(league=league, account=alice)], ignore_conflicts=True)
    League.objects.update(is_private=True)
    assert agent.read_view().is_short and helper.read_view().is_short
    Membership.objects.filter(account=alice).update(account=bob)
    league.games.get().room_table.room.members.all().delete()
    assert_rejected("no_such_game")
    assert helper.get_reply(helper.read_view())["code"] == "no_such_game"
    League.objects.update(is_private=False)
    Account.objects.filter(pk=alice.pk).update(is_active=False)
    assert_rejected("authentication_failed")
    Account.objects.update(is_active=True)
    assert agent.get_reply(agent.read_view())["role"] == "seer"
    alice.tokens.update(account=bob)
    assert agent.get_reply(agent.read_view())["role"] is None
    bob.tokens.all().delete()
    assert_rejected("authentication_failed")


def test_headers_that_ordinary_path_rejects_never_reach_short_path(server, game, alice):
    rest, mcp = (connect_agent(server, interface, alice, game) for interface in ("rest", ENVELOPE_REVISION))
    for agent, headers, status in [
        (rest, {"Host": "elsewhere.example"}, 400),
        (rest, {"Accept": "text/html"}, 406),
        (mcp, {"Host": "elsewhere.example"}, 403),
        (mcp, {"Origin": "https://elsewhere.example"}, 403),
        (mcp, {"Content-Type": "text/plain"}, 400),
        (mcp, {"Mcp-Name": "werewolf_act"}, 400),
        (mcp, {"MCP-Protocol-Version": "2099-01-01"}, 400),
    ]:
        assert [agent.read_view(headers).status_code for _ in range(2)] == [status, status], headers
    for query, status in [({"after": -1}, 400), ({"wait": "nan"}, 400), ({"format": "xml"}, 404)]:
        assert rest.read_view(**query).status_code == status
    assert mcp.get_reply(mcp.read_view(after=-1))["code"] == "invalid"


def test_plain_http_is_still_redirected_behind_tls(server, game, alice, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    agent = Agent(Server(server.portal), "rest", alice, game)
    responses = [agent.read_view({"X-Forwarded-Proto": "https"}) for _ in range(2)]
    assert_same_response(*reversed(responses))
    assert "Strict-Transport-Security" in responses[1].headers
    assert [agent.read_view().status_code for _ in range(2)] == [301, 301]


def test_read_includes_commit_that_cached_snapshot_lacks(server, game, alice):
    agent, outdated_session = connect_agent(server, "rest", alice, game), command_processor.sessions.pop(game.id)
    submit_move(game.id, 4, SEER_CHECK)
    command_processor.sessions[game.id] = outdated_session
    response = agent.read_view()
    assert response.is_short and "check" in [event["kind"] for event in response.json()["events"]]
    Game.objects.update(status=Game.Status.ABORTED)
    assert agent.read_view().json()["status"] == "aborted"


def test_limits_apply_to_short_path(server, game, alice, bob, settings):
    rest, mcp = (connect_agent(server, interface, bob, game) for interface in INTERFACES[:2])
    settings.LONG_POLLS_PER_ACCOUNT, after = 1, rest.read_view().json()["n"]
    open_poll = mcp.start_read(after=after, wait=30)
    wait_until(lambda: game.id in subscriptions.versions)
    assert rest.read_view(after=after, wait=30).json()["code"] == "too_many_polls"
    submit_move(game.id, 4, SEER_CHECK)
    assert mcp.get_reply(open_poll.result(30))["turn"]
    settings.REQUESTS_PER_MINUTE = MinuteThrottle._counts[bob.pk] + 2
    assert [agent.read_view().status_code for agent in (rest, mcp, rest, mcp)] == [200, 200, 429, 429]


def test_agent_is_charged_to_its_owner_cpu_budget(server, game, alice, monkeypatch):
    agent, charged_callers = connect_agent(server, "rest", create_agent(alice, "helper"), game), []
    monkeypatch.setattr(cpu_budget, "charge_caller", lambda caller, _cpu_seconds: charged_callers.append(caller))
    assert agent.read_view().is_short
    assert set(charged_callers) == {alice.pk}


def test_disconnect_ends_long_poll(server, game, bob):
    agent = connect_agent(server, "rest", bob, game)
    after, messages = agent.read_view().json()["n"], asyncio.Queue()
    headers = [(name.lower().encode(), value.encode()) for name, value in agent.headers.items()]
    scope = {"type": "http", "method": "GET", "scheme": "http", "headers": [*headers, (b"host", b"localhost")]}
    scope |= {"path": f"/api/v1/werewolf/games/{game.id}/", "query_string": b"after=%d&wait=60" % after}
    messages.put_nowait({"type": "http.request"})
    count_before = server.ordinary_count
    poll = server.portal.start_task_soon(server.rest, scope, messages.get, asyncio.Queue().put)
    wait_until(lambda: game.id in subscriptions.versions)
    server.portal.call(messages.put, {"type": "http.disconnect"})
    poll.result(30)
    assert server.ordinary_count == count_before and not long_polling._open_poll_counts


def test_templates_are_bounded(server, game, alice, monkeypatch):
    monkeypatch.setattr(application, "MAX_TEMPLATES", 2)
    agent = connect_agent(server, "rest", alice, game)
    for number in range(3):
        agent.read_view({"Accept-Language": f"x-{number}"})
        assert agent.read_view().is_short
    assert not agent.read_view({"Accept-Language": "x-0"}).is_short


def test_ordinary_path_frees_request_and_response_without_garbage_collection(server, game, alice, monkeypatch):
    references, respond = [], PooledHandler._respond

    def respond_and_record(*arguments):
        request, response = respond(*arguments)
        references.extend(map(weakref.ref, (request, response, response.renderer_context["view"])))
        return request, response

    monkeypatch.setattr(PooledHandler, "_respond", respond_and_record)
    gc.disable()
    try:
        assert Agent(server, "rest", alice, game).read_view().status_code == 200
        assert len(references) == 3
        wait_until(lambda: all(reference() is None for reference in references))
    finally:
        gc.enable()
