"""What clients rely on, compared with stored copies. `UPDATE_SNAPSHOTS=1` rewrites them after an intended change."""

import json
import os
from pathlib import Path

import requests

from tests.moontable.interfaces.clients import run_sdk_session

SNAPSHOT_DIRECTORY = Path(__file__).with_name("data")
SECURITY_HEADERS = [
    "Content-Security-Policy",
    "Cross-Origin-Opener-Policy",
    "Referrer-Policy",
    "X-Content-Type-Options",
    "X-Frame-Options",
]


def assert_matches_snapshot(name, actual):
    path = SNAPSHOT_DIRECTORY / f"{name}.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(json.dumps(actual, indent=1, ensure_ascii=False, sort_keys=True) + "\n", "utf-8")
    assert actual == json.loads(path.read_text("utf-8"))


def test_openapi_document(client):
    assert_matches_snapshot("openapi", client.get("/api/schema/").json())


def test_mcp_tool_list(site, alice):
    async def list_tools(client):
        return [tool.model_dump(mode="json", exclude_none=True) for tool in (await client.list_tools()).tools]

    assert_matches_snapshot("mcp_tools", run_sdk_session(site, alice, list_tools))


def test_security_headers(site):
    paths = ["/", "/admin/login/", "/api/docs/", "/api/v1/werewolf/rules/", "/no-such-page/", "/werewolf/rules/"]
    actual = {}
    for path in paths:
        headers = requests.get(site.url + path, timeout=30).headers
        actual[path] = {name: sorted(headers.get(name, "").split("; ")) for name in SECURITY_HEADERS}
    assert_matches_snapshot("security_headers", actual)
