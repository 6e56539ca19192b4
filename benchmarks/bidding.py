"""Complete protocol matches per CPU second, in process, compared with the reference engine (aigenora).

    python -m benchmarks.bidding [--seconds 3] [--exploitability] [--json]

Both sides play 100 points over 5 rounds, commit with fresh nonces and validate every message. Moontable also encodes
each message as JSON, which the reference's memory channel does not. The reference needs one thread per side and always
writes session files, here to a temporary directory.
"""

import argparse
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import aigenora
from aigenora.engine.p2p import memory_duplex
from aigenora.proto.engine import run_guest, run_host

from bidding.protocol.peer import play_in_process
from bidding.rules.options import PROFILES
from bidding.strategies.strategy import Strategy
from bidding.theory.evaluation import compute_exploitability

OPTIONS = PROFILES["standard"]
PROTOCOL_DIRECTORY = next(Path(aigenora.__file__).parent.glob("protocols/83ae1cd7/*/spec.json")).parent


def measure_match_rate(play_match: Callable[[], bool], seconds: float) -> float:
    """`play_match` runs one match and returns whether it completed."""
    play_match()
    match_count, start = 0, time.process_time()
    while (elapsed_seconds := time.process_time() - start) < seconds:
        if not play_match():
            raise RuntimeError("A match was not completed.")
        match_count += 1
    return round(match_count / elapsed_seconds, 1)


def measure_own_rate(host: str, guest: str, seconds: float) -> float:
    rng = Random(0)
    host_bidder, guest_bidder = (Strategy.parse(name).create_bidder(rng) for name in (host, guest))

    def play_match() -> bool:
        referees = play_in_process(host_bidder, guest_bidder, options=OPTIONS)
        return all(referee.is_decided and not referee.forfeit for referee in referees)

    return measure_match_rate(play_match, seconds)


def measure_reference_rate(seconds: float) -> float:
    with TemporaryDirectory() as state_directory, ThreadPoolExecutor(1) as executor, redirect_stdout(StringIO()):
        engine_options = {"options": OPTIONS, "state_base": state_directory, "control_mode": "autonomous"}

        def play_match() -> bool:
            host_channel, guest_channel = memory_duplex()
            host = executor.submit(run_host, PROTOCOL_DIRECTORY, host_channel, **engine_options)
            return (
                run_guest(PROTOCOL_DIRECTORY, guest_channel, **engine_options)["completed"]
                and host.result()["completed"]
            )

        return measure_match_rate(play_match, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3, help="CPU seconds for each figure.")
    parser.add_argument(
        "--exploitability", action="store_true", help="Also compute the exact exploitability of `master` at 50 points."
    )
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    # `even` is the reference's default strategy, so the first two figures measure identical matches.
    own_rate, reference_rate = (
        measure_own_rate("even", "even", arguments.seconds),
        measure_reference_rate(arguments.seconds),
    )
    figures = {
        "matches_per_second": own_rate,
        "aigenora_matches_per_second": reference_rate,
        "ratio": round(own_rate / reference_rate, 1),
        "master_against_even_per_second": measure_own_rate("master", "even", arguments.seconds),
        "master_against_random_per_second": measure_own_rate("master", "random", arguments.seconds),
    }
    if arguments.exploitability:
        exploitability = compute_exploitability(Strategy.parse("master").get_distribution, **PROFILES["quick"])
        figures["master_quick_exploitability"] = round(exploitability, 6)
    print(json.dumps(figures) if arguments.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
