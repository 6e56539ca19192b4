"""The server processes under test, and the faults injected into them."""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil

from benchmarks.faults.stores import Postgres, Redis, find_free_port, get_process_tree, suspend_processes

# The longer freeze exceeds PostgreSQL's `idle_in_transaction_session_timeout`.
FREEZE_SECONDS = (3, 18)
# Servers run this long after a fault, so that their restart does not hide a failure to recover.
RECOVERY_SECONDS = 2


class Node:
    """A `moontable serve` process and its worker, restarted on the same port."""

    def __init__(self, server: str, log: Path) -> None:
        port = str(find_free_port())
        self.url, self.log = f"http://127.0.0.1:{port}", log
        self._command = [sys.executable, "-m", "moontable", "serve", "--json", "--port", port, "--server", server]

    def start(self) -> None:
        with self.log.open("a") as log:
            self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, stderr=log, env=os.environ)
        with self._process.stdout as output:
            if not output.readline():
                raise RuntimeError(f"The server did not start: {self.log.read_text()[-2000:]}")

    def list_processes(self) -> list[psutil.Process]:
        return get_process_tree(self._process.pid) if self._process.poll() is None else []

    def kill(self) -> None:
        _kill_processes(self.list_processes())
        self._process.wait()

    def kill_children(self) -> bool:
        """Kill the worker and the bot process, which `serve` must restart. Return False if neither was running."""
        children = self.list_processes()[1:]
        _kill_processes(children)
        return bool(children)


def _kill_processes(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class FaultInjector:
    def __init__(self, nodes: list[Node], stores: list[Postgres | Redis], rng: Random) -> None:
        self.nodes, self.stores, self.rng = nodes, stores, rng
        self.fault_counts: Counter[str] = Counter()

    def inject_fault(self, number: int) -> None:
        """Kill and restart a server. Depending on `number`, first inject a fault into its children or a store."""
        node = self.rng.choice(self.nodes)
        if number % 2:
            self.fault_counts["children_killed"] += node.kill_children()
            time.sleep(RECOVERY_SECONDS)
        if self.stores and number % 3 == 2:
            self._inject_cluster_fault(number // 3)
        node.kill()
        self.fault_counts["servers_killed"] += 1
        node.start()

    def _inject_cluster_fault(self, turn: int) -> None:
        targets = [*self.stores, self.rng.choice(self.nodes)]
        faults = [*(("crashes", store) for store in self.stores), *(("freezes", target) for target in targets)]
        cycle, index = divmod(turn, len(faults))
        fault, target = faults[index]
        if fault == "crashes":
            target.crash()
            time.sleep(self.rng.uniform(0, 2))
            target.start()
        else:
            with suspend_processes(target.list_processes()):
                time.sleep(FREEZE_SECONDS[cycle % 2])
        self.fault_counts[f"{type(target).__name__.lower()}_{fault}"] += 1
        time.sleep(RECOVERY_SECONDS)
