"""Which habits are noticed, and how they reach the belief and the speeches."""

from random import Random

import pytest

from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.regulars.catalogue import HABITS, is_habit_shown
from werewolf.players.regulars.estimation import estimate_league_rates, extend_history, notice_habits
from werewolf.players.regulars.phrases import extract_phrases
from werewolf.players.regulars.player import Cue, RegularsEvidence, RememberingPlayer, word_cue
from werewolf.players.simulate import simulate_game
from werewolf.rules import DEFAULT_BOARD
from werewolf.talk import read_claims

GROUPS = ["wolf", "villager", "god", "wolf", "villager", "seer", "wolf", "villager", "god"]


def make_history(key, shows_habit, first_game=0):
    games = [(str(index), GROUPS[index % 9]) for index in range(first_game, first_game + 40)]
    return [{"game": game, "group": group, "acts": {key: shows_habit(group)}} for game, group in games]


def make_behaviour(text):
    return {"acts": {}, "speech_bytes": len(text.encode()), "phrases": sorted(extract_phrases(text))}


def make_speech_history(write_speech):
    games = [(str(index), GROUPS[index % 9]) for index in range(40)]
    return [{"game": game, "group": group, **make_behaviour(write_speech(group))} for game, group in games]


def notice(history):
    return notice_habits(history, estimate_league_rates(history))


@pytest.mark.parametrize("key", [key for key in HABITS if key not in ("longer_than", "says")])
def test_opposite_habits_give_opposite_evidence_and_a_reversal_replaces_the_old_one(key):
    as_wolf = make_history(key, lambda group: group == "wolf")
    as_villager = make_history(key, lambda group: group == "villager", first_game=40)
    league_rates = estimate_league_rates(as_wolf + as_villager)
    first, second = (notice_habits(history, league_rates)[key] for history in (as_wolf, as_villager))
    assert first["absent"]["log_odds"]["wolf"] < -2 and second["absent"]["log_odds"]["wolf"] > 2
    assert second["shown"]["log_odds"]["wolf"] < -2 and first["shown"]["log_odds"]["wolf"] > 1
    assert notice_habits(extend_history(as_wolf, as_villager), league_rates)[key] == second


def test_acts_that_are_independent_of_the_role_are_seldom_noticed():
    rng = Random(1)
    assert sum(bool(notice(make_history("stands", lambda _group: rng.random() < 0.4))) for _ in range(200)) <= 4


@pytest.mark.parametrize(
    ("name", "wolf_text", "good_text"),
    [
        ("longer_than", "Let me think. " * 15, "Let me think. " * 13),
        ("says", "Trust me on seat 3. Pass.", "Trust seat 3, not me. Pass."),
        ("says", "I suspect seat 3 lol", "I suspect seat 3 now"),
        ("says", "I pass!", "I pass."),
        ("says", "说实话我怀疑3号。", "说到底我怀疑3号。"),
    ],
)
def test_length_threshold_and_catchphrase_are_fitted_to_the_player(name, wolf_text, good_text):
    habits = notice(make_speech_history(lambda group: wolf_text if group == "wolf" else good_text))
    (key,) = (key for key in habits if key.startswith(name))
    wolf_cue, good_cue = (
        habits[key]["shown" if is_habit_shown(make_behaviour(text), key) else "absent"]["log_odds"]["wolf"]
        for text in (wolf_text, good_text)
    )
    assert wolf_cue > 2 and good_cue < -2
    assert is_habit_shown({"acts": {}}, key) is None


def test_wording_that_is_independent_of_the_role_is_seldom_noticed():
    rng, words = Random(1), ["well", "honestly", "look", "so", "anyway", "right", "listen", "fine"]

    def write_speech(_group):
        return ". ".join(" ".join(rng.sample(words, 3)) for _ in range(rng.randint(1, 8)))

    assert sum(bool(notice(make_speech_history(write_speech))) for _ in range(30)) <= 2


def test_phrases_exclude_seat_numbers_and_unprintable_characters():
    assert extract_phrases("Vote 3\nＯＫ, \x00, \ud800, " + "a" * 41) == {"vote", "ok"}


def test_act_that_only_accompanies_a_seer_claim_is_not_a_second_habit():
    history = make_history("claims_seer", lambda group: group in ("wolf", "seer"))
    for sample in history:
        sample["acts"]["stands"] = sample["acts"]["claims_seer"]
    assert [*notice(history)] == ["claims_seer"]


def test_player_who_never_claims_seer_is_not_more_suspect_than_a_stranger():
    history = [{"game": str(index), "group": "wolf", "acts": {"claims_seer": False}} for index in range(40)]
    habit = notice(history)["claims_seer"]
    assert habit["shown"]["log_odds"]["wolf"] < habit["absent"]["log_odds"]["wolf"] == 0


def test_cue_applies_only_to_the_named_seat_and_is_withdrawn_when_a_substitute_speaks():
    regulars = {"ada": notice(make_history("is_silent", lambda group: group == "wolf"))}
    evidence = RegularsEvidence(DEFAULT_BOARD, {}, {"1": "ＡＤＡ", "2": "Bob"}, regulars)
    belief = PublicBelief(evidence, ModelParameters.shipped().get_weights(evidence.state.rules))
    silence = {"kind": "speech", "day": 1, "text": "", "claims": [], "occasion": "day"}
    for seat in (1, 2):
        evidence.add_event({**silence, "seat": seat})
    assert belief.get_wolf_probabilities()[1] > 0.85 > 0.4 > belief.get_wolf_probabilities()[2]
    evidence.add_event({**silence, "seat": 1, "substitute": True})
    assert belief.get_wolf_probabilities()[1] < 0.4


@pytest.mark.parametrize("language", ["en", "zh"])
def test_remark_asserts_no_claim_about_another_seat(language):
    precedents = {"log_odds": {"wolf": 3}, "wolf_games": 5, "village_games": 1, "streak": 4}
    for key in HABITS:
        remark = word_cue(Cue(key, True, precedents), "Ada", True, language)
        assert all(claim.get("target") == 3 for claim in read_claims(remark, 1, names={3: "Ada"})), remark
        assert word_cue(Cue(key, True, precedents), "Ada", False, language) is None


def test_play_among_strangers_is_unchanged():
    parameters, regulars = ModelParameters.shipped(), {"ada": notice(make_history("stands", "wolf".__eq__))}
    plain = {seat: BuiltinPlayer(seat, parameters) for seat in DEFAULT_BOARD.seats}
    remembering = {seat: RememberingPlayer(parameters, regulars, seat) for seat in DEFAULT_BOARD.seats}
    assert simulate_game(remembering, names={1: "Bob"}) == simulate_game(plain, names={1: "Bob"})
