"""Test drivers for the engine: a scripted game with a fixed deal, and seeded random inputs."""

from dataclasses import replace
from itertools import product
from random import Random

from werewolf.players import make_player
from werewolf.rules import DEFAULT_BOARD, Game, Options, SeededChance, Viewer, deal, list_boards, load_board
from werewolf.rules.options import OPTION_VALUES

# The seats of `ScriptedGame` on standard-9.
WOLVES, SEER, WITCH, HUNTER, VILLAGERS = [1, 2, 3], 4, 5, 6, [7, 8, 9]
ROLES = dict(enumerate(DEFAULT_BOARD.deck, 1))
EVERY_OPTIONS = [Options(*values) for values in product((False, True), repeat=6)]
EVERY_ROLE_BOARD = load_board(
    {
        "roles": dict.fromkeys(
            ("wolf", "wolf_king", "white_wolf_king", "seer", "witch", "hunter", "guard", "idiot", "knight"), 1
        )
        | {"villager": 3}
    }
)
BOARDS = [*list_boards(), EVERY_ROLE_BOARD]
MODES = ({}, {"paced": True}, {"windowed": True})


class SeatOrderChance:
    def draw_wolf_order(self, wolves):
        return wolves

    def draw_speaking_order(self, seats):
        return seats

    def draw_direction(self):
        return "right"


class ScriptedGame(Game):
    """The deck is unshuffled, and `sheriff` is off by default. Turns that a method does not mention time out."""

    def __init__(self, board=None, *, paced=False, windowed=False, **options):
        board = load_board(board)
        options = board.parse_options({"sheriff": False, **options})
        super().__init__(
            options, dict(enumerate(board.deck, 1)), SeatOrderChance(), paced, board=board, windowed=windowed
        )

    def get_seat(self, role):
        return self.board.deck.index(role) + 1

    def play_move(self, seat, action, target=None, **fields):
        self.move(seat, {"action": action, "target": target, **fields})

    def play_default(self):
        self.timeout(next(iter(self.turns))) if self.turns else self.resume()

    def skip_to(self, phase):
        while self.phase != phase:
            assert not self.over, f"The game ended before {phase}."
            self.play_default()

    def pick_victim(self, victim):
        while wolves := [seat for seat, turn in self.turns.items() if "kill" in turn.actions]:
            self.play_move(wolves[0], "kill", victim)

    def play_night(self, kill=0, save=False, poison=None, check=None, protect=None):
        self.skip_to("night")
        day = self.day
        if check:
            self.play_move(self.get_seat("seer"), "seer", check)
        if protect is not None:
            self.play_move(self.get_seat("guard"), "protect", protect)
        self.pick_victim(kill)
        while not self.victim and self.pack_order:
            self.play_default()
        if save:
            self.play_move(self.get_seat("witch"), "witch_save")
        if poison:
            self.play_move(self.get_seat("witch"), "witch_poison", poison)
        while self.phase == "night" and self.day == day and self.turns:
            self.play_default()

    def cast_ballots(self, votes):
        for seat, turn in list(self.turns.items()):
            (action,) = turn.actions
            self.play_move(seat, action, votes.get(seat, 0))

    def vote_out(self, seat):
        self.skip_to("day-vote")
        self.cast_ballots(dict.fromkeys(self.alive, seat))

    def declare_candidates(self, *candidates):
        for seat in list(self.turns):
            self.play_move(seat, "sheriff_run" if seat in candidates else "sheriff_not")

    def elect_sheriff(self, seat):
        self.declare_candidates(seat)
        self.play_default()
        self.play_move(seat, "sheriff_stay")

    def list_events(self, seat, kind=None):
        return [event for event in Viewer(self, seat).news() if kind in (None, event["kind"])]

    def get_last_event(self, kind):
        return self.list_events(0, kind)[-1]

    def get_actions(self, seat):
        return self.turns[seat].actions


def create_game(options, seed, paced=False, *, board=DEFAULT_BOARD, windowed=False):
    return Game(options, deal(Random(seed), board), SeededChance(seed), paced, board=board, windowed=windowed)


def draw_options(seed):
    rng = Random(f"options {seed}")
    return replace(Options(), **{name: rng.choice(values) for name, values in OPTION_VALUES.items()})


def create_random_game(board, seed):
    """The options and the mode depend on `seed`."""
    return create_game(draw_options(seed), seed, board=board, **MODES[seed % len(MODES)])


def apply_input(game, seat, move):
    """Seat 0 is `resume`, and a move of None is a timeout."""
    if not seat:
        game.resume()
    elif move is None:
        game.timeout(seat)
    else:
        game.move(seat, move)


def generate_random_inputs(game, seed):
    """Yield inputs for `apply_input`, in any order that a live table could produce."""
    rng, player = Random(seed), make_player("random", seed)
    timeout_rate = rng.choice((0, 0.1, 0.5, 0.9))
    while not game.over:
        seat = rng.choice([*game.turns, 0] if game.pause else list(game.turns))
        actions = game.turns[seat].actions if seat and rng.random() >= timeout_rate else None
        is_interruption = rng.random() < (0.06 if game.speakers else 0.3 if game.pause else 0)
        if is_interruption and (seats := [other for other in game.alive if game.get_out_of_turn_actions(other)]):
            seat = rng.choice(seats)
            actions = game.get_out_of_turn_actions(seat)
        if not actions:
            yield seat, None
            continue
        move = player.act({"turn": {"actions": actions}})
        if move["action"] in ("speech", "kill"):
            move["text"] = f"{seat} says {rng.randrange(100)}"
        if move["action"] == "speech" and rng.random() < 0.5:
            move["claims"] = [{"kind": "suspect", "target": rng.choice(game.board.seats)}]
        if move["action"] == "speech" and rng.random() < 0.1:
            move["questions"] = [{"target": rng.choice(game.board.seats), "topic": "role"}]
            move["answers"] = [{"seat": rng.choice(game.board.seats), "topic": "vote"}]
        yield seat, move


def play_randomly(game, seed):
    for seat, move in generate_random_inputs(game, seed):
        apply_input(game, seat, move)
    return game
