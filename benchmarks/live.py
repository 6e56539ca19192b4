"""Real Werewolf games through signed-in WebSockets against `moontable serve`, with durable commits.

python -m benchmarks.live --tables 100 --json                unpaced, each game to its rated end
python -m benchmarks.live --peer DIRECTORY                   the same, then boardgame.io
python -m benchmarks.live --people 1 --board idiot-12        the league's AI has the other seats
python -m benchmarks.live --tables 500 --paced 20            a move a second at each table, for 20 seconds
python -m benchmarks.live --tables 500 --people 1 --paced 60 an AI speech a second; a person takes 5 s on average
python -m benchmarks.live --paced 20 --busy                  beside `evolve`, a slow model and image jobs
"""

import argparse
import asyncio
import gc
import json
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from random import Random
from typing import Any

import uvloop

from benchmarks.load.background_load import BackgroundLoad
from benchmarks.load.peer import measure_peer
from benchmarks.load.percentiles import compute_percentile_ms
from benchmarks.load.site import Server, create_temporary_site, run_server
from werewolf.rules import load_board
lazy from benchmarks.load import driver, mixed_tables
lazy from benchmarks.load.scripts import create_accounts, open_tables
lazy from league.tables.models import Step

WARM_UP_MOVES = 5
MEAN_THINK_SECONDS = 5
# A league's default.
AI_SPEECH_DELAY_SECONDS = 1


async def measure_scripted_tables(
    server: Server, scripts: list[Any], paced_seconds: int, get_progress: Callable[[], dict[str, int]]
) -> dict[str, Any]:
    tables = await driver.connect_tables(scripts, [server.url])
    await driver.play_unpaced(tables, WARM_UP_MOVES)
    if paced_seconds:
        # Start tables at different points, so that nights, polls and endings all occur in the timed interval.
        rng = Random(0)
        moves_ahead = {table: rng.randrange(1, len(table.script.moves) - WARM_UP_MOVES - 5) for table in tables}
        await asyncio.gather(*(driver.play_unpaced([table], moves) for table, moves in moves_ahead.items()))
    earlier_delivery_count = sum(table.delivery_count for table in tables)
    with measure_interval(server, get_progress) as figures:
        latencies = await (driver.play_paced(tables, paced_seconds) if paced_seconds else driver.play_unpaced(tables))
    delivery_count = sum(table.delivery_count for table in tables) - earlier_delivery_count
    return summarize_interval(figures, len(latencies), delivery_count, latencies)


async def measure_mixed_tables(
    server: Server, tables: list[Any], paced_seconds: int, get_progress: Callable[[], dict[str, int]]
) -> dict[str, Any]:
    people = await mixed_tables.connect_people(tables, server.url, MEAN_THINK_SECONDS if paced_seconds else 0)
    started_at = time.time()
    with measure_interval(server, get_progress) as figures:
        measurements = await mixed_tables.play_games(people, paced_seconds or None)
    moves = Step.objects.filter(action="move", at__range=(started_at, started_at + figures["seconds"]))
    summary = summarize_interval(
        figures, await moves.acount(), measurements.delivery_count, measurements.move_latencies
    )
    delay_seconds = AI_SPEECH_DELAY_SECONDS if paced_seconds else 0
    ai_latencies = [latency - delay_seconds for latency in measurements.ai_speech_latencies]
    return summary | {"ai_speech_p99_ms": compute_percentile_ms(ai_latencies, 0.99) if ai_latencies else None}


@contextmanager
def measure_interval(server: Server, get_progress: Callable[[], dict[str, int]]) -> Iterator[dict[str, Any]]:
    """Yield a dict that is filled on exit."""
    figures: dict[str, Any] = {}
    gc.collect()
    gc.disable()  # The driver's garbage collections would be measured as server latency.
    progress, cpu_seconds, started_at = get_progress(), server.get_cpu_seconds(), time.perf_counter()
    yield figures
    figures["seconds"] = round(time.perf_counter() - started_at, 3)
    figures["server_cpu_seconds"] = round(server.get_cpu_seconds() - cpu_seconds, 2)
    figures["memory_mb"] = server.get_rss_megabytes()
    figures["memory_counting_shared_pages_once_mb"] = server.get_pss_megabytes()
    figures |= {name: count - progress[name] for name, count in get_progress().items()}


def summarize_interval(
    figures: dict[str, Any], move_count: int, delivery_count: int, latencies: list[float]
) -> dict[str, Any]:
    return {
        "moves": move_count,
        "moves_per_second": round(move_count / figures["seconds"]),
        "deliveries_per_second": round(delivery_count / figures["seconds"]),
        "p50_ms": compute_percentile_ms(latencies, 0.5),
        "p99_ms": compute_percentile_ms(latencies, 0.99),
        "server_cpu_ms_per_move": round(figures["server_cpu_seconds"] * 1000 / move_count, 3),
        **figures,
    }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    parser.add_argument("--board", type=load_board, default="standard-9")
    parser.add_argument("--people", type=int, help="accounts at each table; the default is one in every seat")
    parser.add_argument("--paced", type=int, default=0, metavar="SECONDS")
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--peer", type=Path, metavar="DIRECTORY", help="boardgame.io's load harness")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    seat_count = len(options.board.seats)
    options.people = seat_count if options.people is None else options.people
    if not 1 <= options.people <= seat_count:
        parser.error(f"--people is {options.people}; it must be 1 to {seat_count}.")
    return options


def main() -> None:
    options = parse_options()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    background_load = BackgroundLoad() if options.busy else None
    has_ai = options.people < len(options.board.seats)
    with create_temporary_site():
        bot_delay_seconds = AI_SPEECH_DELAY_SECONDS if has_ai and options.paced else 0
        tokens = create_accounts(options.tables * options.people, bot_delay_seconds)
        tables: list[Any] = (
            mixed_tables.open_mixed_tables(tokens, options.people, options.board, options.seed)
            if has_ai
            else open_tables(tokens, options.seed, options.board)
        )
        measure_tables = measure_mixed_tables if has_ai else measure_scripted_tables
        with (
            run_server("--server", options.server) as server,
            background_load.run(server) if background_load else nullcontext(dict) as get_progress,
        ):
            figures = uvloop.run(measure_tables(server, tables, options.paced, get_progress))
    if options.peer:
        figures |= measure_peer(options.peer, options.tables)
        figures["ratio_to_peer"] = round(figures["deliveries_per_second"] / figures["peer_deliveries_per_second"], 2)
    result = {"server": options.server, "tables": options.tables, "board": options.board.id, "people": options.people}
    result |= figures
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
