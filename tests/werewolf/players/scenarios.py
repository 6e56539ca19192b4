"""Hand-written event histories for one seat, and whole games."""

from random import Random

from werewolf.players import make_player
from werewolf.players.runner import play
from werewolf.rules import Game, SeededChance, deal, load_board


def make_dawn(*dead, day=1):
    return {"kind": "dawn", "day": day, "dead": list(dead)}


def make_exile(seat, day=1):
    return {"kind": "exile", "day": day, "seat": seat}


def make_speech(seat, text, day=1):
    return {"kind": "speech", "day": day, "seat": seat, "text": text}


def make_pick(seat, target, text="", day=1):
    return {"kind": "wolf_pick", "day": day, "seat": seat, "target": target, "text": text}


def make_view(seat, role, events, actions, board=None, out_of_turn=None, **role_fields):
    view = {"seat": seat, "role": role, "language": "en", "turn": {"actions": actions}, "out_of_turn": out_of_turn}
    view["events"] = [{"kind": "role", "day": 1, "seat": seat, "role": role, **role_fields}, *events]
    return view | {"board": load_board(board).to_view()} if board else view


def list_moves(view, seed_count=8):
    return [make_player("builtin", seed).act(view) for seed in range(seed_count)]


def collect_targets(seat, role, events, action="vote", alive=None, board=None, **role_fields):
    """Return the targets that the shipped player chooses over several seeds."""
    actions = {action: {"targets": [0, *(alive or load_board(board).seats)]}}
    return {move["target"] for move in list_moves(make_view(seat, role, events, actions, board, **role_fields))}


def create_game(seed, rules=None, board=None, **mode):
    board = load_board(board)
    return Game(board.parse_options(rules), deal(Random(seed), board), SeededChance(seed), board=board, **mode)


def play_builtin_game(seed, rules=None, language="en", board=None):
    game = create_game(seed, rules, board)
    assert play(game, {seat: make_player("builtin", seed * 20 + seat) for seat in game.roles}, language) == []
    return game
