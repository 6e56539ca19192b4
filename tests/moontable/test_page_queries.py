"""No page runs a query for each row, or reads every game. benchmarks/pages.py measures the times."""

import re
from collections import Counter

import pytest
from django.db import connection

from benchmarks.sample_pages import create_clients, list_pages, populate_site

GAME_COUNT = 2000
MAX_QUERY_REPEATS = 6
# SQLite calls a progress handler once for this many instructions. Reading every game or seat exceeds the limit.
INSTRUCTIONS_PER_CALLBACK = 100
MAX_INSTRUCTIONS = 8 * GAME_COUNT
# These count rows in an index, or read a fixed sample that is large beside `GAME_COUNT`.
SCANNING_ROUTES = r"admin:.*_changelist|api-bidding-games|league-models|league-evolution|account-export"
MAIN_ROUTES = r"home|(api-)?league-(detail|standings|results|points|members)|player-detail|room-detail"
MAIN_ROUTES += r"|api-werewolf-games|admin:(index|tables_game_changelist)"


@pytest.mark.parametrize("routes", [MAIN_ROUTES, pytest.param(".*", marks=pytest.mark.slow)], ids=["main", "all"])
def test_no_page_repeats_a_query_or_scans_the_games(transactional_db, routes):
    populate_site(60, GAME_COUNT)
    clients, measured_urls, failures = create_clients(), [], []
    for page in list_pages():
        visitor = "operator" if page.route.startswith("admin:") else "player"
        for url in page.candidate_urls if re.fullmatch(routes, page.route) else ():
            status, statements, instruction_count = record_request(clients[visitor], url)
            if status != 200:
                continue
            measured_urls.append(url)
            failures += [(url, count, sql) for sql, count in statements.items() if count > MAX_QUERY_REPEATS]
            if instruction_count > MAX_INSTRUCTIONS and not re.fullmatch(SCANNING_ROUTES, page.route):
                failures.append((url, instruction_count))
    assert len(measured_urls) > 15
    assert failures == []


def record_request(client, url):
    """Return the status, and the number of executions of each statement, and of SQLite's instructions."""
    statements, callbacks = Counter(), []

    def count_statement(execute, sql, *arguments):
        statements[sql] += 1
        return execute(sql, *arguments)

    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: callbacks.append(None), INSTRUCTIONS_PER_CALLBACK)
    with connection.execute_wrapper(count_statement):
        status = client.get(url).status_code
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 0)
    return status, statements, len(callbacks) * INSTRUCTIONS_PER_CALLBACK
