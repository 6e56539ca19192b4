"""What MCP clients need from the tool list, and the manual's Python client."""

import re
import subprocess
import sys

from league.accounts.services import create_token
from moontable.mcp.tools import pictures, playing
from tests.moontable.interfaces.clients import McpClient
from tests.server_process import ROOT, build_process_environment


def list_object_schemas(schema):
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    children += [schema["items"]] if "items" in schema else []
    nested = [each for child in children for each in list_object_schemas(child)]
    return [schema, *nested] if schema.get("type") == "object" else nested


def test_only_abort_is_destructive_and_every_object_parameter_lists_properties(site, alice):
    tools = McpClient(site, alice).send_request("tools/list").json()["result"]["tools"]
    assert [tool["name"] for tool in tools if tool["annotations"].get("destructiveHint", True)] == ["werewolf_abort"]
    parameters = [schema for tool in tools for schema in list_object_schemas(tool["inputSchema"])[1:]]
    assert parameters and [schema for schema in parameters if not schema.get("properties")] == []
    assert "$ref" not in str(tools)


def test_manual_python_client_runs_with_timeout_above_longest_call(site, alice):
    (script,) = re.findall(r"```python\n(import asyncio.*?)```", (ROOT / "docs/agents.md").read_text(), re.DOTALL)
    timeout_seconds = int(re.search(r"timeout=(\d+)", script)[1])
    assert timeout_seconds > max(playing.MAX_WAIT_SECONDS, pictures.TIMEOUT_SECONDS)
    command = [sys.executable, "-c", script.replace("http://127.0.0.1:8000", site.url)]
    environment = build_process_environment(MOONTABLE_TOKEN=create_token(alice))
    assert subprocess.check_output(command, env=environment, text=True).strip() == "running"
