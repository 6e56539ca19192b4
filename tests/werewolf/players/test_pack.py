"""The wolves' joint decisions: the victim, the story and the day's vote."""

import re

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
from werewolf.players.policy.endgame_values import WinRule, get_village_value
from werewolf.talk import NightPlan, read_night_plan

PACK = [1, 2, 3]
SEER_CLAIM = {"kind": "role", "role": "seer"}
ROLE_TEXTS = {4: "the seer", 5: "the witch", 6: "the hunter", 7: "a villager", 8: "a villager", 9: "a villager"}
ALL_ROLES_CLAIMED = [make_dawn(), *(make_speech(seat, f"I am {role}.") for seat, role in ROLE_TEXTS.items())]


def collect_wolf_targets(action, events, alive=None):
    return collect_targets(1, "wolf", events, action, alive, pack=PACK)


def test_hunter_is_killed_last():
    assert collect_wolf_targets("kill", [*ALL_ROLES_CLAIMED, make_exile(4)], [1, 2, 3, 5, 6, 7, 8, 9]) == {5}


def test_pack_takes_a_winning_kill():
    events = [*ALL_ROLES_CLAIMED, make_exile(7), make_dawn(8, day=2), make_exile(2, day=2)]
    assert collect_wolf_targets("kill", events, [1, 3, 4, 5, 6, 9]) == {9}


def test_village_value_depends_on_wolf_count_and_win_condition():
    by_side, by_all = WinRule(True, False), WinRule(False, False)
    values = [get_village_value(wolf_count, 2, 3, "day", by_side) for wolf_count in (3, 2, 1, 0)]
    assert 0 < values[0] < values[1] < values[2] < values[3] == 1
    assert get_village_value(1, 0, 3, "day", by_side) == 0 < get_village_value(1, 0, 3, "day", by_all)


def test_pack_kills_a_wolf_only_if_it_volunteers():
    assert collect_wolf_targets("kill", [make_pick(2, 2, "Kill me.")]) == {2}
    assert collect_wolf_targets("kill", [make_pick(1, 1), make_pick(2, 7)]) == {7}
    assert collect_wolf_targets("kill", []).isdisjoint({2, 3})
    assert 2 not in collect_wolf_targets("kill", [make_pick(2, 2), make_pick(3, 2), make_pick(2, 7)])


@pytest.mark.parametrize(
    ("text", "target"), [("Kill 7. Tomorrow we vote 9.", 9), ("刀7，明天冲5号", 5), ("刀7，白天卖我", 2)]
)
def test_wolf_votes_as_a_packmate_proposed_last_night(text, target):
    assert collect_wolf_targets("vote", [make_pick(2, 7, text), make_dawn(), make_speech(4, "I'm voting 8.")]) == {
        target
    }


def test_night_proposal_expires_after_one_day():
    events = [make_pick(2, 7, "Kill 7. Sell me out."), make_dawn(), make_exile(None), make_dawn(day=2)]
    assert 2 not in collect_wolf_targets("vote", [*events, make_speech(4, "I'm voting 8.", day=2)])


def test_wolf_follows_a_packmates_victim_and_story():
    pick = make_pick(2, 7, "Kill 7. I'll claim seer tomorrow.")
    assert collect_wolf_targets("kill", [pick]) == {7}
    speeches = list_moves(make_view(1, "wolf", [pick, make_dawn()], {"speech": {}}, pack=PACK))
    assert not any(SEER_CLAIM in speech["claims"] for speech in speeches)


@pytest.mark.parametrize(("seat", "is_checked", "expected"), [(1, False, True), (1, True, False), (2, True, True)])
def test_checked_wolf_takes_over_the_seer_claim(seat, is_checked, expected):
    events = [make_pick(1, 7, "Kill 7. I'll claim seer."), make_dawn()]
    events += [make_speech(4, "I am the seer. I checked 2: a wolf.")] * is_checked
    speeches = list_moves(make_view(seat, "wolf", events, {"speech": {}}, pack=PACK))
    assert {SEER_CLAIM in speech["claims"] for speech in speeches} == {expected}


def list_wolf_moves(events, action="kill"):
    return list_moves(make_view(1, "wolf", events, {action: {"targets": list(range(10))}}, pack=PACK))


@pytest.mark.parametrize("target", [0, 8])
def test_wolf_follows_a_packmate_who_overrules_the_majority_on_the_first_night(target):
    assert collect_wolf_targets("kill", [make_pick(1, 7), make_pick(3, 7), make_pick(2, target)]) == {target}


@pytest.mark.parametrize("target", [0, 3])
def test_wolf_gives_a_ground_when_it_rejects_a_victim(target):
    for move in list_wolf_moves([*ALL_ROLES_CLAIMED, make_pick(2, target, day=2)]):
        assert move["target"] != target
        assert re.match(r"(Seat )?2, (we can't afford|we can't spare)", move["text"])


def test_wolf_follows_a_proposal_that_is_repeated_after_an_objection():
    picks = [make_pick(2, 0, day=2), make_pick(1, 4, day=2), make_pick(3, 4, day=2), make_pick(2, 0, day=2)]
    assert collect_wolf_targets("kill", [*ALL_ROLES_CLAIMED, *picks]) == {0}


def test_wolf_confirms_and_tells_the_story_that_a_packmate_assigned():
    picks = [make_pick(1, 7, "Kill 7. Nobody claims."), make_pick(2, 7, "1号你去跳，给6发查杀")]
    for move in list_wolf_moves(picks):
        assert read_night_plan(move["text"], 1, PACK) == NightPlan(target=7, claimant=1, story_target=6)
    events = [*picks, make_dawn(), make_speech(4, "I'm the seer. I checked 9: good.")]
    for move in list_moves(make_view(1, "wolf", events, {"speech": {}}, pack=PACK)):
        assert move["claims"][:2] == [SEER_CLAIM, {"kind": "check", "target": 6, "wolf": True}]


def test_wolf_elects_the_packmate_who_asked_for_the_badge():
    events = [make_pick(2, 7, "vote me for sheriff"), make_speech(4, "I'm the seer. I checked 9: good.")]
    assert collect_wolf_targets("sheriff_vote", events, [2, 4]) == {2}
