"""Every page, REST call, socket and MCP tool, requested at each access level of a private league."""

import copy
import json
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import requests
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from websockets.exceptions import ConnectionClosed, InvalidStatus

from league.accounts.guests import create_guest
from league.accounts.services import create_token
from league.moderation.services import SECRET_ACCESS_MESSAGE
from league.tables.live.command_processor import command_processor
from moontable.mcp.tools import TOOLS
from moontable.routing import websocket_urlpatterns
from tests.league.moderation.helpers import NONCE, WOLF_MESSAGE, create_client
from tests.league.moderation.private_league import LEAGUE_NAME, LEAGUE_SLUG, OUTSIDERS, VISITORS, PrivateLeague
from tests.moontable.interfaces.clients import McpClient
from tests.moontable.secrecy.recording import capture_queries, find_written_tables

# These redirect everyone but operators to the sign-in page. Operators must get no server error and no secret.
ADMIN_MODELS = """
    accounts_account accounts_apitoken accounts_onetimelink accounts_player admin_logentry auth_group
    django_tasks_database_dbtaskresult knowledge_generation knowledge_knowledgebase knowledge_lesson knowledge_review
    knowledge_training leagues_ban leagues_league leagues_membership llm_call llm_languagemodel media_artwork
    media_picture media_playeravatar media_style ratings_result ratings_season tables_game knowledge_remark
"""
ADMIN_PAGES = ("changelist", "add", "change", "history", "delete")

# Where a guest of no room gets a stranger's status instead of an anonymous visitor's. Prefixes of Werewolf are omitted.
GUEST_ROUTES = {
    *("room-detail", "room-qr-code", "room-commands", "table", "replay", "review", "claims", "game", "actions"),
    *("join", "start", "leave", "rematch", "pause", "resume", "skip", "abort", "result-detail", "api-best-players"),
    *("screen", "questions"),
    "learned",
}

# The expected outcome for each of VISITORS: a first frame, or the close code.
SOCKET_CASES = {
    "werewolf-socket": ("running", "4403 4403 frame frame frame frame frame"),
    "werewolf-screen-socket": ("running", "4403 4403 frame frame frame frame frame"),
    "bidding-socket": ("match", "4403 4403 frame frame frame frame frame"),
    "bidding-wire": ("match", "4403 4403 4403 frame 4403 4403 frame"),
}

# The expected error code for each of VISITORS. The tools are called in order on one server, so `abort` is last.
MEMBERS_ONLY = "401 no_such_game ok ok ok ok ok"
OPERATORS_ONLY = "401 operators_only operators_only operators_only operators_only {0} {0}"
MCP_CASES = [
    ("status", "running", {"identities": False}, MEMBERS_ONLY),
    ("status", "finished", {}, MEMBERS_ONLY),
    ("wait", "running", {"wait": 0}, MEMBERS_ONLY),
    ("ask_rule", "running", {}, MEMBERS_ONLY),
    ("act", "running", {"action": "alive"}, "401 no_such_game no_seat ok no_seat no_seat ok"),
    ("join", "running", {}, "401 no_such_game no_open_seat ok no_open_seat may_not_play ok"),
    ("start", "-", {"league": LEAGUE_SLUG, "open_seats": 1}, "401 no_such_league ok ok ok may_not_play ok"),
    ("knowledge_list", "-", {"league": LEAGUE_SLUG}, OPERATORS_ONLY.format("ok")),
    ("knowledge_status", "-", {"league": LEAGUE_SLUG}, OPERATORS_ONLY.format("ok")),
    (
        "knowledge_note",
        "-",
        {"league": LEAGUE_SLUG, "partition": "seer", "text": "Stand for sheriff."},
        OPERATORS_ONLY.format("ok"),
    ),
    ("assets_status", "-", {}, OPERATORS_ONLY.format("ok")),
    ("look", "-", {}, OPERATORS_ONLY.format("invalid")),
    ("draw", "-", {}, OPERATORS_ONLY.format("invalid")),
    ("abort", "running", {}, "401 no_such_game may_not_abort may_not_abort may_not_abort ok may_not_abort"),
]


class RouteCase(NamedTuple):
    route: str
    method: str
    target: str
    statuses: list[str]
    body: dict


def read_route_cases():
    for line in Path(__file__).with_name("routes.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            columns, brace, body = line.partition("{")
            route, method, target, *statuses = columns.split()
            yield RouteCase(route, method, target, statuses, json.loads(brace + body or "{}"))


def iterate_route_names(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from iterate_route_names(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        elif pattern.name or namespace != "admin:":  # Django's own unnamed admin routes only redirect.
            yield namespace + (pattern.name or str(pattern.pattern))


class RouteChecker:
    """Rolls back each request's changes, and collects all failures."""

    def __init__(self):
        self.private_league = PrivateLeague()
        self.clients = {name: create_client(account) for name, account in self.private_league.accounts.items()}
        self.failures = []

    def send_request(self, visitor, method, url, body):
        client = self.clients[visitor]
        cookies = copy.deepcopy(client.cookies)
        is_json = method == "POST" and (url.startswith("/api/") or url.endswith("/commands/"))
        as_json = {"content_type": "application/json"} if is_json else {}
        with transaction.atomic():
            response = getattr(client, method.lower())(url, body, **as_json)
            text = b"".join(response).decode(errors="replace") + str(response.headers)
            transaction.set_rollback(True)
        client.cookies = cookies
        command_processor.sessions.clear()
        if leaks := self.private_league.find_leaks(visitor, url + json.dumps(body), text):
            self.failures.append(f"{method} {url} leaks {leaks} to {visitor}")
        sign_in_urls = tuple(reverse(name) for name in ("sign-in", "sign-up", "admin:login"))
        return "in" if response.get("Location", "").startswith(sign_in_urls) else str(response.status_code)

    def compare_statuses(self, label, expected, actual):
        if actual != expected:
            self.failures.append(f"{label}: expected {' '.join(expected)}, got {' '.join(actual)}")


def test_every_route_is_listed():
    routes, listed = set(iterate_route_names(get_resolver().url_patterns)), {case.route for case in read_route_cases()}
    model_pages = {f"admin:{model}_{page}" for model in ADMIN_MODELS.split() for page in ADMIN_PAGES}
    assert routes - model_pages == listed - model_pages
    assert set(iterate_route_names(websocket_urlpatterns)) == set(SOCKET_CASES)
    assert set(TOOLS) == {f"werewolf_{tool}" for tool, *_ in MCP_CASES}


def test_pages_and_rest_return_expected_status_without_leaks(db):
    checker = RouteChecker()
    for route, method, target, statuses, body in read_route_cases():
        arguments = checker.private_league.url_arguments[target]
        url = reverse(route, kwargs=arguments)
        checker.compare_statuses(
            f"{method} {route} {target}",
            statuses,
            [checker.send_request(visitor, method, url, body) for visitor in VISITORS],
        )

        unknown_arguments = {
            name: value for name, value in {"slug": "no-such", "game_id": uuid4()}.items() if name in arguments
        }
        if unknown_arguments:
            actual = [
                checker.send_request(visitor, method, reverse(route, kwargs=arguments | unknown_arguments), body)
                for visitor in OUTSIDERS
            ]
            checker.compare_statuses(f"{route}, with unknown arguments", statuses[: len(OUTSIDERS)], actual)
    assert not checker.failures, "\n".join(checker.failures)


def test_guest_is_anonymous_outside_the_routes_of_a_table(db):
    checker = RouteChecker()
    checker.clients["anonymous"] = create_client(create_guest("Ann"))
    guest_routes = set()
    for route, method, target, statuses, body in read_route_cases():
        url = reverse(route, kwargs=checker.private_league.url_arguments[target])
        status = checker.send_request("anonymous", method, url, body)
        if status != statuses[0]:
            guest_routes.add(route)
            checker.compare_statuses(f"{method} {route} {target}", statuses[1:2], [status])
    assert not checker.failures, "\n".join(checker.failures)
    assert {route.removeprefix("api-werewolf-").removeprefix("werewolf-") for route in guest_routes} == GUEST_ROUTES


def test_model_admin_pages_require_operator_and_neither_leak_nor_write(db):
    checker, routes = RouteChecker(), set(iterate_route_names(get_resolver().url_patterns))
    for model in admin.site._registry:
        prefix = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        instance = checker.private_league.games["running"] if prefix == "admin:tables_game" else model.objects.last()
        for page in (page for page in ADMIN_PAGES if f"{prefix}_{page}" in routes):
            url = reverse(
                f"{prefix}_{page}", args=[] if page in ("changelist", "add") else [instance.pk if instance else 0]
            )
            with capture_queries() as queries:
                *others, operator, seated = (checker.send_request(visitor, "GET", url, {}) for visitor in VISITORS)
            assert not find_written_tables(queries), url
            checker.compare_statuses(url, ["in"] * len(others), others)
            if not {operator, seated} <= {"200", "302", "403", "404"} or (page == "changelist" and operator != "200"):
                checker.failures.append(f"{url}: operators got {operator} and {seated}")
    assert not checker.failures, "\n".join(checker.failures)


def test_leak_detector_finds_known_secrets(db):
    checker = RouteChecker()
    private_league, player = checker.private_league, checker.clients["player"]
    urls = [
        reverse("league-detail", args=[LEAGUE_SLUG]),
        reverse("api-werewolf-game", kwargs=private_league.url_arguments["running"]),
        reverse("api-bidding-game", kwargs=private_league.url_arguments["match"]),
    ]
    response_text = "".join(b"".join(player.get(url)).decode() for url in urls)
    assert set(private_league.find_leaks("stranger", "", response_text)) >= {
        LEAGUE_NAME,
        LEAGUE_SLUG,
        WOLF_MESSAGE,
        NONCE,
        '"pack":[1',
        '"role":"wolf"',
    }


def receive_first_frame(site, path, account):
    try:
        with site.socket(path, account and create_token(account)) as socket:
            if path.endswith("/wire/") and account and account.player.seats.exists():
                socket.send('{"_sys": "ping", "probe_id": 1}')  # A guest must send the first message.
            return "frame", socket.recv(timeout=20)
    except ConnectionClosed as closed:
        return str(closed.rcvd.code), closed.rcvd.reason
    except InvalidStatus as error:
        return str(error.response.status_code), ""


def call_tool(site, account, tool, arguments):
    if account is None:
        response = requests.post(f"{site.url}/mcp", json={"method": "tools/call"}, timeout=30)
        return str(response.status_code), response.text
    result = McpClient(site, account).call_tool(tool, **arguments)
    return result["structuredContent"]["code"] if result["isError"] else "ok", result["content"][0]["text"]


def test_sockets_and_mcp_tools_return_expected_outcome_without_leaks(site):
    private_league = PrivateLeague()

    def assert_responses(label, request_text, expected, responses):
        assert [outcome for outcome, _text in responses] == expected.split(), label
        for visitor, (_outcome, text) in zip(VISITORS, responses, strict=True):
            assert private_league.find_leaks(visitor, request_text, text) == [], (label, visitor)

    for route in websocket_urlpatterns:
        target, expected = SOCKET_CASES[route.name]
        path = "/" + str(route.pattern).replace("<uuid:game_id>", str(private_league.games[target].pk))
        assert_responses(
            route.name,
            path,
            expected,
            [receive_first_frame(site, path, account) for account in private_league.accounts.values()],
        )
    for visitor, account in private_league.accounts.items():
        _outcome, text = call_tool(site, account, "status", {"game_id": str(private_league.games["running"].pk)})
        expected_leaks = ['"role":"wolf"'] if visitor == "operator" else []
        assert private_league.find_leaks(visitor, str(private_league.games["running"].pk), text) == expected_leaks
    assert [(entry.user.username, entry.change_message) for entry in LogEntry.objects.all()] == [
        ("operator", SECRET_ACCESS_MESSAGE)
    ]
    for tool, target, extra_arguments, expected in MCP_CASES:
        arguments = {name: str(value) for name, value in private_league.url_arguments[target].items()} | extra_arguments
        assert_responses(
            tool,
            str(arguments),
            expected,
            [call_tool(site, account, tool, arguments) for account in private_league.accounts.values()],
        )
