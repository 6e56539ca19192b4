"""Runs the application under Daphne or uvicorn. No other package depends on which."""

import socket
from collections.abc import Callable

from moontable.servers.common import create_listener
lazy from moontable.servers.daphne_server import run_daphne
lazy from moontable.servers.uvicorn_server import run_uvicorn

__all__ = ["SERVER_NAMES", "create_listener", "run_server"]

SERVER_NAMES = ("daphne", "uvicorn")


def run_server(name: str, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Call `on_ready` on another thread once the application has loaded. It may block."""
    (run_daphne if name == "daphne" else run_uvicorn)(listener, on_ready)
