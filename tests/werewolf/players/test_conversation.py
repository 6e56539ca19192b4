"""The built-in player's answers, questions, stated votes and responses to cited facts."""

import re
from collections import defaultdict

import pytest

from benchmarks.conversation import compile_reversal_pattern, iterate_samples, play_game
from tests.werewolf.players.scenarios import collect_targets, list_moves, make_dawn, make_exile, make_speech, make_view
from werewolf.players.builtin import ModelParameters, Observer
from werewolf.rules import MAX_TEXT
from werewolf.talk import Speaker, Why, read_questions

SPEECH = {"speech": {}}
TOPICS = ("opinion", "reason")
# The polls or kinds of claim, one of which must link a reason's two seats.
FACTS_BY_REASON = {
    **dict.fromkeys([Why.VOTED_AGAINST, Why.VOTED_WOLF, Why.KEPT_WORD], ("exile",)),
    **dict.fromkeys([Why.FALSE_CHECK, Why.CHECK_FITS, Why.CHECKED_GOOD, Why.CLEARED_BY_FAKE], ("check",)),
    Why.BACKED_FOR_SHERIFF: ("sheriff",),
    Why.SAVED: ("saved",),
    Why.BROKE_WORD: ("vote",),
    Why.DEFENDED: ("trust",),
    Why.ATTACKED: ("suspect", "vote"),
}


def make_ballots(votes, poll="exile", round_number=1):
    votes = {str(seat): target for seat, target in votes.items()}
    return {"kind": "ballots", "day": 1, "poll": poll, "round": round_number, "votes": votes}


def list_speeches(events, role="villager", **role_fields):
    return list_moves(make_view(1, role, events, SPEECH, **role_fields))


def observe(events):
    observer = Observer(ModelParameters.shipped())
    for event in events:
        observer.observe_event(event)
    return observer


def get_wolf_probability(seat, events):
    return observe(events).get_wolf_probabilities()[seat]


# Seat 5 announces a vote on 2, and casts it on 3.
FIRST_DAY = [
    make_dawn(),
    make_speech(5, "I'm voting 2."),
    make_ballots({1: 9, 2: 9, 3: 9, 4: 9, 5: 3, 6: 9, 7: 9, 8: 9, 9: 4}),
    make_exile(9),
    make_dawn(day=2),
]


@pytest.fixture(scope="module")
def results():
    return [play_game(index, "standard-9") for index in range(16)]


def test_questions_are_answered_and_stated_votes_are_cast_or_explained(results):
    samples = defaultdict(list)
    for result in results:
        for name, value in iterate_samples(result, "standard-9"):
            samples[name].append(value)
    rates = {name: sum(values) / len(values) for name, values in samples.items()}
    assert rates["games_with_a_fallback"] == 0
    assert rates["speeches_that_ask"] >= 1 / 8
    assert rates["questions_answered_that_day"] == 1
    assert rates["stated_votes_cast"] >= 0.9
    assert all(samples["changed_votes_explained"] + samples["attacks_on_sheriff_pick_explained"])


def test_questions_field_matches_the_text(results):
    for event in (event for result in results for event in result["events"] if event["kind"] == "speech"):
        assert read_questions(event["text"], event["seat"]) == event["questions"], event["text"]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("1, what's your role?", "role"),
        ("1号你今天投谁", "vote"),
        ("1, who did you check?", "check"),
        ("1号你怎么看4号", "opinion"),
        ("1, why do you suspect 4?", "reason"),
    ],
)
@pytest.mark.parametrize("role", ["villager", "witch", "wolf"])
def test_question_is_answered_to_the_asker_in_the_next_speech_only(role, text, topic):
    events, role_fields = [make_dawn(), make_speech(7, text)], {"pack": [1, 2, 3]} if role == "wolf" else {}
    for move in list_speeches(events, role, **role_fields):
        assert move["answers"] == [{"seat": 7, "topic": topic}]
        assert "7" in move["text"]
    assert list_speeches([*events, make_speech(1, "Pass.")], role, **role_fields)[0]["answers"] == []


def test_declining_a_role_question_does_not_identify_a_god():
    events = [make_dawn(), make_speech(7, "1, what's your role?")]

    def collect_answers(role):
        moves = list_moves(make_view(1, role, events, SPEECH), seed_count=20)
        return {next((claim["role"] for claim in move["claims"] if claim["kind"] == "role"), None) for move in moves}

    assert collect_answers("villager") == {"villager", None}
    assert None in collect_answers("witch") <= {"witch", None}


def test_cornered_wolf_keeps_its_villager_claim():
    events = [make_dawn(), make_speech(1, "I'm a villager.")]
    events += [make_speech(seat, "I'm voting 1. 1, what's your role?") for seat in (4, 5, 6)]
    for move in list_speeches(events, "wolf", pack=[1, 2, 3]):
        assert [claim["role"] for claim in move["claims"] if claim["kind"] == "role"] == ["villager"]


def test_question_about_a_past_ballot_is_answered_with_that_ballot():
    for move in list_speeches([*FIRST_DAY, make_speech(7, "1号你昨天为什么投9号？", day=2)]):
        assert "7, I voted for 9" in move["text"]


def test_speech_stays_within_the_length_limit_under_many_questions():
    events = list(FIRST_DAY)
    for asker in range(2, 9):
        questions = [{"target": 1, "topic": topic, "about": about} for about in range(asker, 10) for topic in TOPICS]
        events.append(make_speech(asker, "Vote 1.", day=2) | {"questions": questions})
    for move in list_speeches(events):
        assert len(move["text"]) <= MAX_TEXT
        assert {2, 3} <= {answer["seat"] for answer in move["answers"]}


def test_cited_ballots_and_claims_match_the_events(monkeypatch):
    spoken_reasons, say = [], Speaker.say

    def record_reasons(speaker, intent):
        spoken_reasons.extend([*intent.reasons, *(each.cause for each in intent.reversals if each.cause)])
        spoken_reasons.extend([intent.acknowledgement.reason] if intent.acknowledgement else [])
        return say(speaker, intent)

    monkeypatch.setattr(Speaker, "say", record_reasons)
    checked_kinds = set()
    for index in range(6):
        spoken_reasons.clear()
        facts = set()
        for event in play_game(index, "standard-9")["events"]:
            facts.update((event["poll"], int(seat), target) for seat, target in event.get("votes", {}).items())
            facts.update((each["kind"], event["seat"], each.get("target")) for each in event.get("claims", ()))
        for reason in spoken_reasons:
            if kinds := FACTS_BY_REASON.get(reason.why):
                actor, target = reason.seat, reason.other
                if reason.why in (Why.CHECKED_GOOD, Why.SAVED, Why.CLEARED_BY_FAKE):
                    actor, target = target, actor
                assert any((kind, actor, target) in facts for kind in kinds), reason
                checked_kinds.add(reason.why)
    assert len(checked_kinds) >= 6


def test_question_with_a_false_premise_is_corrected():
    for move in list_speeches([make_dawn(), make_speech(7, "1, why do you suspect 4?")]):
        assert "hadn't taken a position on 4" in move["text"]


def test_announced_vote_is_cast_when_only_opinions_follow():
    events = [make_dawn(), make_speech(3, "I'm the seer. I checked 2: wolf."), make_speech(1, "I trust 3. Vote 2.")]
    events += [make_speech(seat, "3 is fake. Vote 3.") for seat in (4, 5, 6, 7, 8)]
    assert collect_targets(1, "villager", events) == {2}


def test_changed_vote_is_explained_once_with_the_new_information():
    events = [make_dawn(), make_speech(1, "Vote 3."), make_speech(5, "I'm the seer. I checked 8: wolf.")]
    events += [make_ballots({1: 8, 2: 8}), make_exile(8), make_dawn(day=2)]
    pattern = compile_reversal_pattern("vote", 3)
    for move in list_speeches(events):
        assert re.search(r"5.*8|8.*5", move["text"][pattern.search(move["text"]).end() :].split(".")[0])
    assert not pattern.search(list_speeches([*events, make_speech(1, "Pass.", day=2)])[0]["text"])


def test_attack_on_own_sheriff_pick_is_explained():
    events = [make_ballots({1: 5}, "sheriff"), make_dawn(), make_speech(5, "I'm the seer. I checked 1: wolf.")]
    for move in list_speeches(events):
        assert {"kind": "vote", "target": 5} in move["claims"]
        assert compile_reversal_pattern("sheriff", 5).search(move["text"])


def test_ballot_that_the_speaker_shared_is_not_held_against_another_seat():
    def list_cited_seats(own_target):
        events = [{"kind": "role", "day": 1, "seat": 1, "role": "seer"}, {"kind": "check", "target": 3, "wolf": False}]
        events += [make_dawn(), make_ballots({1: own_target, 5: 3}), make_exile(3), make_dawn(day=2)]
        return [reason.other for reason in observe(events).get_advice({"vote": {"targets": [5]}}).reasons]

    assert 3 in list_cited_seats(own_target=4)
    assert 3 not in list_cited_seats(own_target=3)


@pytest.mark.parametrize(
    "template",
    ["{0} said he'd vote 2 and then voted 3. Vote {0}.", "{0}号昨天投了3号，今天出{0}号", "{0}号变票了，我投{0}号"],
)
def test_cited_fact_raises_suspicion_only_if_true_and_only_once(template):
    def get_gain(seat, history=FIRST_DAY):
        argued, bare = (
            get_wolf_probability(seat, [*history, make_speech(7, text.format(seat), day=2)])
            for text in (template, "Vote {}.")
        )
        return argued - bare

    assert get_gain(5) > 0.03
    assert get_gain(6) == pytest.approx(0)
    assert get_gain(5, [*FIRST_DAY, make_speech(8, template.format(5), day=2)]) == pytest.approx(0)


def test_true_cited_fact_is_credited_and_a_false_one_is_corrected():
    for move in list_speeches([*FIRST_DAY, make_speech(7, "5 went back on his word. Vote 5.", day=2)]):
        assert re.search(r"7\b.*\b5\b[^.]*\b2\b", move["text"]), move["text"]
    for move in list_speeches([*FIRST_DAY, make_speech(7, "6 voted for 3 yesterday. Vote 6.", day=2)]):
        assert "6 never voted for 3" in move["text"]


@pytest.mark.parametrize(
    ("question", "reply", "is_dodge"),
    [
        ("5, what's your role?", "Lovely weather.", True),
        ("5, what's your role?", "I'd rather not say.", False),
        ("5号你什么身份", "身份先不拍", False),
        ("5, what do you think of 2?", "I trust 8.", True),
        ("5, what do you think of 2?", "Pass.", False),
        ("5, who are you voting for?", "", False),
    ],
)
def test_dodging_raises_suspicion_but_having_no_opinion_does_not(question, reply, is_dodge):
    asked, unasked = (
        get_wolf_probability(5, [make_dawn(), make_speech(7, text), make_speech(5, reply)]) for text in (question, "")
    )
    assert asked > unasked + 0.02 if is_dodge else asked == pytest.approx(unasked)


def test_seat_that_broke_its_word_is_asked_why():
    questions = [question for move in list_speeches(FIRST_DAY) for question in move["questions"]]
    assert {"target": 5, "topic": "vote"} in questions


def test_accused_seat_cites_a_fact_in_its_defence():
    events = [make_dawn(), make_speech(5, "I'm the seer. I checked 1: good."), make_speech(7, "Vote 1.")]
    events += [make_speech(seat, "") for seat in (2, 3, 4, 6, 8, 9)]
    assert all("5 cleared me" in move["text"] for move in list_speeches(events))
