"""Temporary PostgreSQL and Redis servers on free loopback ports, which can be crashed and suspended."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get_process_tree(pid: int) -> list[psutil.Process]:
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


@contextmanager
def suspend_processes(processes: list[psutil.Process]) -> Iterator[None]:
    """Suspend `processes`: their sockets stay open and their locks stay held."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def wait_for_port(port: int) -> None:
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise TimeoutError(f"Nothing was listening on port {port} after 30 seconds.")


class Postgres:
    # PostgreSQL does not run as root.
    USER = "postgres" if os.geteuid() == 0 else None

    def __init__(self, directory: Path) -> None:
        self.directory, self.port = directory, find_free_port()
        self.url = f"postgres://moontable@127.0.0.1:{self.port}/postgres"
        if self.USER:
            shutil.chown(directory, self.USER)
        self._run("initdb", "-D", "data", "-U", "moontable", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self) -> None:
        options = f"-p {self.port} -k {self.directory} -c listen_addresses=127.0.0.1"
        self._run("pg_ctl", "start", "-w", "-t", "120", "-D", "data", "-l", "log", "-o", options)

    def crash(self) -> None:
        """Stop without a checkpoint, so that the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "-m", "immediate", "-D", "data")

    def list_processes(self) -> list[psutil.Process]:
        return get_process_tree(int((self.directory / "data" / "postmaster.pid").read_text().split()[0]))

    def read_log(self) -> str:
        return (self.directory / "log").read_text()

    def _run(self, program: str, *arguments: str) -> None:
        # Debian installs the server binaries outside PATH.
        executable = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        subprocess.run(
            [executable, *arguments], user=self.USER, cwd=self.directory, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    def __init__(self, directory: Path) -> None:
        self.directory, self.port = directory, find_free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self) -> None:
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, cwd=self.directory, stdout=subprocess.DEVNULL)
        wait_for_port(self.port)

    def crash(self) -> None:
        self._process.kill()
        self._process.wait()

    def list_processes(self) -> list[psutil.Process]:
        return get_process_tree(self._process.pid)


@contextmanager
def run_temporary_store(kind: type[Postgres] | type[Redis]) -> Iterator[Postgres | Redis]:
    with tempfile.TemporaryDirectory(prefix="moontable-store-") as directory:
        store = kind(Path(directory))
        store.start()
        try:
            yield store
        finally:
            store.crash()
