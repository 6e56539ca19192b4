"""The p99 of 100 tables that each make a move a second, alone and beside each load.

python -m benchmarks.isolation --json                                   about eight minutes
python -m benchmarks.isolation --lessons 5000 --max-seconds 150 --json   about two minutes, with smaller imports
python -m benchmarks.isolation --loads instant_games sign_ins --seconds 30
"""

import argparse
import gc
import json
import resource
import sys
import time
from random import Random

import uvloop

from benchmarks.load.percentiles import compute_percentile_ms
from benchmarks.load.site import create_temporary_site, run_server
lazy from benchmarks.isolation.loads import Loads
lazy from benchmarks.isolation.paced_tables import PacedTables

# In the order in which they run. Instant games are last, because they outlast their measurement.
LOAD_NAMES = (
    "stale_rest_speeches",
    "stale_socket_speeches",
    "sign_ins",
    "results_import",
    "lessons_upload",
    "lessons_command",
    "instant_games",
)

type Figures = dict[str, object]


def summarize_latencies(latencies: list[float], baseline_p99_ms: float) -> Figures:
    fractions = {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}
    percentiles = {name: compute_percentile_ms(latencies, fraction) for name, fraction in fractions.items()}
    return {"moves": len(latencies), **percentiles, "p99_ratio": round(percentiles["p99_ms"] / baseline_p99_ms, 2)}


async def measure_loads(url: str, tables: PacedTables, loads: Loads, names: list[str]) -> dict[str, Figures]:
    intervals, outcomes = {}, {}
    async with tables.play(url):
        gc.disable()  # The driver's garbage collections would be measured as server latency.
        for name in ["baseline", *names]:
            started_at = time.perf_counter()
            outcomes[name] = await loads.run_load(url, name)
            intervals[name] = started_at, time.perf_counter()
            print(f"{name}: {outcomes[name]}", file=sys.stderr)
    baseline_p99_ms = compute_percentile_ms(tables.list_latencies(intervals["baseline"]), 0.99)
    return {
        name: {**summarize_latencies(tables.list_latencies(interval), baseline_p99_ms), "load": outcomes[name]}
        for name, interval in intervals.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--loads", nargs="+", choices=LOAD_NAMES, default=LOAD_NAMES)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=10, help="For each load. An import is measured to its end.")
    parser.add_argument("--lessons", type=int, default=100_000, help="Default: the most that a league may import.")
    parser.add_argument("--max-seconds", type=int, default=600, help="Games are prepared for a run of this length.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    names, rng = [name for name in LOAD_NAMES if name in options.loads], Random(options.seed)
    with create_temporary_site():
        tables = PacedTables(options.tables, options.max_seconds, rng)
        loads = Loads(options.seconds, options.lessons if any("lessons" in name for name in names) else 0, rng)
        with run_server() as server:
            result = uvloop.run(measure_loads(server.url, tables, loads, names))
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
