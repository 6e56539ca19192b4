"""The factored belief equals enumeration, and uses no secret of another seat."""

from itertools import permutations

import numpy as np
import pytest

from tests.werewolf.players.scenarios import make_dawn, make_exile, make_speech, play_builtin_game
from tests.werewolf.rules.tables import BOARDS
from werewolf.players.belief.inference import get_constraint, get_deal_space
from werewolf.players.belief.private_belief import SeatBelief
from werewolf.players.builtin import ModelParameters, Observer
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.layout import get_layout
from werewolf.rules import DEFAULT_BOARD, Viewer, load_board

SMALL_EVERY_ROLE_BOARD = load_board(
    {
        "roles": dict.fromkeys(
            ("wolf", "wolf_king", "white_wolf_king", "seer", "witch", "hunter", "guard", "idiot", "villager"), 1
        )
    }
)
ONE_GOD_BOARD = load_board({"roles": {"wolf": 1, "witch": 1, "villager": 4}})
MAX_ENUMERATED_PACKS = 12


def iterate_deals(layout, pack):
    """Yield, for each deal with `pack`, the seat of every slot after the wolf slot."""
    good_seats = [seat for seat in layout.board.seats if seat not in pack]
    for special_seats in permutations(pack, len(layout.special_wolves)):
        yield from ((*god_seats, *special_seats) for god_seats in permutations(good_seats, len(layout.gods)))


def enumerate_pack(layout, potential, pack, alive):
    """Return the total weight of the deals with `pack` in which the game continues, and each role's share of it."""
    unary = potential[:, :, [0, *pack]].sum(2)
    deals, slots = np.array(list(iterate_deals(layout, pack))), np.arange(1, len(layout.slots))
    weights = np.exp(unary[deals, slots].sum(1) + unary[list(pack), 0].sum())
    wolf_count, god_counts = len(set(pack) & set(alive)), np.isin(deals[:, : len(layout.gods)], alive).sum(1)
    weights *= (wolf_count > 0) & (god_counts > 0) & (len(alive) - wolf_count - god_counts > 0)
    totals = np.zeros(layout.shape[:2])
    np.add.at(totals, (deals, slots), weights[:, None])
    totals[list(pack), 0] = weights.sum()
    return weights.sum(), totals


def create_observer(*events, board=None, rules=frozendict()):
    observer = Observer(ModelParameters.shipped(), rules, load_board(board))
    for event in events:
        observer.observe_event(event)
    return observer


@pytest.mark.parametrize("board", [*BOARDS, SMALL_EVERY_ROLE_BOARD, ONE_GOD_BOARD], ids=lambda board: board.id)
@pytest.mark.parametrize("dead_count", [0, 3, 5])
def test_posterior_equals_enumeration(board, dead_count):
    """Packs are enumerated independently, so a sample of them checks both the ratios and the marginals."""
    rng, layout = np.random.default_rng(dead_count), get_layout(board)
    space, potential = get_deal_space(layout), rng.normal(0, 0.7, layout.shape)
    alive = tuple(sorted(rng.permutation(board.seats)[min(dead_count, len(board.seats) - 3) :].tolist()))
    rules = {"win_condition": "side", "wolves_win_on_majority": False}
    posterior = space.infer_posterior(potential.ravel(), get_constraint(layout, (alive,), rules))
    packs = list(space.pack_indices)
    sample_size = MAX_ENUMERATED_PACKS if len(layout.slots) < 7 else 0
    best_index = posterior.pack_probabilities.argmax()
    best_weight, _ = enumerate_pack(layout, potential, packs[best_index], alive)
    for index in [best_index, *rng.permutation(len(packs))[:sample_size]]:
        weight, totals = enumerate_pack(layout, potential, packs[index], alive)
        ratio = posterior.pack_probabilities[index] / posterior.pack_probabilities[best_index]
        assert ratio == pytest.approx(weight / best_weight, rel=1e-3, abs=1e-12)
        if weight:
            np.testing.assert_allclose(posterior.marginals[:, :, index], totals / weight, atol=1e-4)


@pytest.mark.parametrize("role", ["villager", "witch"])
def test_seat_belief_equals_enumeration_given_own_role(role):
    layout = get_layout(DEFAULT_BOARD)
    space, potential = get_deal_space(layout), np.random.default_rng(1).normal(0, 0.7, layout.shape)
    expected = np.zeros(10)
    for pack in space.pack_indices:
        weight, totals = enumerate_pack(layout, potential, pack, DEFAULT_BOARD.seats)
        expected[[0, *pack]] += totals[4, layout.slots.index(role)] if role == "witch" else weight - totals[4].sum()
    belief = SeatBelief(space.infer_posterior(potential.ravel()), 4, role, {})
    np.testing.assert_allclose(belief.wolf, expected / expected[0], atol=1e-4)


@pytest.mark.parametrize(
    ("board", "event", "role", "expected"),
    [
        ("standard-9", {"kind": "shot", "seat": 2, "target": 5}, "hunter", 1),
        ("standard-9", {"kind": "self_destruct", "seat": 2}, "wolf", 1),
        ("idiot-12", {"kind": "idiot_revealed", "seat": 2}, "idiot", 1),
        ("idiot-12", make_exile(2), "idiot", 0),
        ("knight-11", {"kind": "duel", "seat": 2, "target": 5, "wolf": False}, "knight", 1),
        ("knight-11", {"kind": "duel", "seat": 5, "target": 2, "wolf": False}, "wolf", 0),
        ("knight-11", {"kind": "duel", "seat": 5, "target": 2, "wolf": True}, "wolf", 1),
        ("white-wolf-king-12", {"kind": "self_destruct", "seat": 2, "target": 5}, "white_wolf_king", 1),
    ],
)
def test_public_proof_fixes_a_role(board, event, role, expected):
    observer = create_observer({"day": 1, **event}, board=board)
    assert observer.get_role_probabilities(role)[2] == pytest.approx(expected, abs=1e-4)


def test_shot_on_wolf_king_board_proves_one_of_two_roles():
    observer = create_observer({"kind": "shot", "day": 1, "seat": 2, "target": 5}, board="wolf-king-12")
    hunter, king = (observer.get_role_probabilities(role)[2] for role in ("hunter", "wolf_king"))
    assert min(hunter, king) > 0.1
    assert hunter + king == pytest.approx(1, abs=1e-4)


def test_own_role_and_checks_are_certain():
    observer = create_observer(
        {"kind": "role", "day": 1, "seat": 1, "role": "seer"}, {"kind": "check", "day": 1, "target": 7, "wolf": True}
    )
    wolf = observer.get_wolf_probabilities()
    assert (wolf[1], wolf[7], wolf[3]) == pytest.approx((0, 1, 2 / 7), abs=1e-4)
    assert observer.get_role_probabilities("wolf") == pytest.approx(wolf, abs=1e-4)


def test_majority_rule_excludes_packs_that_would_have_won():
    events = make_dawn(1, 2), make_exile(3), make_dawn(4, day=2)
    dead_wolf_counts = [
        sum(
            create_observer(*events, rules={"wolves_win_on_majority": rule}).get_wolf_probabilities()[seat]
            for seat in range(1, 5)
        )
        for rule in (False, True)
    ]
    assert dead_wolf_counts[0] < dead_wolf_counts[1]
    assert dead_wolf_counts[1] >= 1 - 1e-4


def test_contradictory_events_give_a_valid_distribution():
    events = [{"kind": "self_destruct", "day": 1, "seat": seat} for seat in (1, 2, 3, 4)]
    shots = [{"kind": "shot", "day": 1, "seat": seat, "target": 9} for seat in (5, 6)]
    assert sum(create_observer(*events, *shots).get_wolf_probabilities().values()) == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize("text", ["I am a villager.", "Nothing much to add today, to be honest. " * 30])
def test_style_does_not_change_the_belief(text):
    history = make_dawn(), make_speech(4, "I am the seer. I checked 7: a wolf.")
    silent, styled = (create_observer(*history, make_speech(2, each)).get_wolf_probabilities() for each in ("", text))
    assert styled == silent


def list_observations(key, *events):
    evidence = PublicEvidence(DEFAULT_BOARD, {"sheriff": False})
    for event in events:
        evidence.add_event(event)
    return [(actor, target) for each, actor, target, _ in evidence.observations if each == key]


@pytest.mark.parametrize(
    ("key", "texts", "expected"),
    [
        ("checks_saved_as_wolf", ("I am the witch. I saved 7.", "I checked 7: a wolf."), [(2, 7)]),
        ("checks_saved_as_wolf", ("I checked 7: a wolf.", "I am the witch. I saved 7."), [(1, 7)]),
        ("reports_saving_seer", ("I am the witch. I saved 2.", "I checked 7: a wolf."), [(1, 2)]),
        ("reports_saving_seer", ("I checked 7: a wolf.", "I am the witch. I saved 1."), [(2, 1)]),
        ("repeats_check", ("I checked 7: a wolf.", "I checked 7: good.", "I checked 8: good."), [(2, 7)]),
        ("checks_next_seat", ("I checked 2: good.", "I checked 1: a wolf."), [(1, 2)]),
        ("claims_seer_without_check", ("I checked 7: a wolf.", "I am the seer."), [(2, 0)]),
        ("is_one_of_three_seers", ("I am the seer.",) * 4, [(1, 0), (2, 0), (3, 0), (4, 0)]),
        ("seer_accuses", ("I checked 7: a wolf. I suspect 8.",), [(1, 8)]),
    ],
)
def test_night_reports_yield_their_feature(key, texts, expected):
    speeches = [make_speech(seat, text) for seat, text in enumerate(texts, 1)]
    assert list_observations(key, make_dawn(), *speeches) == expected


@pytest.mark.parametrize("text", ["I trust 1.", "I suspect 2.", "Vote 7.", "I trust 1. I suspect 2. Vote 7."])
def test_side_between_rival_seers_counts_once_in_any_wording(text):
    history = make_dawn(), make_speech(1, "I checked 7: a wolf."), make_speech(2, "I checked 8: good.")
    events = *history, make_speech(3, text), make_speech(3, text, day=2), make_speech(4, "I suspect 9.")
    assert list_observations("sides_with_seer", *events) == [(3, 1)]
    assert list_observations("sides_against_seer", *events) == [(3, 2)]


def test_shared_public_belief_passes_no_secret():
    game = play_builtin_game(3, board="guard-9")
    spectator = create_observer(board="guard-9")
    observers = {0: spectator, **{seat: spectator.create_sibling() for seat in game.roles}}
    for audience, event in game.events:
        for seat, observer in observers.items():
            if audience >> seat & 1:
                observer.observe_event(event)
    for seat, observer in observers.items():
        isolated = create_observer(*Viewer(game, seat).view()["events"], board="guard-9")
        assert observer.get_wolf_probabilities() == pytest.approx(isolated.get_wolf_probabilities(), abs=1e-4)


def test_advice_cites_the_check_and_its_feature():
    observer = create_observer(
        {"kind": "role", "day": 1, "seat": 1, "role": "villager"},
        make_dawn(),
        make_speech(4, "I am the seer. I checked 7: a wolf."),
        *(make_speech(seat, "Nothing from me.") for seat in DEFAULT_BOARD.seats if seat != 4),
    )
    advice = observer.get_advice({"vote": {"targets": [0, *DEFAULT_BOARD.seats]}})
    assert advice.move == {"action": "vote", "target": 7}
    assert (advice.reasons[0].why, advice.reasons[0].other) == ("checked_wolf", 4)
    assert "checks_wolf" in advice.lessons
