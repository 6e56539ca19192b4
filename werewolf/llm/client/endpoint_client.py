"""The per-process client for one endpoint: connection pool, concurrency limit and circuit breaker."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import requests
import urllib3
from requests.adapters import HTTPAdapter

from league.json_codec import decode_json
from werewolf.llm.client.completions import Completion, CompletionError, FailureCause, read_response
from werewolf.llm.client.providers import PROVIDERS, ChatMessage, Dialect, Endpoint, JsonObject

CONNECT_TIMEOUT_SECONDS = 5
MAX_RESPONSE_BYTES = 1 << 20
FAILURE_THRESHOLD = 2
INITIAL_BACKOFF_SECONDS = 15
MAX_BACKOFF_SECONDS = 600
PROBE_MESSAGES: list[ChatMessage] = [
    {"role": "user", "content": 'Answer with this JSON object and nothing else: {"ready": true}'}
]
PROBE_SCHEMA = {
    "type": "object",
    "properties": {"ready": {"type": "boolean"}},
    "required": ["ready"],
    "additionalProperties": False,
}
MAX_PROBE_TOKENS = 200
MAX_SIMPLIFIED_REQUESTS = 15  # After this many requests in a simpler dialect, the preset's is tried again.

_TRANSIENT_CAUSES = frozenset({FailureCause.TIMEOUT, FailureCause.UNREACHABLE, FailureCause.SERVER, FailureCause.BUSY})


class _Simplification(NamedTuple):
    """The dialect that replaces the preset's for `remaining_requests`, after `rejection_count` rejections in a row."""

    dialect: Dialect
    rejection_count: int = 0
    remaining_requests: int = 0


class EndpointClient:
    """Repeated failures open the circuit: requests then fail immediately until a background probe succeeds."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.is_reasoning_model = False
        self._preset_dialect = PROVIDERS[endpoint.provider].dialect
        self._simplification = _Simplification(self._preset_dialect)
        self._extra_fields: JsonObject = decode_json(endpoint.extra_fields_json)
        self._slots = threading.BoundedSemaphore(endpoint.parallel)
        self._lock = threading.Lock()
        self._failure_count = 0
        self._backoff_count = 0
        self._probe_at: float | None = None
        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=2 * endpoint.parallel + 2))

    @contextmanager
    def acquire_slot(self, timeout_seconds: float) -> Iterator[None]:
        """Wait up to `timeout_seconds` for one of the endpoint's concurrent request slots."""
        self._raise_if_circuit_open()
        if not self._slots.acquire(timeout=timeout_seconds):
            raise CompletionError(FailureCause.CIRCUIT_OPEN)
        try:
            self._raise_if_circuit_open()
            yield
        finally:
            self._slots.release()

    def complete(
        self, messages: list[ChatMessage], schema: JsonObject, max_tokens: int, timeout_seconds: float
    ) -> Completion:
        """Retry a rejected request with simpler dialects.

        The simpler dialect is reused for 0, 1, 3, 7… requests, so one rejection changes no other request.
        """
        deadline = time.monotonic() + timeout_seconds
        with self._lock:
            simpler, rejection_count, remaining_requests = self._simplification
            self._simplification = _Simplification(simpler, rejection_count, max(0, remaining_requests - 1))
        dialect = simpler if remaining_requests else self._preset_dialect
        while True:
            try:
                completion = self._post_with_deadline(dialect, messages, schema, max_tokens, deadline)
                break
            except CompletionError as failure:
                is_malformed = failure.cause == FailureCause.REJECTED and failure.status != 403
                simpler_dialect = dialect.simplify(failure.detail) if is_malformed else None
                if simpler_dialect is None:
                    failure.detail = self._redact_key(failure.detail)
                    raise
                dialect = simpler_dialect
        if not remaining_requests:
            with self._lock:
                self._simplification = (
                    _Simplification(dialect)
                    if dialect == self._preset_dialect
                    else _Simplification(
                        dialect, rejection_count + 1, min(2**rejection_count - 1, MAX_SIMPLIFIED_REQUESTS)
                    )
                )
        return completion

    def confirm_rejection(self, failure: CompletionError, timeout_seconds: float) -> None:
        """Mark `failure` as permanent if the endpoint also rejects a prompt that has no player's text."""
        try:
            self.complete(PROBE_MESSAGES, PROBE_SCHEMA, MAX_PROBE_TOKENS, timeout_seconds)
        except CompletionError as probe_failure:
            failure.is_permanent = probe_failure.is_permanent or probe_failure.cause == FailureCause.REJECTED
            if probe_failure.status == 403:
                failure.cause = FailureCause.KEY

    def record_success(self) -> None:
        with self._lock:
            self._failure_count, self._backoff_count, self._probe_at = 0, 0, None

    def record_failure(self, failure: CompletionError) -> None:
        with self._lock:
            self._failure_count += failure.cause in _TRANSIENT_CAUSES
            if self._probe_at is None and (failure.is_permanent or self._failure_count >= FAILURE_THRESHOLD):
                self._open_circuit(failure)

    def probe(self) -> Completion:
        """Send one small request, even if the circuit is open. Success closes the circuit."""
        completion = self.complete(PROBE_MESSAGES, PROBE_SCHEMA, MAX_PROBE_TOKENS, self.endpoint.seconds)
        with self._lock:
            self._failure_count, self._probe_at = 0, None
        return completion

    def _open_circuit(self, failure: CompletionError) -> None:
        seconds = max(failure.retry_after, INITIAL_BACKOFF_SECONDS * 2 ** min(self._backoff_count, 10))
        self._backoff_count += 1
        self._probe_at = time.monotonic() + min(seconds, MAX_BACKOFF_SECONDS)

    def _raise_if_circuit_open(self) -> None:
        with self._lock:
            if self._probe_at is None:
                return
            if time.monotonic() >= self._probe_at:
                self._probe_at = float("inf")
                threading.Thread(target=self._probe_or_reopen_circuit, name="model probe", daemon=True).start()
        raise CompletionError(FailureCause.CIRCUIT_OPEN)

    def _probe_or_reopen_circuit(self) -> None:
        try:
            self.probe()
        except CompletionError as failure:
            with self._lock:
                self._open_circuit(failure)

    def _post_with_deadline(
        self, dialect: Dialect, messages: list[ChatMessage], schema: JsonObject, max_tokens: int, deadline: float
    ) -> Completion:
        """Run in a thread to enforce `deadline`: a socket timeout resets on each byte, and DNS lookups have none."""
        body = {"model": self.endpoint.model, "messages": messages, **dialect.build_request_fields(schema, max_tokens)}
        body = {name: value for name, value in (body | self._extra_fields).items() if value is not None}
        future: Future[Completion] = Future()

        def run_request() -> None:
            try:
                future.set_result(self._post(body, deadline))
            except requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError:
                future.set_exception(CompletionError(FailureCause.TIMEOUT))
            except CompletionError as failure:
                future.set_exception(failure)
            except Exception as error:  # The exception's message could contain the Authorization header.
                future.set_exception(CompletionError(FailureCause.UNREACHABLE, type(error).__name__))

        threading.Thread(target=run_request, name="model request", daemon=True).start()
        try:
            return future.result(deadline - time.monotonic())
        except TimeoutError:
            raise CompletionError(FailureCause.TIMEOUT) from None

    def _post(self, body: JsonObject, deadline: float) -> Completion:
        with self._session.post(
            f"{self.endpoint.url}/chat/completions",
            json=body,
            auth=self._add_authorization,
            timeout=(CONNECT_TIMEOUT_SECONDS, max(0.01, deadline - time.monotonic())),
            allow_redirects=False,
            stream=True,
        ) as response:
            data = bytearray()
            while chunk := response.raw.read1(65536, decode_content=True):
                data += chunk
                if time.monotonic() > deadline:
                    raise CompletionError(FailureCause.TIMEOUT)
                if len(data) > MAX_RESPONSE_BYTES:
                    raise CompletionError(
                        FailureCause.SERVER, f"The response exceeds the limit of {MAX_RESPONSE_BYTES:,} bytes."
                    )
        return read_response(response.status_code, response.headers.get("Retry-After", ""), bytes(data))

    def _add_authorization(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Passed as `auth`, because requests would override a plain header with an entry from ~/.netrc.
        if self.endpoint.key:
            request.headers["Authorization"] = f"Bearer {self.endpoint.key}"
        return request

    def _redact_key(self, text: str) -> str:
        """Providers echo an invalid key in full or partly masked, so redact any word with its prefix or suffix."""
        key = self.endpoint.key
        fragments = [fragment for fragment in (key[-4:], key[:6]) if fragment]
        return " ".join("[key]" if any(fragment in word for fragment in fragments) else word for word in text.split())[
            :300
        ]


_get_cached_client = lru_cache(maxsize=64)(EndpointClient)
_cache_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        after_in_child=_get_cached_client.cache_clear
    )  # Forked workers must not share the parent's sockets.


def get_client(endpoint: Endpoint) -> EndpointClient:
    with _cache_lock:
        return _get_cached_client(endpoint)
