"""The CPU time of light commands and of starting the server, compared with another Moontable in the same run.

    python -m benchmarks.startup [--runs 5] [--baseline CHECKOUT] [--json]

A baseline checkout has its own `.venv`. Each figure is the median CPU time of the whole process tree, with cached
bytecode. `serve` is measured until `/healthz` first answers 200, and again until it has answered the home page.
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil

POLL_INTERVAL_SECONDS = 0.01
START_TIMEOUT_SECONDS = 120


class Checkout(NamedTuple):
    python: Path
    directory: Path

    def start_command(self, data_directory: str, *arguments: str) -> subprocess.Popen[bytes]:
        ignored_names = ("PYTHON", "MOONTABLE_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(ignored_names)}
        return subprocess.Popen(
            [self.python, "-m", "moontable", *arguments],
            cwd=self.directory,
            env=environment | {"MOONTABLE_DATA": data_directory},
            stdout=subprocess.DEVNULL,
        )


def measure_command(checkout: Checkout, data_directory: str, *arguments: str) -> float:
    with checkout.start_command(data_directory, *arguments) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`moontable {' '.join(arguments)}` failed in {checkout.directory}.")
    return usage.ru_utime + usage.ru_stime


def measure_serve(checkout: Checkout, data_directory: str) -> tuple[float, float]:
    """Return the CPU seconds until the first healthy reply, and until the first page."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with checkout.start_command(data_directory, "serve", "--port", str(port)) as process:
        try:
            _wait_until_ok(process, port, "/healthz")
            healthy_seconds = _get_tree_cpu_seconds(process)
            _wait_until_ok(process, port, "/")
            return healthy_seconds, _get_tree_cpu_seconds(process)
        finally:
            for member in _list_process_tree(process):
                member.kill()


def _wait_until_ok(process: subprocess.Popen[bytes], port: int, path: str) -> None:
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection("127.0.0.1", port, timeout=START_TIMEOUT_SECONDS)
        with suppress(OSError):
            connection.request("GET", path)
            if connection.getresponse().status == 200:
                return
        time.sleep(POLL_INTERVAL_SECONDS)
    raise SystemExit(f"The server did not answer {path} with 200.")


def _list_process_tree(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    if process.poll() is not None:
        return []
    root = psutil.Process(process.pid)
    return [root, *root.children(recursive=True)]


def _get_tree_cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Include the user and system time of children that have exited."""
    return sum(sum(member.cpu_times()[:4]) for member in _list_process_tree(process))


def measure_checkout(checkout: Checkout) -> dict[str, float]:
    seconds: dict[str, float] = {}
    with tempfile.TemporaryDirectory(prefix="moontable-startup-", ignore_cleanup_errors=True) as data_directory:
        seconds["serve_new"], seconds["serve_new_first_page"] = measure_serve(checkout, data_directory)
        seconds["serve_existing"], seconds["serve_existing_first_page"] = measure_serve(checkout, data_directory)
        seconds["token"] = measure_command(checkout, data_directory, "token", "agent")
        seconds["help"] = measure_command(checkout, data_directory, "--help")
    with tempfile.TemporaryDirectory(prefix="moontable-startup-") as data_directory:
        seconds["token_new"] = measure_command(checkout, data_directory, "token", "agent")
    return seconds


def compare_checkouts(checkouts: dict[str, Checkout], run_count: int) -> dict[str, dict[str, float]]:
    """The checkouts alternate, so that a change in the machine's load affects all of them."""
    samples: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for checkout in checkouts.values():
        measure_checkout(checkout)  # Caches the bytecode.
    for _ in range(run_count):
        for name, checkout in checkouts.items():
            for case, seconds in measure_checkout(checkout).items():
                samples[case][name].append(seconds)
    results = {}
    for case, seconds_by_name in samples.items():
        medians = {name: statistics.median(seconds) for name, seconds in seconds_by_name.items()}
        results[case] = {f"{name}_cpu_seconds": round(median, 3) for name, median in medians.items()}
        if "baseline" in medians:
            results[case]["ratio"] = round(medians["moontable"] / medians["baseline"], 2)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help="Compare with this Moontable checkout.")
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    arguments = parser.parse_args()
    checkouts = {"moontable": Checkout(Path(sys.executable), Path(__file__).parents[1])}
    if arguments.baseline:
        baseline_python = arguments.baseline.resolve() / ".venv" / "bin" / "python"
        if not baseline_python.exists():
            parser.error(f"--baseline needs an interpreter at {baseline_python}.")
        checkouts["baseline"] = Checkout(baseline_python, arguments.baseline)
    results = compare_checkouts(checkouts, max(arguments.runs, 1))
    if arguments.json:
        print(json.dumps(results))
        return
    for case, row in results.items():
        print(f"{case:<28}", ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in row.items()))


if __name__ == "__main__":
    main()
