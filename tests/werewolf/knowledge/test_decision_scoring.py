"""Verdicts on judged decisions, their ranking, and the turning point."""

import pytest

from werewolf.knowledge import decision_scoring

ROLES = dict(enumerate(["wolf", "wolf", "wolf", "seer", "witch", "hunter", "villager", "villager", "villager"], 1))


def make_decision(target=1, seat=7, **fields):
    move, advice = ({"action": "vote", "target": each} for each in (target, 1))
    if fields.get("change", 0) < 0:
        fields.setdefault("finding", ["weak_vote", target])
    return {"day": 1, "phase": "day-vote", "seat": seat, "move": move, "advice": advice, **fields}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"change": 0, "merit": 6}, "sound"),
        ({"change": 0, "merit": 0}, "neutral"),
        ({"change": 4, "merit": 6}, "better"),
        ({"change": -1, "merit": 0}, "neutral"),
        ({"change": -4, "merit": 6}, "missed"),
        ({"change": -12, "merit": 0}, "blunder"),
        ({"change": -1, "merit": 0, "finding": ["false_check", 8]}, "blunder"),
        ({"change": 0, "merit": 6, "substitute": True}, "substitute"),
        ({"change": 0, "merit": 0, "move": None}, "timeout"),
        ({"target": 2}, "open"),
        ({}, "sound"),
    ],
)
def test_verdict_follows_change_and_merit(fields, expected):
    assert decision_scoring.compute_verdict(make_decision(**fields)) == expected


def test_key_decisions_are_own_mistakes_by_cost_and_then_good_moves():
    trivial, good, small, large, substituted = decisions = [
        make_decision(change=0, merit=1),
        make_decision(change=0, merit=20),
        make_decision(change=-3, merit=0),
        make_decision(change=-9, merit=0),
        make_decision(change=-30, merit=0, substitute=True),
    ]
    assert decision_scoring.list_key_decisions(decisions) == [large, small, good]
    assert decision_scoring.list_key_decisions([trivial, substituted]) == []


def test_best_player_gets_no_credit_for_substitute_moves():
    decisions = [make_decision(seat=7, change=0, merit=30, substitute=True), make_decision(seat=8, change=0, merit=3)]
    assert decision_scoring.find_best_player(decisions, ROLES, "village") == 8


def test_turning_point_is_largest_suspicion_change_in_favor_of_winner():
    suspicion = [
        (event_index, [wolf_percent] * 3 + [10] * 6)
        for event_index, wolf_percent in [(0, 33), (5, 40), (9, 15), (12, 60), (20, 55)]
    ]
    assert decision_scoring.find_turning_point(suspicion, ROLES, "village") == (12, 15, 60)
    assert decision_scoring.find_turning_point(suspicion, ROLES, "wolves") == (9, 40, 15)
