"""An unreliable network between agents and servers. Each request and each socket goes to a random server."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from random import Random
from typing import Any

import httpx

type Json = dict[str, Any]
# The headers that authenticate an account or a guest.
type Credentials = Mapping[str, str]

DUPLICATE_PROBABILITY = 0.1
RETRY_SECONDS = 0.25
TIMEOUT_SECONDS = 30


class UnexpectedResponse(Exception):
    """A response that no injected fault explains."""


def create_http_client() -> httpx.AsyncClient:
    """All agents share it, so it stores no cookies."""
    cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    return httpx.AsyncClient(trust_env=False, cookies=cookies, limits=httpx.Limits(max_keepalive_connections=0))


@dataclass
class UnreliableNetwork:
    urls: list[str]
    http: httpx.AsyncClient
    rng: Random
    counts: Counter[str] = field(default_factory=Counter)
    allow_stalls: bool = True

    def draw_fault(self, fault_name: str, probability: float) -> bool:
        happens = self.rng.random() < probability
        self.counts[fault_name] += happens
        return happens

    def create_idempotency_key(self) -> str:
        return self.rng.randbytes(16).hex()

    async def send_request(self, method: str, path: str, headers: Mapping[str, str], **content: Any) -> httpx.Response:
        """Retry the request until it succeeds, as docs/agents.md tells agents to."""
        while True:
            url = self.rng.choice(self.urls) + path
            with suppress(httpx.TransportError):
                response = await self.http.request(method, url, headers=headers, timeout=TIMEOUT_SECONDS, **content)
                if not response.is_error:
                    return response
                if response.status_code != 503:
                    raise UnexpectedResponse(f"{method} {path} gave {response.status_code}: {response.text[:200]}")
                self.counts["refused_as_unavailable"] += 1
            await asyncio.sleep(RETRY_SECONDS)

    async def post(self, path: str, headers: Mapping[str, str], **content: Any) -> httpx.Response:
        """Sometimes send two concurrent copies, which must have the effect of one."""
        copy_count = 1 + self.draw_fault("requests_sent_twice", DUPLICATE_PROBABILITY)
        copies = (self.send_request("POST", path, headers, **content) for _ in range(copy_count))
        return (await asyncio.gather(*copies))[0]

    async def call_api(self, headers: Mapping[str, str], path: str, body: Json | None = None) -> Json:
        path = f"/api/v1/{path}"
        request = self.send_request("GET", path, headers) if body is None else self.post(path, headers, json=body)
        return (await request).json()
