"""The referee, message validation, options and the sans-I/O peer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bidding.protocol.peer import Peer, play_in_process
from bidding.rules.board import OPPOSITE_SIDE
from bidding.rules.messages import seal_bid
from bidding.rules.options import Options, expand_profile
from bidding.rules.referee import Referee
from bidding.theory.positions import Situation
from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from tests.bidding.helpers import NONCE, VIOLATIONS, build_example_messages, get_message_index


def replay_messages(messages):
    referee = Referee()
    for side, message in messages:
        referee.process_message(side, message)
    return referee


def test_example_match_ends_75_to_125():
    result = replay_messages(build_example_messages()).get_result()
    assert result == {"game_winner": "guest", "host_score": 75, "guest_score": 125, "forfeit": None}


@pytest.mark.parametrize(("side", "reason"), VIOLATIONS)
def test_each_violation_forfeits_with_its_reason(side, reason):
    *valid_messages, violation = VIOLATIONS[side, reason](build_example_messages())
    referee = replay_messages(valid_messages)
    assert not referee.is_decided
    referee.process_message(*violation)
    assert referee.forfeit == (side, reason)
    assert referee.get_result()["game_winner"] == OPPOSITE_SIDE[side]


@pytest.mark.parametrize(("bid", "forfeit"), [(1, None), (2, ("guest", "over_pool"))])
def test_empty_pool_accepts_bid_of_one_but_not_two(bid, forfeit):
    referee = replay_messages(build_example_messages()[:2])
    for round_index, guest_bid in enumerate((100, bid)):
        host, guest = seal_bid(round_index, 5, NONCE["host"]), seal_bid(round_index, guest_bid, NONCE["guest"])
        for side, message in (("host", host[0]), ("guest", guest[0]), ("host", host[1]), ("guest", guest[1])):
            referee.process_message(side, message)
        referee.process_message("host", referee.round_result)
    assert referee.forfeit == forfeit
    assert referee.board.remaining["guest"] == 0


@pytest.mark.parametrize("reason", ["timeout", "invalid_choice", "aborted", "commit_mismatch"])
def test_host_error_after_valid_reveal_forfeits_as_walked_away(reason):
    messages = [*build_example_messages()[: get_message_index(4, 4)], ("host", {"action": "error", "reason": reason})]
    assert replay_messages(messages).forfeit == ("host", "walked_away")


REVEAL = {"action": "reveal", "round": 0, "bid": 20, "nonce": "b" * 16}
MALFORMED_FRAMES = [
    *(b"", b"{", b"[]", b"null", b"5", b"\xff\xfe", b"[" * 3000, b'{"action":"\\ud800"}', b" " * 5000 + b"{}"),
    *(encode_json({"action": action}) for action in ("reveal", "dance", None, ["reveal"], {})),
    *(encode_json(REVEAL | {"bid": bid}) for bid in (20.0, True, "20", -1, 1001, None)),
    *(encode_json(REVEAL | {"nonce": nonce}) for nonce in ("b" * 15, "b" * 65, "B" * 16, "b" * 16 + "\n", 10**16)),
    *(encode_json(REVEAL | fields) for fields in ({"round": False}, {"round": "0"}, {"extra": 1})),
    *(encode_json({"action": "commit", "round": 0, "hash": text}) for text in ("a" * 63, "A" * 64, "g" * 64)),
    *(encode_json({"action": "join", "total_points": points}) for points in (9, 1001, 50.0)),
]


@pytest.mark.parametrize("frame", MALFORMED_FRAMES, ids=range(len(MALFORMED_FRAMES)))
def test_malformed_frame_forfeits(frame):
    host = Peer("host", lambda board, side: 1, {})
    (reply,) = host.receive_frame(frame)
    assert decode_json(reply) == {"action": "error", "round": 0, "reason": "invalid_choice"}
    assert host.referee.forfeit == ("guest", "malformed")


def test_ping_is_answered_without_advancing_match():
    host = Peer("host", lambda board, side: 1, {})
    assert host.receive_frame(b'{"_sys":"ping","probe_id":"p1","ts":3.5}') == [b'{"_sys":"pong","probe_id":"p1"}']
    assert host.receive_frame(b'{"_sys":"ping","ts":3.5}') == []
    assert host.referee.expected_step == ("guest", "join")


@pytest.mark.parametrize(
    ("options", "requested_sizes", "expected_sizes"),
    [
        ({}, {}, (25, 5)),
        ({"total_points": 50}, {"total_rounds": 3}, (50, 3)),
        ({"total_points": 50}, {"total_points": 10}, (10, 5)),
    ],
)
def test_sizes_in_join_override_host_options(options, requested_sizes, expected_sizes):
    (join,) = Peer("guest", None, requested_sizes).start_match()
    ready = decode_json(Peer("host", lambda board, side: 1, options).receive_frame(join)[0])
    assert (ready["total_points"], ready["total_rounds"]) == expected_sizes


@pytest.mark.parametrize(
    "options",
    [[], {"points": 5}, {"profile": []}, {"total_points": 9}, {"total_rounds": 5.0}, {"min_think_seconds": True},
     {"min_think_seconds": 5, "max_think_seconds": 4}],
)  # fmt: skip
def test_invalid_options_raise_service_error(options):
    with pytest.raises(ServiceError):
        Options(**expand_profile(options))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(10, 1000), st.integers(2, 50), st.randoms(use_true_random=True))
def test_peers_agree_points_are_conserved_and_margin_is_twice_lead(points, rounds, rng):
    def choose_bid(board, side):
        pool = board.remaining[side]
        return pool if board.rounds_left == 1 else rng.randint(0, pool // rng.choice((1, 9)))

    host, guest = play_in_process(choose_bid, choose_bid, options={"total_points": points, "total_rounds": rounds})
    result = host.get_result()
    assert result == guest.get_result()
    assert result["host_score"] + result["guest_score"] == 2 * points
    assert result["host_score"] - result["guest_score"] == 2 * Situation.from_board(host.board, "host").position.lead
