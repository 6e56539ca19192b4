"""Fuzzes every interface with valid and corrupted inputs generated from its schema.

`FUZZ_EXAMPLES=400 FUZZ_SEED=2 pytest tests/moontable/interfaces/test_fuzzing.py --timeout 0` is a longer run.
"""

import json
import os
import re
from contextlib import suppress
from urllib.parse import urlencode

import pytest
import requests
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from websockets.exceptions import ConnectionClosed

from league.accounts.services import create_token
from tests.moontable.interfaces.clients import McpClient
from tests.moontable.interfaces.openapi_validation import get_body_schema, get_operations, validate_response
from tests.tables import NO_PAUSES, create_finished_game, set_league_settings

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 12)), int(os.environ.get("FUZZ_SEED", 1))
TIMEOUT_SECONDS = 30
SERVER_FAULT_CODES = {"fault", "set_aside", "not_stored", "busy"}
MAX_PARAMETER_LENGTH = 1000  # Daphne closes the connection on a request line over 16 KB.

EDGE_CASE_VALUES = [
    None,
    True,
    -1,
    0,
    1.5,
    2**31,
    2**63,
    10**30,
    float("nan"),
    "",
    " ",
    "\0",
    "\ud800",
    "狼" * 2001,
    "nan",
    "²",
]
EDGE_CASE_VALUES += [[], {}, [[]], [{}], {"": {}}, "open", "zh", "python:os:getcwd", json.loads("[" * 300 + "]" * 300)]
INVALID_VALUES = st.sampled_from(EDGE_CASE_VALUES) | st.recursive(
    st.sampled_from(EDGE_CASE_VALUES) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "1", "\0"]), inner),
    max_leaves=4,
)
NOT_JSON = st.sampled_from([b"", b"{", b"\xff\xfe", b"[" * 3000, b" " * 70_000]) | st.binary(max_size=20)


def run_property(strategy, check):
    hypothesis_settings = settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    seed(SEED)(hypothesis_settings(given(strategy)(lambda example: check(example))))()


def generate_objects(schema):
    """Return a strategy for objects that match `schema`, with at most one field corrupted or added."""
    names = st.sampled_from([*schema["properties"], "unknown"])
    return st.builds(dict.__or__, from_schema(schema), st.dictionaries(names, INVALID_VALUES, max_size=1))


def generate_bodies(schema):
    valid_objects = generate_objects(schema)
    return st.integers(0, 7).flatmap(lambda choice: {6: INVALID_VALUES, 7: NOT_JSON}.get(choice, valid_objects))


def encode_body(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode()


class RunningGames:
    """Keeps a game of each type running, so that inputs reach the rules instead of a `game_over` error."""

    CREATE_REQUESTS = {"werewolf": {"pace": "instant", "rules": "club"}, "bidding": {"bot": "random"}}

    def __init__(self, client):
        self.client, self.ids = client, {}

    def get_view(self, kind):
        view = kind in self.ids and self.client.get(f"{kind}/games/{self.ids[kind]}/").json()
        if not view or view["status"] != "running":
            view = self.client.post(f"{kind}/games/", self.CREATE_REQUESTS[kind] | {"rated": False}).json()
            self.ids[kind] = view["id"]
        return view

    def target_open_turn(self, kind, move):
        """If `move` has a turn id, point it at the open turn."""
        turn = self.get_view(kind)["turn"]
        if turn and isinstance(move, dict) and type(move.get("turn")) is int:
            return move | {"turn": turn["id"], "action": next(iter(turn["actions"]))}
        return move


@pytest.fixture
def games(site, operator):
    set_league_settings(**NO_PAUSES, lineup="textbook")
    log_offset = len(site.log())
    yield RunningGames(site.client(create_token(operator)))
    assert not re.search(r"Traceback| ERROR | CRITICAL ", site.log()[log_offset:])
    assert requests.get(f"{site.url}/healthz", timeout=TIMEOUT_SECONDS).ok


def test_rest_returns_documented_responses_for_fuzzed_input(site, games, operator):
    session, finished_game_id = requests.Session(), str(create_finished_game(operator).id)
    session.headers.update({"Authorization": f"Bearer {games.client.token}", "Content-Type": "application/json"})

    def fuzz_operation(name, method, path, operation):
        kind = "bidding" if "bidding" in name else "werewolf"
        query = {
            parameter["name"]: parameter["schema"]
            for parameter in operation.get("parameters", [])
            if parameter["in"] == "query"
        }

        def check(example):
            use_running_game, parameters, body = example
            body = games.target_open_turn(kind, body) if name.endswith("_act") else body
            game = games.get_view(kind)["id"] if use_running_game and "game_id" in path else finished_game_id
            if "wait" in parameters:  # With `after=0` the long poll returns at once.
                parameters["after"] = 0
            url = site.url + path.format(game_id=game, slug="open")
            url += "?" + urlencode(
                {k: str(v)[:MAX_PARAMETER_LENGTH] for k, v in parameters.items()}, errors="surrogatepass"
            )
            response = session.request(
                method, url, data=encode_body(body) if method == "post" else None, timeout=TIMEOUT_SECONDS
            )
            assert response.status_code < 500
            validate_response(name, response)

        parameters = generate_objects({"type": "object", "properties": query, "additionalProperties": False})
        body = generate_bodies(get_body_schema(name)) if get_body_schema(name) else NOT_JSON
        takes_input = query or get_body_schema(name)
        examples = st.tuples(st.integers(0, 3), parameters, body)
        run_property(
            examples if takes_input else st.tuples(st.booleans(), st.just({}), st.sampled_from([b"", b"{"])), check
        )

    for name, definition in get_operations().items():
        fuzz_operation(name, *definition)


def test_mcp_tools_return_results_for_fuzzed_arguments(site, games, operator):
    tools = McpClient(site, operator)

    def fuzz_operation(tool):
        def check(arguments):
            if isinstance(arguments.get("game_id"), str) and len(arguments["game_id"]) == 36:
                arguments = games.target_open_turn("werewolf", arguments) | {
                    "game_id": games.get_view("werewolf")["id"]
                }
            if tool["name"] == "werewolf_wait":
                arguments["wait"] = 0
            response = tools.send_request("tools/call", {"name": tool["name"], "arguments": arguments})
            # The SDK rejects invalid JSON, such as a lone surrogate, with 400.
            if response.status_code != 400:
                content = response.json()["result"]["structuredContent"]
                assert content and content.get("code") not in SERVER_FAULT_CODES

        schema = tool["inputSchema"] | {"additionalProperties": False}
        if "game_id" in schema["properties"]:
            schema["properties"]["game_id"] = {"const": "0" * 36}
        run_property(generate_objects(schema), check)

    for tool in tools.send_request("tools/list").json()["result"]["tools"]:
        # With a developer's key in the environment, these two would call the real Zhipu.
        if tool["name"] not in ("werewolf_draw", "werewolf_look") or not tools("assets_status")["configured"]:
            fuzz_operation(tool)


@pytest.mark.parametrize("kind", ["werewolf", "bidding"])
def test_socket_responds_to_every_fuzzed_frame(site, games, kind):
    def check(frames):
        with site.socket(f"/ws/{kind}/{games.get_view(kind)['id']}/", games.client.token) as socket:
            for frame in frames:
                socket.send(encode_body(games.target_open_turn(kind, frame)), text=not isinstance(frame, bytes))
                while (response := json.loads(socket.recv(TIMEOUT_SECONDS)))[
                    "type"
                ] != "error" and "ack" not in response:
                    pass
                assert response.get("code") not in SERVER_FAULT_CODES

    run_property(st.lists(generate_bodies(get_body_schema(f"{kind}_act")), min_size=6, max_size=6), check)


def test_wire_socket_responds_or_closes_cleanly_for_fuzzed_frames(site, games):
    def check(frames):
        path = f"/ws/bidding/{games.get_view('bidding')['id']}/wire/"
        with site.socket(path, games.client.token) as socket, suppress(ConnectionClosed):
            for frame in [{"action": "join"}, *frames, {"_sys": "ping", "probe_id": "last"}]:
                socket.send(encode_body(frame))
            while json.loads(socket.recv(TIMEOUT_SECONDS)).get("probe_id") != "last":
                pass
        assert socket.close_code in (1000, 4410)

    pings = st.fixed_dictionaries({"_sys": st.just("ping") | INVALID_VALUES, "probe_id": INVALID_VALUES})
    run_property(st.lists(generate_bodies(get_body_schema("bidding_act")) | pings, min_size=1, max_size=3), check)
