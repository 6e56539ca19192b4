"""How long every page and REST read takes in a large league, and how many queries it makes.

    python -m benchmarks.pages [--players 10000] [--games 100000] [--data DIRECTORY] [--json]

It walks the URL configuration and requests each route signed out, as a player who sat in one game of twenty, and as an
operator. Where a route answers for several sample games or rows, the slowest is measured. Each request goes through all
of Django's middleware, with no network, on SQLite. It exits with 1 if a page misses its target.
"""

import argparse
import json
import logging
import os
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TypedDict

import django
from rich.console import Console
from rich.table import Table
lazy from django.db import connection
lazy from django.test import Client
lazy from django.test.utils import CaptureQueriesContext

lazy from benchmarks.sample_pages import create_clients, list_pages, populate_site
lazy from league.database_setup import prepare_database
lazy from league.garbage_collection import configure_garbage_collection
lazy from league.tables.models import Game

TARGET_MS = 50
# Files whose size grows with the data. They are measured and reported, but have no target.
DOWNLOAD_ROUTES = ("league-standings-csv", "account-export")
# A URL that takes longer in total gets fewer requests, and at least two.
MAX_SECONDS_PER_URL = 2


class Timing(NamedTuple):
    wall_ms: float
    cpu_ms: float


class Measurement(TypedDict):
    route: str
    visitor: str
    url: str
    queries: int
    p95_ms: float
    p95_cpu_ms: float


def time_request(client: Client, url: str) -> Timing:
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    if (status := client.get(url).status_code) != 200:
        raise SystemExit(f"{url} answered {status}")
    return Timing(1000 * (time.perf_counter() - wall_start), 1000 * (time.process_time() - cpu_start))


def measure_url(route: str, visitor: str, client: Client, url: str, request_count: int) -> Measurement:
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    query_count, timings, deadline = len(queries), [], time.monotonic() + MAX_SECONDS_PER_URL
    while len(timings) < 2 or (len(timings) < request_count and time.monotonic() < deadline):
        timings.append(time_request(client, url))
    wall_ms, cpu_ms = (statistics.quantiles(ms, n=20, method="inclusive")[-1] for ms in zip(*timings, strict=True))
    return Measurement(
        route=route,
        visitor=visitor,
        url=url,
        queries=query_count,
        p95_ms=round(wall_ms, 1),
        p95_cpu_ms=round(cpu_ms, 1),
    )


def measure_pages(route_pattern: str, request_count: int) -> tuple[list[Measurement], list[str]]:
    """Return the measurements, slowest first, and the routes that answered no GET request with 200."""
    clients, measurements = create_clients(), []
    pages = [page for page in list_pages() if re.search(route_pattern, page.route)]
    configure_garbage_collection()  # As the server does once it has loaded.
    for page in pages:
        for visitor, client in clients.items():
            # The first request also compiles the templates.
            if urls := [url for url in page.candidate_urls if client.get(url).status_code == 200]:
                url = max(urls, key=lambda url: time_request(client, url).cpu_ms)
                measurements.append(measure_url(page.route, visitor, client, url, request_count))
    skipped_routes = {page.route for page in pages} - {measurement["route"] for measurement in measurements}
    return sorted(measurements, key=lambda measurement: -measurement["p95_ms"]), sorted(skipped_routes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=20, help="The number of requests for each page.")
    parser.add_argument("--routes", default="", metavar="REGEX", help="Measure only the routes whose name matches.")
    parser.add_argument("--data", type=Path, metavar="DIRECTORY", help="Build the site here once, and reuse it later.")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.players < 10 or options.games < 10:
        parser.error("it needs at least 10 players and 10 games")
    with ExitStack() as stack:
        data_directory = options.data or stack.enter_context(tempfile.TemporaryDirectory(prefix="moontable-pages-"))
        os.environ.update(MOONTABLE_DATA=str(data_directory), DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "moontable.settings"
        django.setup()
        logging.getLogger("django.request").disabled = True  # `/healthz` answers 503, since no scheduler runs.
        prepare_database()
        if not Game.objects.exists():
            with Console(stderr=True).status("Building the league"):
                populate_site(options.players, options.games)
        game_count = Game.objects.count()
        measurements, skipped_routes = measure_pages(options.routes, options.requests)
    pages = [measurement for measurement in measurements if measurement["route"] not in DOWNLOAD_ROUTES]
    downloads = [measurement for measurement in measurements if measurement["route"] in DOWNLOAD_ROUTES]
    slowest_ms = max((page["p95_ms"] for page in pages), default=0)
    if options.json:
        summary = {"games": game_count, "slowest_p95_ms": slowest_ms, "met": slowest_ms < TARGET_MS}
        print(json.dumps({**summary, "pages": pages, "downloads": downloads, "skipped_routes": skipped_routes}))
    else:
        table = Table("URL", "Visitor", "Queries", "p95 ms", "p95 CPU ms")
        for page in measurements:
            table.add_row(
                *map(str, (page["url"], page["visitor"], page["queries"], page["p95_ms"], page["p95_cpu_ms"]))
            )
        Console().print(table)
    sys.exit(0 if slowest_ms < TARGET_MS else 1)


if __name__ == "__main__":
    main()
