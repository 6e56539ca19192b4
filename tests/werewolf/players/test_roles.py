"""The policies of the guard, the knight, the idiot and the two wolf kings."""

import pytest

from tests.werewolf.players.scenarios import (
    collect_targets,
    list_moves,
    make_dawn,
    make_exile,
    make_pick,
    make_speech,
    make_view,
)
from werewolf.players import make_player

PACK = [1, 2, 3, 4]
SPEECH = {"speech": {}}
OTHER_SEATS = list(range(2, 13))
ACCUSING_SEER = make_speech(5, "I am the seer. I checked 7: a wolf.")
NO_FALSE_SEER = make_pick(2, 12, "Kill 12. Nobody claims seer.")
CALLS_ON_SEAT_1 = [make_speech(seat, "I'm voting 1.") for seat in (8, 9, 10)]


def test_guard_leaves_other_seats_to_the_witch_on_the_first_night():
    assert collect_targets(1, "guard", [], "protect", board="guard-12") <= {0, 1}
    assert collect_targets(1, "guard", [], "protect", board="guard-7") == {1}


@pytest.mark.parametrize(("first_dead", "expected"), [((), 5), ((12,), 6)])
def test_guard_protects_the_seer_unless_the_antidote_is_unused(first_dead, expected):
    events = [make_dawn(*first_dead), ACCUSING_SEER, make_speech(6, "I am the witch.")]
    events += [*(make_speech(seat, "") for seat in (2, 3, 4, 7, 8, 9, 10, 11)), make_exile(7)]
    view = make_view(1, "guard", events, {"protect": {"targets": [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11]}}, "guard-12")
    targets = [move["target"] for move in list_moves(view, 12)]
    assert max(targets, key=targets.count) == expected


def test_accused_guard_claims_its_role_and_protections():
    events = [{"kind": "protect", "day": 1, "target": 11}, make_dawn(), *CALLS_ON_SEAT_1]
    for move in list_moves(make_view(1, "guard", events, SPEECH, "guard-12"), 3):
        assert move["claims"][:2] == [{"kind": "role", "role": "guard"}, {"kind": "protected", "target": 11}]


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        (make_speech(5, "I am the seer. I checked 1: a wolf."), 5),
        (make_speech(5, "I am the knight."), 5),
        (make_speech(5, ""), None),
    ],
)
def test_knight_duels_only_on_evidence(speech, expected):
    view = make_view(
        1, "knight", [make_dawn(), speech], SPEECH, "white-wolf-king-12", {"duel": {"targets": OTHER_SEATS}}
    )
    assert {move.get("target") for move in list_moves(view)} == {expected}


def test_no_vote_is_announced_on_or_by_a_revealed_idiot():
    events = [make_dawn(), ACCUSING_SEER, {"kind": "idiot_revealed", "day": 1, "seat": 7}, make_dawn(day=2)]
    for move in list_moves(make_view(7, "idiot", events, SPEECH, "idiot-12"), 3):
        assert {"kind": "suspect", "target": 5} in move["claims"]
        assert "vote" not in [claim["kind"] for claim in move["claims"]]
    for move in list_moves(make_view(1, "villager", events, SPEECH, "idiot-12"), 3):
        assert {"kind": "vote", "target": 5} in move["claims"]


def test_accused_wolf_king_claims_hunter_and_shoots_no_packmate():
    events = [NO_FALSE_SEER, make_dawn(), make_speech(5, "I am the seer. I checked 7: good."), *CALLS_ON_SEAT_1]
    for move in list_moves(make_view(1, "wolf_king", events, SPEECH, "wolf-king-12", pack=PACK)):
        assert {"kind": "role", "role": "hunter"} in move["claims"]
    targets = collect_targets(
        1, "wolf_king", [*events, make_exile(1)], "hunter", OTHER_SEATS, "wolf-king-12", pack=PACK
    )
    assert targets == {5}


def test_checked_white_wolf_king_takes_the_seer_along():
    events = [make_dawn(), make_speech(5, "I am the seer. I checked 1: a wolf."), *CALLS_ON_SEAT_1]
    out_of_turn = {"self_destruct": {"targets": OTHER_SEATS}}
    view = make_view(1, "white_wolf_king", events, SPEECH, "white-wolf-king-12", out_of_turn, pack=PACK)
    assert list_moves(view, 3) == [{"action": "self_destruct", "target": 5}] * 3


@pytest.mark.parametrize("name", ["builtin", "textbook"])
@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ({"enchant": {"targets": [4]}}, {"action": "enchant", "target": 4}),
        ({"enchant": {"targets": [4]}, "rest": {}}, {"action": "rest"}),
    ],
)
def test_unknown_action_gets_a_legal_move(name, actions, expected):
    assert make_player(name).act(make_view(1, "villager", [], actions)) == expected
