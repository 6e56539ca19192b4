from random import Random

import pytest

from tests.werewolf.rules.tables import EVERY_OPTIONS, ROLES, SEER, WITCH, ScriptedGame, create_game
from werewolf.players import get_player_factory, make_player
from werewolf.players.duel import Duel, summarize_results
from werewolf.players.runner import play
from werewolf.rules import SEATS, Viewer
from werewolf.talk import read_claims


def create_textbook_players(seed):
    return {seat: make_player("textbook", seed * 10 + seat) for seat in SEATS}


def run_duel(opponent, deal_count):
    return summarize_results(
        list(Duel(get_player_factory("textbook"), get_player_factory(opponent)).play_deals(deal_count, 1))
    )


def test_self_play_village_win_rate_is_20_to_45_percent():
    assert 0.20 <= run_duel("textbook", 400)["a_village"] <= 0.45


def test_village_win_rate_against_random_wolves_exceeds_75_percent():
    assert run_duel("random", 300)["a_village"] > 0.75


def test_moves_are_legal_under_every_option():
    for seed, options in enumerate(EVERY_OPTIONS):
        names = Random(seed).choices(["textbook", "textbook", "random"], k=len(SEATS))
        players = {seat: make_player(name, seed + seat) for seat, name in zip(SEATS, names, strict=True)}
        assert play(create_game(options, seed), players) == []


def test_the_seer_and_one_wolf_stand_and_claim_and_the_witch_saves():
    for seed in range(20):
        table = ScriptedGame(sheriff=True)
        play(table, create_textbook_players(seed))
        candidates = table.get_last_event("candidates")["seats"]
        assert [ROLES[seat] for seat in candidates] == ["wolf", "seer"]
        campaign = table.list_events(0, "speech")[:2]
        assert all(speech["claims"][0] == {"kind": "role", "role": "seer"} for speech in campaign)
        check = table.list_events(SEER, "check")[0]
        assert campaign[1]["claims"][1] == {"kind": "check", "target": check["target"], "wolf": check["wolf"]}
        assert table.list_events(WITCH, "potion")[0].items() >= {"day": 1, "action": "witch_save"}.items()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_speech_text_parses_to_its_claims(language):
    for seed in range(5):
        table = ScriptedGame(sheriff=True, last_words=True)
        play(table, create_textbook_players(seed), language)
        for speech in table.list_events(0, "speech"):
            parsed = read_claims(speech["text"], speech["seat"])
            assert [claim for claim in speech["claims"] if claim not in parsed] == [], speech["text"]


@pytest.mark.parametrize("text", ["I am the seer. I checked seat 2: a wolf.", "我是预言家，昨晚验了2号，是查杀。"])
def test_vote_follows_uncontested_seer_whose_speech_has_no_claims_key(text):
    table = ScriptedGame()
    table.play_night()
    while SEER not in table.turns:
        table.play_default()
    table.play_move(SEER, "speech", text=text)
    table.skip_to("day-vote")
    for seed in range(10):
        assert make_player("textbook", seed).act(Viewer(table, 7).view()) == {"action": "vote", "target": 2}
