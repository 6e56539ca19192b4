"""Clients for `/mcp`: the SDK's own, and plain JSON-RPC."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import requests
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from league.accounts.services import create_token

HEADERS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


def run_in_new_thread(coroutine):
    """Run `coroutine` on a new thread, because Playwright may have an event loop in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def run_sdk_session(site, account, session, **options):
    """Return `await session(client)`."""
    headers = {"Authorization": f"Bearer {create_token(account)}"}

    async def connect_and_run():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{site.url}/mcp", http_client=http), **options) as client,
        ):
            return await session(client)

    return run_in_new_thread(connect_and_run())


class McpClient:
    def __init__(self, site, account):
        self.url, self.token = f"{site.url}/mcp", create_token(account)

    def send_request(self, method, params=None, headers=None):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        headers = {**HEADERS, "Authorization": f"Bearer {self.token}", **(headers or {})}
        return requests.post(self.url, json.dumps(body), headers=headers, timeout=60)

    def call_tool(self, tool, /, **arguments):
        result = self.send_request("tools/call", {"name": f"werewolf_{tool}", "arguments": arguments}).json()["result"]
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result

    def __call__(self, tool, /, **arguments):
        result = self.call_tool(tool, **arguments)
        assert not result["isError"], result
        return result["structuredContent"]

    def get_error_code(self, tool, /, **arguments):
        result = self.call_tool(tool, **arguments)
        assert result["isError"], result
        assert result["structuredContent"]["detail"]
        return result["structuredContent"]["code"]
