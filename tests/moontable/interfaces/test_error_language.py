"""Argument errors and illegal-move errors follow the caller's language over MCP and REST."""

import re

import pytest
import requests
from django.utils import translation

from bidding.rules.messages import validate_message
from bidding.rules.options import expand_profile
from league.accounts.services import set_account_language
from league.errors import ServiceError
from tests.moontable.interfaces.clients import McpClient
from tests.server_process import wait_until
from tests.tables import NO_PAUSES, open_table, set_league_settings
from werewolf.rules import load_board

CHINESE = {"Accept-Language": "zh-CN"}
# Field names and their values stay in English, but never stand side by side.
ENGLISH_PHRASE = re.compile(r"[A-Za-z]{2,} [A-Za-z]{2,}")
ILLEGAL_MOVES = [
    {"action": "self_destruct"},
    {"action": "vote", "target": 1},
    {"action": "seer", "target": 4},
    {"action": "seer", "target": 1, "text": "x" * 2001},
    {"action": "seer", "target": 1, "claims": [{"kind": "100%"}]},
    {"action": "seer", "target": 1, "claims": [{"kind": "role"}]},
    {"action": "seer", "target": 1, "questions": [{"topic": "role", "target": 99}]},
    {"action": "seer", "target": 1, "answers": [{}] * 31},
    {"action": "seer", "target": True},
    {"action": "seer", "traget": 1},
]
INVALID_TABLES = [
    {"board": "standard-13"},
    {"board": {"roles": {"wolf": 4, "seer": 1, "villager": 2}}},
    {"board": {"roles": {"jester": 1}}},
    {"rules": {"sheriff": "maybe"}},
    {"rules": {"mayor": True}},
    {"pace": "slow"},
    {"human_seat": "first"},
    {"rated": "perhaps"},
]


def is_chinese(detail):
    return bool(re.search("[一-鿿]", detail)) and not ENGLISH_PHRASE.search(detail)


def get_tool_error(tools, name, arguments, headers):
    params = {"name": f"werewolf_{name}", "arguments": arguments}
    return tools.send_request("tools/call", params, headers).json()["result"]["structuredContent"]["detail"]


def test_errors_are_chinese_for_chinese_caller(site, alice):
    set_league_settings(**NO_PAUSES)
    game_id, tools = str(open_table(alice, human_seat=4).id), McpClient(site, alice)
    turn = wait_until(lambda: tools("wait", game_id=game_id, until="turn")["turn"])["id"]
    moves = [{"turn": turn, **move} for move in ILLEGAL_MOVES]
    calls = [("act", {"game_id": game_id, **move}) for move in moves] + [("start", table) for table in INVALID_TABLES]
    calls += [("wait", {}), ("wait", {"game_id": "7", "after": -1}), ("start", {"for_person": True, "human_seat": 3})]
    details = [get_tool_error(tools, *call, CHINESE) for call in calls]
    details += [tools.send_request("tools/call", {"name": "start"}, CHINESE).json()["error"]["message"]]
    details += [tools.send_request("tools/list", headers={**CHINESE, "Authorization": "Bearer wrong"}).json()["detail"]]
    url, headers = f"{site.url}/api/v1/werewolf/games/", {**CHINESE, "Authorization": f"Bearer {tools.token}"}
    posts = [(f"{url}{game_id}/actions/", move) for move in moves] + [(url, table) for table in INVALID_TABLES]
    details += [requests.post(url, json=body, headers=headers, timeout=30).json()["detail"] for url, body in posts]

    assert [detail for detail in details if not is_chinese(detail)] == []
    assert get_tool_error(tools, *calls[1], {}) == "This turn takes: seer."


def test_accept_language_header_overrides_account_language(site, alice):
    set_account_language(alice, "zh-hans")
    tools = McpClient(site, alice)
    for header, expected in ((None, True), ("*", True), ("en-GB,zh;q=0.5", False)):
        assert is_chinese(get_tool_error(tools, "wait", {}, {"Accept-Language": header})) == expected


@pytest.mark.parametrize(
    ("validate", "value"),
    [(validate_message, {"action": "commit", "round": 0, "hash": "x"}), (validate_message, {}), (expand_profile, [])],
)
def test_bidding_error_is_translated(validate, value):
    with translation.override("zh-hans"), pytest.raises(ServiceError, match="必须"):
        validate(value)


def test_rules_error_is_translated_when_shown_not_when_raised():
    with translation.override("zh-hans"), pytest.raises(ServiceError) as error:
        load_board("100%s")
    assert "'100%s'; it must be" in str(error.value)
    with translation.override("zh-hans"):
        assert is_chinese(str(error.value))
