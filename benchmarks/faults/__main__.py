"""Plays both games, and rooms with guests, while servers and workers are killed, then audits the database.

python -m benchmarks.faults --kills 50              one server on SQLite
python -m benchmarks.faults --kills 50 --postgres   Daphne and uvicorn, over a PostgreSQL and a Redis that it
                                                    starts, crashes and freezes
"""

import argparse
import asyncio
import json
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.faults.fault_injection import FaultInjector, Node
from benchmarks.faults.stores import Postgres, Redis, run_temporary_store
from benchmarks.load.site import create_temporary_site
lazy from benchmarks.faults import audit, trial


def run_trial(options: argparse.Namespace, cleanups: ExitStack) -> dict[str, Any]:
    stores = (
        [cleanups.enter_context(run_temporary_store(kind)) for kind in (Postgres, Redis)] if options.postgres else []
    )
    os.environ["DATABASE_URL"], os.environ["REDIS_URL"] = [store.url for store in stores] or ["", ""]
    cleanups.enter_context(create_temporary_site())
    rng, agents = Random(options.seed), trial.create_agents(options.tables + 2)
    log = options.log or Path(os.environ["MOONTABLE_DATA"], "servers.log")
    nodes = [Node(server, log) for server in (["daphne", "uvicorn"] if stores else ["daphne"])]
    for node in nodes:
        node.start()
        cleanups.callback(node.kill)
    injector = FaultInjector(nodes, stores, Random(options.seed))
    outcome = asyncio.run(trial.play_under_faults(injector, agents, options.tables, options.kills, rng))
    trial.wait_for_reviews()
    problems = outcome.problems + audit.audit_database(outcome.seat_logs, outcome.room_logs)
    if stores and (deadlocks := stores[0].read_log().count("deadlock detected")):
        problems.append(f"PostgreSQL had to break {deadlocks} deadlocks.")
    return {**audit.count_finished_games(), **injector.fault_counts, **outcome.counts, "problems": problems}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--kills", type=int, default=50, help="Server kills; faults in workers and stores are additional."
    )
    parser.add_argument("--tables", type=int, default=12)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="Keep the servers' log in this file.")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Run the cleanups on SIGTERM too.
    with ExitStack() as cleanups:
        result = run_trial(options, cleanups)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))
    sys.exit(bool(result["problems"]))


if __name__ == "__main__":
    main()
