"""How long a slow phone takes to open a running Werewolf table, with an empty cache.

    python -m benchmarks.phone [--runs 5]

Chromium has Lighthouse's mobile profile: 150 ms RTT, 1.6 Mbit/s down, 750 kbit/s up and a 4x CPU slowdown. The link is
emulated for each TCP segment, with handshakes, but with no TLS or slow start. The page is in Chinese, which has the
larger catalogue, and it is the player's turn to speak. The time runs from navigation to the first frame that has every
seat and an enabled speech form. It prints JSON, and exits with 1 if a median misses the target. The slowdown
multiplies any wait for a CPU too, so run it on an idle machine.
"""

import argparse
import json
import statistics
import sys
from typing import TypedDict
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright
lazy from django.conf import settings
lazy from django.test import Client

from benchmarks.load.site import create_temporary_site, run_server
from benchmarks.throttling_proxy import Link, run_throttling_proxy
from tests.chromium import LAUNCH_OPTIONS
lazy from league.accounts.models import Account
lazy from league.accounts.services import create_account
lazy from tests.tables import NO_PAUSES, get_view, open_table, play_game, set_league_settings

TARGET_MS = 2000
RTT_SECONDS = 0.15
DOWNLINK_BITS_PER_SECOND, UPLINK_BITS_PER_SECOND = 1_600_000, 750_000
CPU_SLOWDOWN = 4
DEVICE = {"viewport": {"width": 412, "height": 823}, "device_scale_factor": 1.75, "is_mobile": True, "has_touch": True}
BOARD_BY_SEAT_COUNT = {9: "standard-9", 12: "guard-12"}
# The timer in the animation frame runs after that frame is rendered.
RECORD_USABLE_TIME_SCRIPT = """window.usableTime = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (document.querySelectorAll(".seat").length < %d || !document.querySelector(".turn:enabled textarea")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, {childList: true, subtree: true, attributes: true}))"""
LIST_TRANSFERS_SCRIPT = """() => performance.getEntries().filter((entry) => entry.transferSize)
    .map((entry) => [entry.responseEnd, entry.transferSize])"""


class PageLoad(TypedDict):
    """The last two fields include the pictures that arrive after the table is usable."""

    usable_ms: float
    requests_until_usable: int
    bytes_until_usable: int
    requests: int
    bytes: int


def create_speech_turn(account: Account, board: str) -> str:
    """Play a game until `account`, a wolf, must speak on the first day. Return the table's path."""
    game = open_table(account, board=board, human_seat=1, language="zh")
    play_game(game, until=lambda game: "speech" in (get_view(game, 1)["turn"] or {}).get("actions", ()))
    return game.get_absolute_url()


def create_session_cookie(account: Account) -> dict[str, str]:
    client = Client()
    client.force_login(account)
    return {"name": settings.SESSION_COOKIE_NAME, "value": client.cookies[settings.SESSION_COOKIE_NAME].value}


def measure_page_load(browser: Browser, url: str, cookie: dict[str, str], seat_count: int) -> PageLoad:
    with browser.new_context(locale="zh-CN", **DEVICE) as context:
        context.add_cookies([{**cookie, "domain": "127.0.0.1", "path": "/"}])
        page = context.new_page()
        page.add_init_script(RECORD_USABLE_TIME_SCRIPT % seat_count)
        devtools = context.new_cdp_session(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        page.goto(url, wait_until="commit")
        usable_ms = page.wait_for_function("window.usableTime").json_value()
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        page.wait_for_load_state("networkidle")
        transfers = page.evaluate(LIST_TRANSFERS_SCRIPT)
    early_sizes = [size for end_ms, size in transfers if end_ms <= usable_ms]
    return {
        "usable_ms": usable_ms,
        "requests_until_usable": len(early_sizes),
        "bytes_until_usable": sum(early_sizes),
        "requests": len(transfers),
        "bytes": sum(size for _end_ms, size in transfers),
    }


def summarize_page_loads(loads: list[PageLoad]) -> dict[str, int | list[int]]:
    times = [round(load["usable_ms"]) for load in loads]
    medians = {name: round(statistics.median(load[name] for load in loads)) for name in loads[0]}
    return {**medians, "usable_ms_range": [min(times), max(times)]}


def measure_tables(run_count: int) -> dict[str, dict[str, int | list[int]]]:
    set_league_settings(**NO_PAUSES)
    account = create_account("Player")
    cookie = create_session_cookie(account)
    paths = {seat_count: create_speech_turn(account, board) for seat_count, board in BOARD_BY_SEAT_COUNT.items()}
    links = Link(DOWNLINK_BITS_PER_SECOND, RTT_SECONDS / 2), Link(UPLINK_BITS_PER_SECOND, RTT_SECONDS / 2)
    with (
        run_server("--no-worker") as server,
        run_throttling_proxy(urlsplit(server.url).port, *links) as proxy_url,
        sync_playwright() as playwright,
        playwright.chromium.launch(**LAUNCH_OPTIONS) as browser,
    ):
        measure_page_load(browser, server.url + paths[9], cookie, 9)  # Warms the server and the browser process.
        return {
            f"{seat_count} seats": summarize_page_loads(
                [measure_page_load(browser, proxy_url + path, cookie, seat_count) for _ in range(run_count)]
            )
            for seat_count, path in paths.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5, help="Page loads for each table; figures are their medians.")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    with create_temporary_site():
        tables = measure_tables(options.runs)
    meets_target = all(table["usable_ms"] < TARGET_MS for table in tables.values())
    print(json.dumps({"tables": tables, "met": meets_target}))
    sys.exit(0 if meets_target else 1)


if __name__ == "__main__":
    main()
