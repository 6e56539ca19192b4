from contextlib import ExitStack

import pytest

from benchmarks.stub_server import StubServer, respond_with_legal_answer
from werewolf.llm import move_requests
from werewolf.llm.client import endpoint_client


@pytest.fixture(autouse=True)
def _reset_endpoint_clients(monkeypatch):
    monkeypatch.setattr(move_requests, "MIN_RETRY_DELAY_SECONDS", 0)
    monkeypatch.setattr(endpoint_client, "INITIAL_BACKOFF_SECONDS", 600)
    endpoint_client._get_cached_client.cache_clear()


@pytest.fixture
def start_stub_server():
    """Return a function that starts a stub provider on loopback with the given `respond` callback."""
    with ExitStack() as stack:
        yield lambda respond=respond_with_legal_answer: stack.enter_context(StubServer(respond))
