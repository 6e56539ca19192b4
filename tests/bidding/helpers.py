"""An example match, rule violations and the reference engine (aigenora), shared by the tests of every transport."""

import json
from pathlib import Path

import aigenora
from aigenora.engine.p2p import JsonLineChannel
from aigenora.proto import engine

from bidding.protocol.peer import play_in_process
from bidding.rules.messages import seal_bid

NONCE = {"host": "a" * 16, "guest": "b" * 64}
EXAMPLE_BIDS = [(30, 20), (10, 40), (25, 15), (5, 20), (30, 5)]
STANDARD_SIZES = {"total_points": 100, "total_rounds": 5}
REFERENCE_PROTOCOL_DIRECTORY = next(Path(aigenora.__file__).parent.glob("protocols/83ae1cd7/*/spec.json")).parent


def build_example_messages():
    """Return the (sender, message) pairs of a match with `EXAMPLE_BIDS`."""

    def choose_bid(board, side):
        return EXAMPLE_BIDS[board.round][side == "guest"]

    return play_in_process(choose_bid, choose_bid, options=STANDARD_SIZES)[0].messages


def get_message_index(round_index, step):
    """`step` is 0 or 1 for the commits, 2 or 3 for the reveals, and 4 for the result."""
    return 2 + 5 * round_index + step


def _with_bid(side, round_index, bid):
    def replace_bid(messages):
        step = int(side == "guest")
        commit, reveal = seal_bid(round_index, bid, NONCE[side])
        messages[get_message_index(round_index, step)], messages[get_message_index(round_index, step + 2)] = (
            (side, commit),
            (side, reveal),
        )
        return messages[: get_message_index(round_index, step + 2) + 1]

    return replace_bid


def _with_fields(index, **fields):
    return lambda messages: [*messages[:index], (messages[index][0], messages[index][1] | fields)]


def _with_copied_message(index, source_index):
    return lambda messages: [*messages[:index], (messages[index][0], messages[source_index][1])]


# (side, forfeit reason): a function that truncates the example messages and ends them with that violation.
VIOLATIONS = {
    ("host", "not_all_in"): _with_bid("host", 4, 4),
    ("guest", "not_all_in"): _with_bid("guest", 4, 0),
    ("host", "over_pool"): _with_bid("host", 1, 71),
    ("guest", "over_pool"): _with_bid("guest", 1, 81),
    ("host", "commit_mismatch"): _with_fields(get_message_index(0, 2), bid=19),
    ("guest", "commit_mismatch"): _with_fields(get_message_index(1, 3), bid=9),
    ("guest", "copied_commitment"): _with_copied_message(get_message_index(0, 1), get_message_index(0, 0)),
    ("host", "wrong_round"): _with_fields(get_message_index(1, 0), round=0),
    ("guest", "wrong_round"): _with_fields(get_message_index(0, 3), round=1),
    ("host", "wrong_message"): _with_copied_message(get_message_index(1, 0), get_message_index(1, 2)),
    ("guest", "wrong_message"): _with_copied_message(get_message_index(0, 3), get_message_index(0, 1)),
    ("host", "false_result"): _with_fields(get_message_index(0, 4), host_score=50, guest_score=0, round_winner="host"),
    ("host", "bad_ready"): _with_fields(1, total_points=1001),
}


class ReferenceChannel(JsonLineChannel):
    """Adapts text `send` and `receive` functions to the reference engine's channel interface."""

    def __init__(self, send, receive):
        self._send, self._receive = send, receive
        self.results = []

    def send(self, msg):
        self._send(json.dumps(self._record_result(msg)))

    def recv(self, timeout=None):
        return self._record_result(json.loads(self._receive()))

    def _record_result(self, message):
        if message["action"] == "round_result":
            self.results.append(message)
        return message


def run_reference_engine(side, channel, state_directory, mode=None, options=STANDARD_SIZES):
    """Play `side` with aigenora's engine, which reads `mode` from strategy.json in its session directory."""

    class StrategyFileWriter:
        def emit(self, *event, **details):
            for session in state_directory.glob(f"{side}-*") if mode else ():
                (session / "strategy.json").write_text(json.dumps({"mode": mode}))

    run_side = engine.run_host if side == "host" else engine.run_guest
    return run_side(
        REFERENCE_PROTOCOL_DIRECTORY,
        channel,
        options,
        state_base=state_directory,
        control_mode="autonomous",
        event_bus=StrategyFileWriter(),
    )
