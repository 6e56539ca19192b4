"""Games of nine model seats through `moontable serve`, against a stub server that answers after a fixed delay.

python -m benchmarks.llm --json

The figures come from what the stub server received, and include the reviews and lessons after each game.
A game's sequential waits are the length of its longest chain of non-overlapping requests.
"""

import argparse
import json
import time
from collections import defaultdict
from statistics import fmean
from typing import Any

from requests import post

from benchmarks.load.site import Server, create_temporary_site, run_server
from benchmarks.stub_server import Request, Response, StubServer, respond_with_legal_answer

TIMEOUT_SECONDS = 600


def count_sequential_waits(requests: list[Request]) -> int:
    count, chain_ended_at = 0, 0.0
    for request in sorted(requests, key=lambda request: request.ended_at):
        if request.started_at >= chain_ended_at:
            count, chain_ended_at = count + 1, request.ended_at
    return count


def count_repeated_characters(requests: list[Request]) -> int:
    previous: dict[int, Request] = {}
    repeated = 0
    for request in requests:
        repeated += request.count_common_prefix(previous.get(request.seat))
        previous[request.seat] = request
    return repeated


def open_table(server: Server, **fields: Any) -> str:
    """Create a game over REST, so that the server process runs the models. Return the game's ID."""
    from league.accounts.models import Account
    from league.accounts.services import create_account, create_token

    host = Account.objects.first() or create_account("operator", operator=True)
    response = post(
        f"{server.url}/api/v1/werewolf/games/",
        json={"human_seat": 0, "pace": "instant", **fields},
        headers={"Authorization": f"Bearer {create_token(host)}"},
        timeout=60,
    )
    response.raise_for_status()
    return response.json()["id"]


def play_games(stub_server: StubServer, server: Server, count: int) -> list[Any]:
    """Give each game its own league and model, so that lessons and requests can be attributed to it."""
    from league.leagues.models import League
    from league.tables.models import Game
    from werewolf.llm.models import LanguageModel, PostGameReviewTask
    from werewolf.rules import DEFAULT_BOARD

    for name in (f"game-{number}" for number in range(count)):
        LanguageModel.objects.create(name=name, model=name, url=stub_server.url)
        League.objects.create(slug=name, name=name)
        open_table(server, league=name, players={str(seat): f"llm:{name}" for seat in DEFAULT_BOARD.seats})
    games, deadline = Game.objects.filter(league__slug__startswith="game-"), time.monotonic() + TIMEOUT_SECONDS
    while games.filter(status__in=Game.UNFINISHED).exists() or PostGameReviewTask.objects.exists():
        if time.monotonic() > deadline:
            raise SystemExit(f"The games did not finish within {TIMEOUT_SECONDS} seconds.")
        time.sleep(0.5)
    return list(games.select_related("league"))


def measure_games(stub_server: StubServer, server: Server, count: int) -> dict[str, Any]:
    from league.tables.selectors import read_stored_events
    from werewolf.llm.models import Call

    cpu_seconds = server.get_cpu_seconds()
    games = play_games(stub_server, server, count)
    cpu_seconds = server.get_cpu_seconds() - cpu_seconds
    by_game, waits_by_days = defaultdict(list), defaultdict(list)
    for request in stub_server.requests:
        by_game[request.body["model"]].append(request)
    for game in games:
        waits_by_days[read_stored_events(game)[-1][1]["day"]].append(count_sequential_waits(by_game[game.league.slug]))
    decisions = Call.objects.exclude(purpose=Call.Purpose.LESSONS).count()
    characters = sum(len(request.text) for request in stub_server.requests)
    return {
        "games": len(games),
        "decisions": decisions,
        "requests_per_decision": round(len(stub_server.requests) / decisions, 3),
        "cached_share": round(sum(map(count_repeated_characters, by_game.values())) / characters, 3),
        "sequential_waits": max(waits_by_days[3], default=None),  # The slowest three-day game.
        "mean_waits_by_days": {
            days: round(fmean(wait_counts), 1) for days, wait_counts in sorted(waits_by_days.items()) if wait_counts
        },
        "three_day_games": len(waits_by_days[3]),
        "fallbacks": Call.objects.exclude(fallback="").count(),
        "prompt_characters_per_game": characters // len(games),
        "server_cpu_ms_per_decision": round(1000 * cpu_seconds / decisions, 1),
        "memory_mb": server.get_rss_megabytes(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=12)
    parser.add_argument(
        "--latency", type=float, default=1, help="Seconds for every answer. Raise it on a busy machine."
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    def respond_after_delay(request: Request) -> Response:
        time.sleep(options.latency)
        return respond_with_legal_answer(request)

    with create_temporary_site(), StubServer(respond_after_delay) as stub_server, run_server() as server:
        result = measure_games(stub_server, server, options.games)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
