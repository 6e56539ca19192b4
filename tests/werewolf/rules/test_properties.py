"""Seeded games of random moves, timeouts and resumes, on every board, with random options and in every mode."""

import pickle
from collections import Counter
from itertools import islice
from random import Random

import pytest

from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from tests.werewolf.rules.tables import BOARDS, apply_input, create_random_game, generate_random_inputs, play_randomly
from werewolf.rules import EVERYONE, Viewer, deal, reduce_move
from werewolf.rules.text import get_phase_names

pytestmark = pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)

MAX_INPUTS = 2500
WOLF_ROLES = {"wolf", "wolf_king", "white_wolf_king"}
PRIVATE_EVENT_ROLES = {
    "wolf_pick": WOLF_ROLES,
    "wolf_target": {*WOLF_ROLES, "witch"},
    "check": {"seer"},
    "potion": {"witch"},
    "protect": {"guard"},
}
PHASES_OF_THE_DEAD = ("last-words", "night-hunter", "day-hunter", "sheriff-pass")
PHASE_NAMES = get_phase_names("zh")


def take_snapshot(game):
    turns = {seat: (turn.id, turn.actions) for seat, turn in game.turns.items()}
    return repr([game.events, turns, game.get_summary(0), game.fates, game.memory, game.pause, game.over])


def compute_expected_winner(game):
    living = [game.roles[seat] for seat in game.alive]
    wolves, villagers = sum(role in WOLF_ROLES for role in living), living.count("villager")
    gods = len(living) - wolves - villagers
    is_village_beaten = not (gods and villagers) if game.options.win_condition == "side" else not (gods or villagers)
    if is_village_beaten or (game.options.wolves_win_on_majority and wolves > gods + villagers):
        return "wolves"
    return None if wolves else "village"


def assert_invariants(game):
    assert compute_expected_winner(game) is None
    assert game.turns or game.pause
    for seat, turn in game.turns.items():
        assert seat in game.alive or turn.phase in PHASES_OF_THE_DEAD
        assert turn.phase in PHASE_NAMES
        for action, offer in turn.actions.items():
            assert {0, *game.alive}.issuperset(offer.get("targets", ()))
            if action in ("vote", "pass_sheriff"):
                assert game.disenfranchised.isdisjoint(offer["targets"])
            if action == "vote":
                assert seat not in game.disenfranchised


def play_with_invariants(game, seed):
    for seat, move in islice(generate_random_inputs(game, seed), MAX_INPUTS):
        assert_invariants(game)
        apply_input(game, seat, move)
    assert game.over and not game.turns and game.pause is None, seed
    assert game.winner == compute_expected_winner(game)


def test_invariants_hold_at_every_step_and_every_result_occurs(board):
    winners = Counter()
    for seed in range(120):
        game = create_random_game(board, seed)
        play_with_invariants(game, seed)
        winners[game.winner] += 1
    assert winners["village"] and winners["wolves"]


def test_reduced_inputs_replay_to_the_same_state_after_a_json_round_trip(board):
    for seed in range(30):
        game, inputs = create_random_game(board, seed), []
        viewer = Viewer(game, seed % 7)
        for seat, move in generate_random_inputs(game, seed):
            apply_input(game, seat, move)
            inputs.append((seat, move and reduce_move(move, board)))
            view = viewer.view()
            assert game.get_summary(seed % 7).items() <= view.items()
            assert view["out_of_turn"] == game.get_out_of_turn_actions(seed % 7)
        replayed = create_random_game(type(board).from_dict(decode_json(encode_json(board.to_dict()))), seed)
        for seat, move in decode_json(encode_json(inputs)):
            apply_input(replayed, seat, move)
        assert take_snapshot(replayed) == take_snapshot(game), seed


def test_private_events_reach_only_living_seats_of_the_right_role(board):
    for seed in range(40):
        game, dead = play_randomly(create_random_game(board, seed), seed), set()
        for audience, event in game.events:
            kind = event["kind"]
            seats = {seat for seat in (0, *board.seats) if audience >> seat & 1}
            if kind == "role":
                assert seats == {event["seat"]}
            elif kind in PRIVATE_EVENT_ROLES:
                assert seats.isdisjoint({0, *dead})
                assert {game.roles[seat] for seat in seats} <= PRIVATE_EVENT_ROLES[kind]
            else:
                assert audience == EVERYONE
            dead.update(event.get("dead", ()))
            if kind in ("exile", "self_destruct") or (kind == "duel" and not event["wolf"]):
                dead.add(event["seat"])
            if kind in ("shot", "self_destruct") or (kind == "duel" and event["wolf"]):
                dead.add(event.get("target"))
        assert dead - {None} == set(game.fates) == set(board.seats) - set(game.alive)


def test_clone_is_independent_and_continues_identically(board):
    for seed in range(30):
        game, clones = create_random_game(board, seed), []
        for index, (seat, move) in enumerate(generate_random_inputs(game, seed)):
            if index % 23 == seed % 5:
                clones += [game.clone(), pickle.loads(pickle.dumps(game))] if index < 23 else [game.clone()]
                snapshot = take_snapshot(game)
                play_randomly(game.clone(), seed + index + 1)
                assert take_snapshot(game) == snapshot
            for copy in (game, *clones):
                apply_input(copy, seat, move)
        assert {take_snapshot(clone) for clone in clones} == {take_snapshot(game)}, seed


def test_redeal_keeps_public_state_and_plays_to_a_legal_end(board):
    redeal_count = 0
    for seed in range(30):
        game, rng = create_random_game(board, seed), Random(f"redeal {seed}")
        for seat, move in generate_random_inputs(game, seed):
            if rng.random() < (0.12 if game.pause or game.phase == "night" else 0.03):
                snapshot, roles = take_snapshot(game), deal(rng, board)
                assert take_snapshot(game.redeal(game.roles)) == snapshot or game.phase == "night"
                try:
                    redealt = game.redeal(roles)
                except ServiceError as error:
                    assert error.code == "bad_roles"
                else:
                    redeal_count += 1
                    public_events = Viewer(game, 0).news()
                    assert Viewer(redealt, 0).news()[: len(public_events)] == public_events
                    assert {seat: Viewer(redealt, seat).news()[0]["role"] for seat in roles} == roles
                    if not redealt.over:
                        play_with_invariants(redealt, seed)
                assert take_snapshot(game) == snapshot
            apply_input(game, seat, move)
    assert redeal_count > 20
