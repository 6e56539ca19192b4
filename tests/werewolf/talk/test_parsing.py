import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.parsing import CASES_DIRECTORY, load_speeches, score_speeches
from benchmarks.speech_cases import find_errors, load_cases, parse_claim_labels
from tests.shared_data import SHARED_DATA_DIRECTORY, needs_shared_data
from werewolf.rules import list_boards
from werewolf.rules.claims import parse_claims, parse_questions
from werewolf.talk import NightPlan, read_badge_plan, read_claims, read_night_plan, read_questions
from werewolf.talk.parsing import (
    badge,
    night_plan,
    night_reports,
    opinions,
    questions,
    rewrites,
    roles,
    scope,
    segmentation,
)
from werewolf.talk.parsing.lexicon import TOKEN, encode_seat
from werewolf.talk.parsing.patterns import apply_rewrites
from werewolf.talk.parsing.tokenizer import tokenize

CASE_FILES = sorted(path for path in CASES_DIRECTORY.glob("*.txt") if path.stem != "held-out")


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_labelled_cases_parse_without_error(path):
    assert {case.text: errors for case in load_cases(path) if (errors := find_errors(case))} == {}


WORDS = sorted(
    {word for path in CASE_FILES for case in load_cases(path) for word in re.findall(r"[a-z']+ |.", case.text)}
)
TEXTS = st.lists(st.sampled_from(WORDS), max_size=200).map("".join) | st.text(st.characters(), max_size=200)
NAMES = st.dictionaries(st.integers(1, 12), st.sampled_from(WORDS) | st.text(max_size=8), max_size=12)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, st.integers(1, 6), st.sampled_from(list(list_boards())), NAMES)
def test_any_text_yields_claims_and_questions_that_the_rules_accept(text, seat, board, names):
    claims = read_claims(text, seat, board=board, names=names)
    assert parse_claims(claims, board) == claims
    assert all(
        claim.get("target") != seat for claim in claims if claim["kind"] not in ("saved", "poisoned", "protected")
    )
    asked = read_questions(text, seat, board=board, names=names)
    assert parse_questions(asked, board) == asked
    assert all(question["target"] != seat for question in asked)
    assert read_night_plan(text, seat, [seat], board=board, names=names).claimant in (None, 0, seat)
    assert set(read_badge_plan(text, board=board, names=names)) <= set(board.seats)


def test_no_grammar_rule_has_unbounded_repetition():
    patterns = set()

    def collect_patterns(value):
        if isinstance(value, re.Pattern):
            patterns.add(value.pattern)
        elif isinstance(value, list | tuple):
            for item in value:
                collect_patterns(item)
        elif isinstance(value, dict):
            collect_patterns(list(value.values()))

    for module in (badge, night_plan, night_reports, opinions, questions, rewrites, roles, scope, segmentation):
        collect_patterns([value for name, value in vars(module).items() if not name.startswith("__")])
    assert len(patterns) > 100
    assert not [pattern for pattern in patterns if re.search(r"[*+]|,\}", pattern)]


def test_every_rewrite_rule_changes_its_example():
    def is_changed(stage, index):
        tokens = tokenize(rewrites.RULES_BY_STAGE[stage][index]["example"], 12).replace(encode_seat(12), TOKEN["ME"])
        for earlier_stage, stage_rewrites in rewrites.REWRITES_BY_STAGE.items():
            if earlier_stage == stage:
                tokens = apply_rewrites(tokens, stage_rewrites[:index])
                return apply_rewrites(tokens, [stage_rewrites[index]]) != tokens
            if earlier_stage != "dictation_boundaries":
                tokens = apply_rewrites(tokens, stage_rewrites)
        return False

    unchanged = [
        rule["example"]
        for stage, rules in rewrites.RULES_BY_STAGE.items()
        for index, rule in enumerate(rules)
        if not is_changed(stage, index)
    ]
    assert not unchanged, "\n".join(unchanged)


@needs_shared_data
def test_shared_speech_cases_parse_without_error():
    cases = load_cases(SHARED_DATA_DIRECTORY / "speech-cases" / "cases.jsonl")
    assert {case.text: errors for case in cases if (errors := find_errors(case))} == {}


def test_only_first_2000_characters_are_parsed():
    assert read_claims("嗯" * 1990 + "。出3", 1) == [{"kind": "vote", "target": 3}]
    assert read_claims("嗯" * 2000 + "。出3", 1) == []


@pytest.mark.parametrize(
    "text", ["\ufeff我是预言家\r\n\r\n３号查杀\r\n", "我是预\u200b言家🔮3号查杀🐺", "我是预言家\x00\ud800 3️⃣号查杀"]
)
def test_control_characters_and_emoji_are_ignored(text):
    assert read_claims(text, 1) == list(parse_claim_labels("seer 3W"))


def test_speaker_seat_number_is_first_person():
    assert read_claims("7号是预言家", 7) == [{"kind": "role", "role": "seer"}]
    assert read_claims("7号是预言家", 2) == [{"kind": "trust", "target": 7}]


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("刀5", NightPlan(target=5)),
        ("5吧", NightPlan(target=5)),
        ("kill 5?", NightPlan(target=5)),
        ("别刀5，刀六号", NightPlan(target=6)),
        ("Don't kill 5. Let's get 6 tonight.", NightPlan(target=6)),
        ("刀5，算了还是刀7", NightPlan(target=7)),
        ("今晚空刀", NightPlan(target=0)),
        ("我自刀骗药", NightPlan(target=1)),
        ("2号自刀", NightPlan(target=2)),
        ("8号像女巫，刀她", NightPlan(target=8, target_role="witch")),
        ("我来跳，给4发查杀", NightPlan(claimant=1, story_target=4)),
        ("刀9我悍跳给2号发金水你们冲4", NightPlan(target=9, claimant=1, story_target=2, story_wolf=False, push=4)),
        ("3号你去跳预言家", NightPlan(claimant=3)),
        ("我不跳，2跳", NightPlan(claimant=2)),
        ("我不跳", NightPlan()),
        ("都别跳", NightPlan(claimant=0)),
        ("我跳女巫", NightPlan()),
        ("5号跳了预言家", NightPlan()),
        ("你们倒钩，卖我", NightPlan(sell_out=1)),
        ("I'll be the fake seer and say 6 is a wolf", NightPlan(claimant=1, story_target=6)),
        ("I'll counterclaim, you two stay quiet", NightPlan(claimant=1)),
        ("2 should jump and clear 7", NightPlan(claimant=2, story_target=7, story_wolf=False)),
        ("can 3 claim seer? I'm bad at lying", NightPlan(claimant=3)),
        ("no one claim. bus 3 tomorrow", NightPlan(claimant=0, sell_out=3)),
        ("kill 4, push 8 tomorrow", NightPlan(target=4, push=8)),
        ("hi team", NightPlan()),
        ("vote me for sheriff", NightPlan(sheriff=1)),
        ("明天警长票上给我", NightPlan(sheriff=1)),
        ("我上警，你们投我", NightPlan(sheriff=1)),
        ("选2号当警长", NightPlan(sheriff=2)),
        ("I'll run for sheriff, vote for me", NightPlan(sheriff=1)),
        ("give me the badge and push 7", NightPlan(sheriff=1, push=7)),
        ("我不上警", NightPlan()),
        ("vote me out tomorrow, it buys you credit", NightPlan(sell_out=1)),
        ("no kill tonight", NightPlan(target=0)),
        ("let's not kill anyone", NightPlan(target=0)),
        ("今晚别刀人了", NightPlan(target=0)),
        ("别空刀，刀8", NightPlan(target=8)),
        ("空刀吧，算了还是刀4", NightPlan(target=4)),
        ("how about 6", NightPlan(target=6)),
        ("刀5，不对，6", NightPlan(target=6)),
        ("把7刀了", NightPlan(target=7)),
        ("9号必须刀", NightPlan(target=9)),
        ("I think 4 is the seer, take him out", NightPlan(target=4, target_role="seer")),
        ("5 has to die", NightPlan(target=5)),
        ("we killed 4 last night, so 8 tonight", NightPlan(target=8)),
        ("I'll claim seer and say 5 checked wolf, kill 9", NightPlan(target=9, claimant=1, story_target=5)),
        ("我悍跳，查杀6号，今晚刀8", NightPlan(target=8, claimant=1, story_target=6)),
    ],
)
def test_night_plan_is_parsed(text, plan):
    assert read_night_plan(text, 1, [1, 2, 3]) == plan


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("我是预言家，2号金水，警徽流先3后5，今天出8", [3, 5]),
        ("警徽流４、７", [4, 7]),
        ("警徽流三七", [3, 7]),
        ("昨晚验了2号，今晚验3号，5号是狼", [3]),
        ("我晚上会去查验9号玩家", [9]),
        ("Badge plan: 3.", [3]),
        ("I checked 2. Tonight I'll check seat 6, then 4.", [6, 4]),
        ("I'm checking 8 tonight", [8]),
        ("晚上我验4，金水飞4，查杀飞1", [4]),
        ("我今晚不验3号", []),
        ("I checked 3 last night.", []),
    ],
)
def test_badge_plan_is_parsed(text, plan):
    assert read_badge_plan(text) == plan


def test_night_plan_accepts_display_names_and_two_digit_seats():
    names = {2: "Fox", 11: "Owl"}
    plan = read_night_plan("kill Owl, Fox claims seer, push 12", 1, [1, 2], board="guard-12", names=names)
    assert plan == NightPlan(target=11, claimant=2, push=12)


def test_names_with_string_keys_are_accepted():
    assert read_claims("Vote Owl.", 1, names={"3": "Owl"}) == [{"kind": "vote", "target": 3}]


@pytest.mark.parametrize("name", ["预言家", "我", "seer", "5", "is", ""])
def test_display_name_cannot_redefine_a_game_word(name):
    expected = list(parse_claim_labels("seer 5W"))
    assert read_claims("我是预言家，5号查杀", 1, names={3: name}) == expected
    assert read_claims("I'm the seer and 5 is a wolf", 1, names={3: name}) == expected


def test_badge_plan_accepts_two_digit_seats():
    assert read_badge_plan("Badge plan: 11.", board="guard-12") == [11]
    assert read_badge_plan("Badge plan: 11.") == []


@needs_shared_data
def test_held_out_human_speeches_meet_accuracy_floor():
    result = score_speeches(*load_speeches(SHARED_DATA_DIRECTORY / "human-games", held_out=True))
    assert min(result["f1"][role] for role in ("seer", "witch", "hunter")) >= 0.9
    assert result["f1"]["vote"] >= 0.75
    recovered, made = result["true_checks_recovered"]
    assert recovered >= 0.85 * made
