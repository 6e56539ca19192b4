"""Records everything that each kind of viewer receives, and compares the recordings of two variants."""

import asyncio
import difflib
import re
from contextlib import contextmanager
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

from asgiref.sync import async_to_sync
from django.db import connection, connections
from django.test import Client, RequestFactory

from league.accounts.services import create_account
from league.errors import ServiceError
from league.json_codec import encode_json
from moontable.mcp.tools import TOOLS
from tests.moontable.secrecy.scripts import VIEWER_SEAT
from werewolf.web.consumers import SharedScreenConsumer
from werewolf.web.game_type import compute_deal_hash

CSRF_SECRET = "a" * 32
IDEMPOTENCY_KEY_PATTERN = re.compile(r'(?<=name="idempotency_key" value=")\w+')
ADMIN_NAVIGATION_REQUEST = ("operator", "/admin/password_change/done/")  # A page with no queries of its own.
MAX_DIFF_LINES = 12


class Observation(NamedTuple):
    status: int | str
    headers: str
    body: str
    # A proxy for the response time.
    query_count: int


class Recorder:
    def __init__(self, site, monkeypatch):
        # Django masks the CSRF secret with a new random string in each response.
        monkeypatch.setattr("django.middleware.csrf._get_new_csrf_string", lambda: CSRF_SECRET)
        monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *args, **kwargs: None)  # It is slow.
        # MCP tools run on other threads, which must see this thread's uncommitted rows.
        shared_connection = connections["default"]
        monkeypatch.setattr(connections, "_connections", SimpleNamespace(default=shared_connection))
        monkeypatch.setattr(shared_connection, "validate_thread_sharing", lambda: None)
        monkeypatch.setattr(shared_connection, "close_if_unusable_or_obsolete", lambda: None)

        self._site, self._queries_by_request = site, {}
        operator = create_account("operator", operator=True)
        operator.user_permissions.clear()  # A superuser has every permission but `view_secrets`.
        self._accounts = {"spectator": create_account("spectator"), "seat": site.accounts[VIEWER_SEAT]}
        self._accounts |= {"operator": operator, "guest": site.guest}
        self._clients = {viewer: Client() for viewer in ("visitor", *self._accounts)}
        for viewer, account in self._accounts.items():
            self._clients[viewer].force_login(account)
        self._initial_cookies = {viewer: client.cookies.output() for viewer, client in self._clients.items()}

    def select_requests(self, urls, written_tables):
        """Return `(viewer, url)` pairs, omitting those whose last response read none of `written_tables`.

        Such a response did not depend on any game, and so cannot change as the games go on.
        """
        # Every admin page repeats the queries of the navigation, so they are ignored.
        navigation_queries = self._queries_by_request.get(ADMIN_NAVIGATION_REQUEST, set())

        def can_change(request):
            if request not in self._queries_by_request:
                return True
            sql = " ".join(self._queries_by_request[request] - navigation_queries)
            return any(table in sql for table in written_tables)

        return list(filter(can_change, product(self._clients, urls)))

    def record_requests(self, requests):
        return {request: self._fetch_url(*request) for request in requests}

    def record_chat_attempts(self):
        message = {"command": "chat", "text": "Who is a wolf?", "key": "1"}
        requests = product(self._accounts, (f"/rooms/{game.pk}/commands/" for game in self._site.games))
        return {(viewer, f"POST {url}"): self._fetch_url(viewer, url, message) for viewer, url in requests}

    def record_tool_calls(self, calls):
        return {
            (viewer, f"{name} {arguments}"): self._call_tool(account, name, arguments)
            for viewer, account in self._accounts.items()
            for name, arguments in calls
        }

    def record_shared_screens(self):
        """Record the first frame of each shared screen's socket, with each viewer's cookies."""
        return {
            (viewer, f"screen {game.pk}"): self._connect_shared_screen(viewer, game)
            for viewer, game in product(self._clients, self._site.games)
        }

    def _connect_shared_screen(self, viewer, game):
        cookies = self._initial_cookies[viewer].removeprefix("Set-Cookie:")
        consumer = SharedScreenConsumer()
        consumer.scope = {
            "path": "/",
            "headers": [(b"host", b"testserver"), (b"cookie", cookies.encode())],
            "url_route": {"kwargs": {"game_id": game.pk}},
        }
        with capture_queries() as queries:
            consumer._authorize_connection()
        assert bool(consumer.subscription.account_id) == (viewer in self._accounts)
        body = consumer.encode_next_view().decode()
        return Observation("frame", "", self._normalize_body(body), len(queries))

    def _fetch_url(self, viewer, url, json_body=None):
        client = self._clients[viewer]
        client.cookies.clear()
        client.cookies.load(self._initial_cookies[viewer].removeprefix("Set-Cookie:"))
        with capture_queries() as queries:
            response = client.post(url, json_body, "application/json") if json_body else client.get(url)
            body = response.getvalue().decode(errors="backslashreplace")
        if not json_body:
            self._queries_by_request[viewer, url] = set(queries)
        headers = f"{response.serialize_headers().decode()}\n{response.cookies.output()}"
        return Observation(response.status_code, headers, self._normalize_body(body), len(queries))

    def _call_tool(self, account, name, arguments):
        request = RequestFactory().post("/mcp")
        request.user = type(account).objects.get(pk=account.pk)
        with capture_queries() as queries, _hide_running_loop():
            try:
                status, body = "ok", encode_json(async_to_sync(TOOLS[name].call)(request, arguments)).decode()
            except ServiceError as error:
                status, body = error.code, str(error)
        return Observation(status, "", self._normalize_body(body), len(queries))

    def _normalize_body(self, body):
        """Replace the two random values: the salted hash of each deal, and each form's idempotency key."""
        for game in self._site.games:
            body = body.replace(compute_deal_hash(game.deal), "DEAL_HASH")
        return IDEMPOTENCY_KEY_PATTERN.sub("KEY", body)


@contextmanager
def capture_queries():
    queries = []

    def capture_query(execute, sql, *arguments):
        queries.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(capture_query):
        yield queries


def find_written_tables(queries):
    return {match[1] for sql in queries if (match := re.match(r'(?:INSERT|UPDATE|DELETE)[A-Z ]*"(\w+)"', sql))}


def find_differences(first, second):
    """Return a description of each differing field, keyed by the observation's key and the field's name."""
    assert first.keys() == second.keys()
    return {
        (*key, field): _format_diff(first_value, second_value)
        for key in first
        for field, first_value, second_value in zip(Observation._fields, first[key], second[key], strict=True)
        if first_value != second_value
    }


def _format_diff(first_value, second_value):
    first_lines, second_lines = (re.split(r'\n|,(?= ?")', str(value)) for value in (first_value, second_value))
    return "\n".join(list(difflib.unified_diff(first_lines, second_lines, n=0, lineterm=""))[2:][:MAX_DIFF_LINES])


@contextmanager
def _hide_running_loop():
    """After a browser test, Playwright's idle event loop is set in this thread, and `async_to_sync` refuses to run."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
