"""The MCP tools, called through a server process."""

import asyncio
import base64
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.db import connection

import moontable
from league.accounts.services import create_account
from league.errors import Unavailable
from league.leagues.models import League
from league.tables.models import Game
from media.models import Picture
from moontable.mcp.tools import TOOLS, pictures
from tests.media.zhipu_stub_server import KEY, ZhipuStubServer, make_picture_file
from tests.moontable.interfaces.clients import HEADERS, McpClient, run_in_new_thread, run_sdk_session
from tests.server_process import wait_until
from tests.tables import NO_PAUSES, ROLES, open_table, set_league_settings
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.services.reviews import process_due_reviews

PLAYER_TOOLS = ["start", "join", "wait", "act", "abort", "status", "ask_rule"]
OPERATOR_TOOLS = ["knowledge_list", "knowledge_note", "knowledge_status", "look", "draw", "assets_status"]
LESSON = "Count the seer claims before you vote, and trust the one whose checks come true."


async def play_whole_game(client):
    async def call(tool, **arguments):
        result = await client.call_tool(f"werewolf_{tool}", arguments)
        assert not result.is_error, result
        return result.structured_content

    tool_names = [tool.name for tool in (await client.list_tools()).tools]
    assert tool_names == [f"werewolf_{name}" for name in PLAYER_TOOLS + OPERATOR_TOOLS]
    view = await call("start", pace="instant")
    player, last_event_number, move_count = moontable.player("textbook"), 0, 0
    while (view := await call("wait", game_id=view["id"], after=last_event_number, until="turn"))[
        "status"
    ] == "running":
        await call("act", game_id=view["id"], **player.act(view) | {"turn": view["turn"]["id"]})
        last_event_number, move_count = view["n"], move_count + 1
    assert move_count
    return view


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_sdk_client_plays_a_whole_game(site, alice, mode):
    view = run_sdk_session(site, alice, play_whole_game, mode=mode)
    game = Game.objects.get(pk=view["id"])
    assert game.status == view["status"] and game.over
    assert view["events"][-1]["roles"][str(view["seat"])] == view["role"]


def test_player_token_cannot_call_operator_tools(site, alice):
    async def session(client):
        arguments = {"partition": "general", "text": LESSON}
        return [await client.call_tool(f"werewolf_{tool}", arguments) for tool in OPERATOR_TOOLS]

    results = run_sdk_session(site, alice, session)
    assert {(result.is_error, result.structured_content["code"]) for result in results} == {(True, "operators_only")}
    assert not Lesson.objects.exists()


def test_operator_tool_requires_its_admin_permission(site, alice):
    alice.is_staff = True
    alice.save()
    alice.user_permissions.add(Permission.objects.get(codename="view_lesson"))
    tools = McpClient(site, alice)
    assert tools("knowledge_status")["partitions"]["wolf"]["cap"] == 30
    assert tools.get_error_code("knowledge_note", partition="general", text=LESSON) == "operators_only"


def test_invalid_token_host_origin_or_body_is_rejected(site, alice):
    tools = McpClient(site, alice)
    assert tools.send_request("tools/list").status_code == 200
    for authorization in (None, "Bearer", "Bearer mt_wrong", "Basic YTpi", "Bearer ÿ"):
        response = tools.send_request("tools/list", headers={"Authorization": authorization})
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert response.json().keys() == {"code", "detail"}
    for headers in ({"Host": "elsewhere.example"}, {"Origin": "https://elsewhere.example"}, {"Origin": "http://["}):
        assert tools.send_request("tools/list", headers=headers).json()["code"] == "wrong_address"
    assert tools.send_request("tools/list", {"padding": "x" * 300_000}).status_code == 413
    headers = {**HEADERS, "Authorization": f"Bearer {tools.token}"}
    for body in (b"", b"{", b"[]", b"\xff", b"[" * 100_000, rb'{"jsonrpc":"2.0","id":1,"method":"\ud800"}'):
        assert requests.post(tools.url, body, headers=headers, timeout=30).status_code == 400
    assert "werewolf_start" in tools.send_request("tools/call", {"name": "start"}).json()["error"]["message"]
    alice.tokens.all().delete()
    assert tools.send_request("tools/list").status_code == 401


@pytest.mark.slow
def test_person_joins_through_panel_url(site, bob, alice, visit):
    set_league_settings(**NO_PAUSES)
    host = McpClient(site, bob)
    table = host("start", for_person=True, language="zh", rated=False)
    assert (table["status"], table["seat"]) == ("waiting", None)
    assert "You are the host" in table["hostGuide"]
    with ThreadPoolExecutor(1) as pool:
        pending_wait = pool.submit(host, "wait", game_id=table["id"])
        page = visit(site, table["panelUrl"], alice)
        page.get_by_role("button", name="Take a seat").click()
        page.locator("#my-role").wait_for()
        assert (pending_wait.result()["status"], pending_wait.result()["role"]) == ("running", None)
    assert alice.player.seats.filter(game=table["id"]).exists()
    assert "女巫" in host("ask_rule", game_id=table["id"], role="Witch")["text"]
    assert McpClient(site, alice).get_error_code("abort", game_id=table["id"]) == "may_not_abort"
    assert host("abort", game_id=table["id"], reason="Dinner")["abort_reason"] == "Dinner"


def test_service_errors_become_tool_errors_and_argument_synonyms_are_accepted(site, alice, bob):
    set_league_settings(**NO_PAUSES)
    game = open_table(alice, human_seat=4, open_seats=1)
    seer, guest, game_arguments = McpClient(site, alice), McpClient(site, bob), {"game_id": str(game.id)}
    assert guest.get_error_code("act", **game_arguments, action="alive") == "no_seat"
    assert guest("wait", **game_arguments, wait=0.05)["events"] == []
    assert guest("join", game=str(game.id))["seat"] == guest("join", id=str(game.id))["seat"]
    turn = seer("wait", gameId=str(game.id), until="turn", timeout=None)["turn"]["id"]
    assert seer.get_error_code("act", **game_arguments, turn=turn + 1, action="seer", target=1) == "stale_turn"
    assert seer.get_error_code("act", **game_arguments, turn=turn, action="seer", target=4) == "bad_target"
    assert seer.get_error_code("act", **game_arguments, turn=turn, action="seer", target=True) == "invalid"
    assert seer.get_error_code("act", **game_arguments, turn=turn, action="seer", traget=1) == "invalid"
    for action in ("alive", "knowledge_skip"):
        assert seer("act", **game_arguments, turn=10**30, action=action)["ack"]["action"] == action
    assert seer.get_error_code("start", for_person=True, human_seat=3) == "invalid"
    assert seer.get_error_code("ask_rule", role="jester") == "invalid"
    seer("act", **game_arguments, turn=str(turn), action="seer", target="1")
    seer("act", **game_arguments, move={"turn": turn, "action": "seer", "target": 1})
    checks = [event for event in seer("status", **game_arguments)["events"] if event["kind"] == "check"]
    assert [(check["target"], check["wolf"]) for check in checks] == [(1, True)]
    assert seer("start", rules='{"sheriff": false}')["rules"]["sheriff"] is False


def test_start_takes_a_board_a_role_and_an_idempotency_key(site, alice):
    tools = McpClient(site, alice)
    arguments = {"board": "guard-12", "role": "guard", "rules": {"witch_self_save": "always"}, "open_seats": 1}
    first, second = (tools("start", **arguments, idempotency_key="table 1") for _ in range(2))
    assert first["id"] == second["id"] == str(Game.objects.get().pk)
    assert (first["board"]["id"], first["rules"]["witch_self_save"], first["rated"]) == ("guard-12", "always", False)
    assert tools.get_error_code("start", idempotency_key="table 1") == "idempotency_key_reused"
    assert "Guard" in tools("ask_rule", game_id=first["id"])["text"]
    assert "白狼王" in tools("ask_rule", board="white-wolf-king-12", language="zh")["text"]
    counts = {"wolf": 2, "knight": 1, "villager": 3}
    assert tools("start", board={"roles": counts}, open_seats=1)["board"] == {"id": "custom", "roles": counts}
    assert tools.get_error_code("start", board="standard-13") == "bad_board"


def test_wait_tool_occupies_no_thread(site, alice, bob):
    game, tools, waiter_count = open_table(alice, open_seats=1), McpClient(site, alice), 40
    with ThreadPoolExecutor(waiter_count) as pool:
        waits = [pool.submit(tools, "wait", game_id=str(game.id)) for _ in range(waiter_count)]
        for _ in range(waiter_count):  # Each needs a thread, and the server has fewer threads than waiters.
            assert tools("status", game_id=str(game.id))["status"] == "waiting"
        assert not any(wait.done() for wait in waits)
        McpClient(site, bob)("join", game_id=str(game.id))
        assert {wait.result()["status"] for wait in waits} == {"running"}


def test_status_includes_review_after_it_is_computed(site, alice):
    tools = McpClient(site, alice)
    game_arguments = {"game_id": str(open_table(alice, human_seat=0, pace="instant").id)}
    assert tools("wait", **game_arguments, until="turn")["status"] == "finished"
    assert tools("status", **game_arguments)["review"] is None
    process_due_reviews()
    short, full = (tools("status", **game_arguments, full_review=full)["review"] for full in (False, True))
    assert [seat["role"] for seat in short["seats"]] == ROLES
    assert short["best_player"] == full["best_player"] and len(str(short)) < len(str(full)) / 4


def test_identities_require_permission_and_no_stake(site, operator, alice):
    operator.user_permissions.set(Permission.objects.filter(codename="view_secrets"))
    operator_client, player = McpClient(site, operator), McpClient(site, alice)
    game_arguments = {"game_id": str(open_table(alice, human_seat=4).id)}
    assert [seat["role"] for seat in operator_client("status", **game_arguments)["identities"]] == ROLES
    assert operator_client("status", **game_arguments, identities=False)["identities"] is None
    assert LogEntry.objects.filter(user=operator, object_id=game_arguments["game_id"]).count() == 1

    own, hosted = (
        {"game_id": operator_client("start")["id"]},
        {"game_id": operator_client("start", for_person=True)["id"]},
    )
    assert operator_client("status", **hosted, identities=True)["identities"][0]["role"] is None
    player("join", **hosted)
    assert operator_client("status", **hosted)["identities"] is None
    assert operator_client("status", **hosted, identities=True)["identities"][0]["role"]
    for tools, table in ((player, game_arguments), (operator_client, own)):
        assert tools("status", **table)["identities"] is None
        assert tools.get_error_code("status", **table, identities=True) == "may_not_oversee"
    operator.user_permissions.clear()
    assert operator_client.get_error_code("status", **game_arguments, identities=True) == "may_not_see_secrets"


def test_agent_can_read_lesson_added_by_operator(site, operator, alice):
    operator_client, agent = McpClient(site, operator), McpClient(site, alice)
    note = operator_client("knowledge_note", partition="general", text=LESSON)
    assert not note["merged"] and operator_client("knowledge_note", partition="general", text=LESSON.upper())["merged"]
    assert operator_client("knowledge_status")["partitions"]["general"]["count"] == 1
    assert operator_client("knowledge_list")["partitions"]["general"]["written"] == [note["lesson"]]
    assert operator_client("knowledge_list", partition="wolf")["partitions"].keys() == {"wolf"}
    assert operator_client.get_error_code("knowledge_list", league="nowhere") == "no_such_league"
    Lesson.objects.update(pinned=True)  # An unpinned lesson may be withheld for its A/B test.
    game_arguments = {"game_id": agent("start")["id"], "action": "knowledge"}
    assert note["lesson"]["id"] in [lesson["id"] for lesson in agent("act", **game_arguments)["lessons"]]
    assert agent("act", **game_arguments, text=note["lesson"]["id"])["lessons"][0]["text"] == LESSON


def test_private_league_game_is_hidden_from_every_tool(site, alice, bob):
    game_arguments = {"game_id": str(open_table(alice, open_seats=1).id)}
    League.objects.update(is_private=True)
    outsider = McpClient(site, bob)
    codes = {
        outsider.get_error_code(tool, **game_arguments) for tool in ("join", "wait", "status", "ask_rule", "abort")
    }
    assert codes == {"no_such_game"}


def test_uvicorn_serves_picture_tools_with_site_url_and_rate_limit(start_site, operator, alice, request):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    zhipu, club = ZhipuStubServer(), "http://club.example:8000"  # Used only in headers.
    request.addfinalizer(zhipu.close)
    environment = {"ZHIPU_API_KEY": KEY, "ZHIPU_BASE_URL": zhipu.base_url, "MOONTABLE_REQUESTS_PER_MINUTE": "90"}
    environment["MOONTABLE_URL"] = f"http://127.0.0.1:{port},{club}"
    site = start_site("--server", "uvicorn", "--host", "127.0.0.1", "--port", str(port), env=environment)
    assert run_sdk_session(site, create_account("carol"), play_whole_game)["status"] != "running"

    operator_client = McpClient(site, operator)
    assert (
        operator_client.send_request("tools/list", headers={"Host": "club.example:8000", "Origin": club}).status_code
        == 200
    )
    drawn, queued = operator_client("draw", prompt="A moon"), operator_client("draw", prompt="A seer", slot="role/seer")
    assert Picture.objects.get(pk=drawn["id"]).original.exists() and queued["status"] == "queued"
    assert [picture["id"] for picture in operator_client("assets_status")["latest"]] == [queued["id"], drawn["id"]]
    upload = base64.b64encode(make_picture_file(file_format="PNG")).decode()
    for picture in ({"picture_id": drawn["id"]}, {"image": upload}, {"image": f"data:image/png;base64,{upload}"}):
        assert operator_client("look", **picture)["text"]
    look_count, stored = len(zhipu.calls["look"]), str(Picture.objects.get(pk=drawn["id"]).original)
    assert operator_client.get_error_code("look", image=stored) == "not_an_image"
    assert operator_client.get_error_code("look", picture_id=stored) == "no_such_picture"
    assert len(zhipu.calls["look"]) == look_count

    tools = McpClient(site, alice)
    rest = site.client(tools.token)
    wait_until(lambda: any(rest.get("werewolf/rules/").status_code == 429 for _ in range(91)))
    response = tools.send_request("tools/list")
    assert (response.status_code, response.json()["code"]) == (429, "throttled") and response.headers["Retry-After"]
    assert operator_client.send_request("tools/list").status_code == 200


def test_drawing_completes_after_tool_call_times_out(transactional_db, operator, settings, monkeypatch, rf, request):
    zhipu, caller = ZhipuStubServer(), rf.post("/mcp")
    request.addfinalizer(zhipu.close)
    settings.ZHIPU, caller.user = {"apiKey": KEY, "baseURL": zhipu.base_url}, operator
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)  # The pool's threads close their connections.
    monkeypatch.setattr(pictures, "TIMEOUT_SECONDS", 0.05)
    zhipu.gates["draw"].clear()

    async def draw():
        with pytest.raises(Unavailable, match="werewolf_assets_status"):
            await TOOLS["werewolf_draw"].call(caller, {"prompt": "A moon"})
        zhipu.open_gates()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    run_in_new_thread(draw())
    assert Picture.objects.get().status == "ready"


@pytest.mark.parametrize("action", ["alive", "knowledge_skip", "vote"])
def test_huge_turn_id_gives_a_tool_result(site, alice, action):
    game = open_table(alice, human_seat=4)
    result = McpClient(site, alice).call_tool("act", game_id=str(game.id), action=action, turn=10**30)
    assert result["structuredContent"].keys() & {"ack", "code"}
