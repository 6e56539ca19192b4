"""The effect of single tactic options on a seat's moves."""

from random import Random

import pytest

from tests.werewolf.players.scenarios import make_dawn, make_exile, make_pick, make_speech, make_view
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import ModelParameters
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.tactics import OPTIONS, Playbook
from werewolf.rules import DEFAULT_BOARD

PACK = [1, 2, 3]
NIGHT_PLAN = make_pick(2, 7, "Kill 7. I'll claim seer tomorrow.")
FALSE_SEER_SPEECH = make_speech(2, "I am the seer. I checked 8: good.")
SEER_CONTEST = [NIGHT_PLAN, make_dawn(), FALSE_SEER_SPEECH, make_speech(4, "I am the seer. I checked 9: good.")]
VOTE = {"vote": {"targets": [0, *DEFAULT_BOARD.seats]}}
SPEECH = {"speech": {}}


def choose_move(role, events, actions, **option_names):
    """Return the move of seat 1 with the blank weights and the options in `option_names`, keyed by tactic."""
    parameters, rng, evidence = ModelParameters.blank(), Random(0), PublicEvidence(DEFAULT_BOARD, {})
    playbook = Playbook(parameters.option_shares, rng)
    playbook.choices = {each.tactic: i for i, each in enumerate(OPTIONS) if option_names.get(each.tactic) == each.name}
    player = PolicyPlayer(PublicBelief(evidence, parameters.get_weights(evidence.state.rules)), playbook, rng)
    return player.act(make_view(1, role, events, actions, pack=PACK if role == "wolf" else []))


@pytest.mark.parametrize(("loyalty", "backed_seat", "opposed_seat"), [("deep_cover", 4, 2), ("never", 2, 4)])
def test_loyalty_decides_which_seer_a_wolf_elects_and_votes_out(loyalty, backed_seat, opposed_seat):
    options = {"loyalty": loyalty, "sheriff_ballot": "bloc", "push": "gently"}
    election = {"sheriff_vote": {"targets": [0, 2, 4]}}
    assert choose_move("wolf", SEER_CONTEST, election, **options)["target"] == backed_seat
    assert choose_move("wolf", SEER_CONTEST, VOTE, **options)["target"] == opposed_seat


def test_deep_cover_wolf_opposes_the_seer_who_reports_it():
    events = [NIGHT_PLAN, make_dawn(), FALSE_SEER_SPEECH, make_speech(4, "I am the seer. I checked 1: a wolf.")]
    assert choose_move("wolf", events, VOTE, loyalty="deep_cover")["target"] == 4


@pytest.mark.parametrize(("option", "expected"), [("waits", False), ("top_suspects", True)])
def test_suspected_witch_claims_before_a_vote_is_called_on_her(option, expected):
    events = [make_dawn(), make_speech(4, "I am the seer. I checked 9: good."), make_speech(5, "I am the hunter.")]
    events += [*(make_speech(seat, "") for seat in (6, 7, 8, 9, 1)), make_exile(6), make_dawn(7, day=2)]
    events += [make_speech(4, "I am the seer. I checked 8: good.", day=2)]
    claims = choose_move("witch", events, SPEECH, suspected_god=option, witch_reveal="pressed")["claims"]
    assert ({"kind": "role", "role": "witch"} in claims) == expected
