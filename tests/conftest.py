"""Shared fixtures: accounts, a server process and a browser."""

import gc
import os
from contextlib import suppress
from unittest.mock import patch

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import OperationalError
from django.db.backends.base.operations import BaseDatabaseOperations
from django.test import Client
from django.utils import translation
from playwright.sync_api import expect

from league.accounts.services import create_account, create_token
from league.leagues.models import OPEN_SLUG, League
from tests.chromium import LAUNCH_OPTIONS
from tests.server_process import ServerProcess

# Playwright's synchronous API keeps an event loop in the tests' thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=30_000)  # The default of 5 seconds fails on a busy machine.

MAX_FLUSH_ATTEMPTS = 100


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Group the tests that use the shared server, so that it restarts less often."""
    items.sort(key=lambda item: "site" in item.fixturenames)


def pytest_collection_finish():
    gc.set_threshold(20_000, 20, 50)


@pytest.fixture(scope="session", autouse=True)
def _disable_gc_freeze():
    """Server code that runs in this process would hide Hypothesis's references from its own check."""
    with patch("gc.freeze"):
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With `FAIL_ON_SKIP`, turn skips into failures: CI provides everything that the tests need."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _as_after_the_first_run(request):
    """Recreate the league `open`, which the database flush after a transactional test deletes."""
    cache.clear()
    translation.deactivate()  # The test client leaves its last request's language active.
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        request.getfixturevalue("_django_db_helper")
        League.objects.get_or_create(slug=OPEN_SLUG, defaults={"name": "Open league", "rates_instant": True})


@pytest.fixture(scope="session", autouse=True)
def _retry_postgresql_flush():
    """The flush after a transactional test locks every table, and can deadlock with the shared server's queries."""
    execute_flush = BaseDatabaseOperations.execute_sql_flush

    def execute_flush_with_retries(operations, statements):
        if operations.connection.vendor == "postgresql":
            for _attempt in range(MAX_FLUSH_ATTEMPTS):
                with suppress(OperationalError):
                    return execute_flush(operations, ["SET LOCAL lock_timeout = '200ms'", *statements])
        return execute_flush(operations, statements)

    with patch.object(BaseDatabaseOperations, "execute_sql_flush", execute_flush_with_retries):
        yield


@pytest.fixture
def alice(db):
    return create_account("alice")


@pytest.fixture
def bob(db):
    return create_account("bob")


@pytest.fixture
def operator(db):
    return create_account("operator", operator=True)


@pytest.fixture
def api():
    """`api(account)` is Django's test client with that account's token."""
    return lambda account: Client(headers={"Authorization": f"Bearer {create_token(account)}"})


@pytest.fixture(scope="session")
def _shared_servers():
    """A list that holds the shared server while it is running."""
    return []


@pytest.fixture(scope="session")
def _stop_shared_server_before_database_teardown(django_db_setup, _shared_servers):
    yield
    for shared in _shared_servers:
        shared.kill()


@pytest.fixture(autouse=True)
def _stop_shared_server_if_unused(request, _shared_servers):
    """A running server schedules every committed game, which would interfere with tests that drive the scheduler."""
    marker = request.node.get_closest_marker("django_db")
    commits = "transactional_db" in request.fixturenames or (marker and marker.kwargs.get("transaction"))
    if _shared_servers and commits and "site" not in request.fixturenames:
        _shared_servers.pop().kill()


@pytest.fixture
def site(transactional_db, _shared_servers, _stop_shared_server_before_database_teardown):
    """A shared server on the test database, with no worker: tests call periodic jobs directly."""
    if not _shared_servers:
        _shared_servers.append(ServerProcess())
    (shared,) = _shared_servers
    log_offset = len(shared.log())
    yield shared
    print(shared.log()[log_offset:])


@pytest.fixture
def start_site(transactional_db):
    """`start_site(*arguments, worker=False, env={})` starts a dedicated server that the test may configure or kill."""
    servers = []

    def start(*arguments, **options):
        servers.append(ServerProcess(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
        print(server.log())


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | LAUNCH_OPTIONS


@pytest.fixture
def visit(browser):
    """`visit(site, path, account=None, **context_options)` opens a page in a browser profile of its own."""
    contexts = []

    def open_page(site, path="/", account=None, **options):
        contexts.append(context := browser.new_context(base_url=site.url, **options))
        if account:
            client = Client()
            client.force_login(account)
            session = client.cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": session.key, "value": session.value, "url": site.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
