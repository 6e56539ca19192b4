"""Move validation. A rejected move must leave the game unchanged."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.errors import ServiceError
from tests.werewolf.rules.tables import WITCH, ScriptedGame
from werewolf.rules import MAX_CLAIMS, MAX_TEXT, PRESETS, Options, load_board, reduce_move

TRUST = {"kind": "trust", "target": 2}
QUESTION = {"target": 2, "topic": "vote"}


def start_speeches():
    game = ScriptedGame()
    game.play_night()
    return game


def create_speech(**fields):
    return {"action": "speech", **fields}


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (["speech"], "bad_move"),
        ({}, "bad_move"),
        ({"action": ["speech"]}, "bad_move"),
        (create_speech(reasoning="I am a wolf"), "bad_move"),
        ({"action": "vote", "target": 2}, "bad_action"),
        (create_speech(target=2), "bad_target"),
        (create_speech(text=7), "bad_text"),
        (create_speech(text="a\0"), "bad_text"),
        (create_speech(text="\ud800"), "bad_text"),
        (create_speech(text="狼" * (MAX_TEXT + 1)), "text_too_long"),
        (create_speech(claims=TRUST), "bad_claims"),
        (create_speech(claims=[TRUST] * (MAX_CLAIMS + 1)), "bad_claims"),
        (create_speech(claims=[TRUST, "seer"]), "bad_claims"),
        (create_speech(claims=[{"kind": ["role"]}]), "bad_claims"),
        (create_speech(claims=[{"kind": "role", "role": "guard"}]), "bad_claims"),
        (create_speech(claims=[{"kind": "check", "target": 3}]), "bad_claims"),
        (create_speech(claims=[{"kind": "check", "target": 3, "wolf": "false"}]), "bad_claims"),
        (create_speech(claims=[{**TRUST, "target": True}]), "bad_claims"),
        (create_speech(claims=[{**TRUST, "target": 10}]), "bad_claims"),
        (create_speech(claims=[{**TRUST, "note": "<b>"}]), "bad_claims"),
        (create_speech(claims=[{"kind": "protected", "target": 2}]), "bad_claims"),
        (create_speech(questions=QUESTION), "bad_questions"),
        (create_speech(questions=[QUESTION] * (MAX_CLAIMS + 1)), "bad_questions"),
        (create_speech(questions=[{**QUESTION, "topic": ["vote"]}]), "bad_questions"),
        (create_speech(questions=[{**QUESTION, "target": 10}]), "bad_questions"),
        (create_speech(questions=[{**QUESTION, "about": 3}]), "bad_questions"),
        (create_speech(questions=[{**QUESTION, "topic": "opinion"}]), "bad_questions"),
        (create_speech(questions=[{**QUESTION, "topic": "reason", "about": 0}]), "bad_questions"),
        (create_speech(answers=[QUESTION]), "bad_answers"),
        (create_speech(answers=[{"seat": "2", "topic": "vote"}]), "bad_answers"),
    ],
)
def test_malformed_move_raises_and_changes_nothing(move, code):
    game, untouched = start_speeches(), start_speeches()
    with pytest.raises(ServiceError) as error:
        game.move(1, move)
    assert error.value.code == code
    game.timeout(1)
    untouched.timeout(1)
    assert game.events == untouched.events


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 10) | st.floats() | st.sampled_from(["", "role", "check", "seer"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["kind", "target", "wolf", "role"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(["target", "text", "claims", "questions", "answers", "turn"]), JSON))
def test_arbitrary_json_is_applied_atomically_or_rejected(fields):
    game = start_speeches()
    before = len(game.events)
    with suppress(ServiceError):
        game.move(1, create_speech(**fields))
    assert len(game.events) - before == (1 not in game.turns)


def test_speech_at_the_limits_is_stored_as_a_complete_copy():
    game, claims = start_speeches(), [dict(TRUST) for _ in range(MAX_CLAIMS)]
    game.move(1, create_speech(text="🐺\n" * (MAX_TEXT // 2), claims=claims))
    claims[0]["target"] = 9
    assert (len(game.get_last_event("speech")["text"]), game.get_last_event("speech")["claims"]) == (
        MAX_TEXT,
        [TRUST] * MAX_CLAIMS,
    )


def test_speech_event_omits_annotations_that_the_move_omits():
    game = start_speeches()
    game.move(1, create_speech(text="I am the seer."))
    assert game.get_last_event("speech").keys().isdisjoint({"claims", "questions", "answers"})


def test_speech_event_carries_claims_questions_and_answers_for_twelve_seats():
    game = ScriptedGame("wolf-king-12")
    game.play_night()
    annotations = {
        "claims": [{"kind": "role", "role": "wolf_king"}, {"kind": "protected", "target": 12}],
        "questions": [QUESTION, {"target": 11, "topic": "opinion", "about": 12}],
        "answers": [{"seat": 10, "topic": "reason"}],
    }
    game.move(1, create_speech(text="Listen.", **annotations))
    assert game.get_last_event("speech").items() >= annotations.items()


@pytest.mark.parametrize("fields", [{"target": 99}, {"target": {"seat": [1]}}, {"claims": [7]}, {"text": 7}])
def test_self_destruct_with_invalid_fields_is_rejected_until_it_is_reduced(fields):
    game, move = ScriptedGame(self_destruct=True), {"action": "self_destruct", **fields}
    game.play_night()
    with pytest.raises(ServiceError):
        game.move(2, move)
    assert not game.fates
    assert reduce_move(move) == {"action": "self_destruct"}
    game.move(2, reduce_move(move))
    assert list(game.fates) == [2]


def test_reduce_move_keeps_exactly_the_fields_that_the_action_defines():
    move = {"turn": 3, "target": 2, "text": "Two.", "claims": [TRUST], "questions": None}
    assert reduce_move({"action": "vote", **move}) == {"action": "vote", "target": 2}
    assert reduce_move({"action": "kill", **move}) == {"action": "kill", "target": 2, "text": "Two."}
    assert reduce_move({"action": "speech", **move}) == {"action": "speech", "text": "Two.", "claims": [TRUST]}
    board = load_board("white-wolf-king-12")
    assert reduce_move({"action": "self_destruct", **move}, board) == {"action": "self_destruct", "target": 2}


def test_move_without_a_turn_or_after_the_end_raises_conflict():
    game = start_speeches()
    with pytest.raises(ServiceError, match="not your turn") as error:
        game.move(2, create_speech())
    assert error.value.status == 409
    game.skip_to("gameover")
    with pytest.raises(ServiceError, match="over"):
        game.timeout(1)


def test_witch_save_accepts_only_the_victim_as_target():
    game = ScriptedGame()
    game.pick_victim(7)
    with pytest.raises(ServiceError, match="only target seat 7"):
        game.play_move(WITCH, "witch_save", 8)
    game.play_move(WITCH, "witch_save", 7)
    assert game.list_events(WITCH, "potion")[0]["target"] == 7


def test_direction_text_must_be_left_or_right():
    game = ScriptedGame(sheriff=True)
    game.play_night()
    game.elect_sheriff(4)
    with pytest.raises(ServiceError, match="left"):
        game.play_move(4, "direction", text="up")


def test_options_parse_a_preset_or_overrides_of_a_base():
    assert Options.parse({}) == Options.parse("classic") == Options()
    assert Options.parse({"sheriff": False}, PRESETS["club"]).to_dict() == {
        "sheriff": False,
        "tied_players_vote": False,
        "tie_speeches": True,
        "last_words": True,
        "self_destruct": True,
        "wolves_win_on_majority": False,
        "witch_self_save": "first_night",
        "protected_and_saved_dies": True,
        "win_condition": "side",
    }


@pytest.mark.parametrize(
    "rules",
    [
        None,
        [],
        "house",
        {"sherif": True},
        {"sheriff": 1},
        {"sheriff": "false"},
        {"witch_self_save": True},
        {"win_condition": ["all"]},
    ],
)
def test_invalid_options_raise_bad_rules(rules):
    with pytest.raises(ServiceError) as error:
        Options.parse(rules)
    assert error.value.code == "bad_rules"
