from random import Random

import pytest

from werewolf import rules
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.builtin.player import PublicMemory


def play_game(board, seed, shared):
    game = rules.Game(board.options, rules.deal(Random(seed), board), rules.SeededChance(str(seed)), board=board)
    players = {seat: BuiltinPlayer(seed + seat, ModelParameters.shipped(), shared=shared) for seat in board.seats}
    viewers = {seat: rules.Viewer(game, seat) for seat in board.seats}
    while not game.over:
        seat = next(iter(game.turns))
        game.move(seat, players[seat].act(viewers[seat].view()))
    return game.events


@pytest.mark.parametrize("board_id", ["standard-9", "idiot-12"])
def test_sharing_the_public_belief_changes_no_move(board_id):
    board = rules.load_board(board_id)
    for seed in range(3):
        assert play_game(board, seed, PublicMemory()) == play_game(board, seed, None)
