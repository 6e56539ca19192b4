"""A temporary data directory, and a `moontable serve` process on it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import django
import psutil

lazy from league.database_setup import prepare_database


@contextmanager
def create_temporary_site() -> Iterator[None]:
    """Set Django up in this process on a new data directory. `DATABASE_URL`, if set, must name an empty database."""
    with tempfile.TemporaryDirectory(prefix="moontable-benchmark-", ignore_cleanup_errors=True) as data_directory:
        os.environ |= {"MOONTABLE_DATA": data_directory, "DJANGO_SETTINGS_MODULE": "moontable.settings"}
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        django.setup()
        prepare_database()
        yield


@dataclass
class Server:
    url: str
    process: psutil.Process

    def get_cpu_seconds(self) -> float:
        """The server's CPU time, excluding its worker."""
        return sum(self.process.cpu_times()[:2])

    def get_rss_megabytes(self) -> int:
        """Resident memory of the server and its worker together."""
        return round(sum(process.memory_info().rss for process in self.get_process_tree()) / 2**20)

    def get_pss_megabytes(self) -> int:
        return round(sum(process.memory_full_info().pss for process in self.get_process_tree()) / 2**20)

    def get_process_tree(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def run_server(*arguments: str, python: str = sys.executable) -> Iterator[Server]:
    command = [python, "-m", "moontable", "serve", "--json", "--port", "0", *arguments]
    # In a source tree, `python` would import that tree instead of the release that it has installed.
    with subprocess.Popen(command, cwd=os.environ["MOONTABLE_DATA"], stdout=subprocess.PIPE, text=True) as process:
        server = Server(json.loads(process.stdout.readline())["address"], psutil.Process(process.pid))
        try:
            yield server
        finally:
            for child in server.get_process_tree():
                with suppress(psutil.NoSuchProcess):
                    child.kill()
