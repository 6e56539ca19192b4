"""Plants one blunder in each game, and measures how often the coach lists it first.

    python -m benchmarks.coach [--games 200] [--host builtin] [--board standard-9] [--seed 1]

`--host` plays the blundering seat's other moves, and the built-in player has the other seats. A deal in which the
blunder has no occasion is replaced. Prints JSON.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable
from itertools import cycle
from random import Random

from werewolf.knowledge.decision_scoring import get_finding, list_key_decisions
from werewolf.knowledge.decision_trace import Choice, create_choice, trace_decisions
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.private_state import PrivateState
from werewolf.rules import Actions, Board, Game, Move, SeededChance, Viewer, deal, load_board

type Blunder = Callable[[Game, PrivateState, Actions], Move | None]


def report_false_check(game: Game, private: PrivateState, actions: Actions) -> Move | None:
    """The seer reports its latest good check as a wolf."""
    reported = private.public.checks[private.seat]
    targets = [seat for seat, is_wolf in private.checks.items() if not is_wolf and seat not in reported]
    if "speech" not in actions or not targets or not {private.seat, targets[-1]} <= set(game.alive):
        return None
    return {
        "action": "speech",
        "text": f"I am the seer. Seat {targets[-1]} is a wolf.",
        "claims": [{"kind": "role", "role": "seer"}, {"kind": "check", "target": targets[-1], "wolf": True}],
    }


def poison_cleared_seat(game: Game, private: PrivateState, actions: Actions) -> Move | None:
    """The witch poisons a seat that the real seer has cleared in public."""
    checks = private.public.checks[game.seats_by_role["seer"][0]]
    targets = [seat for seat in actions.get("witch_poison", {}).get("targets", ()) if checks.get(seat) is False]
    return {"action": "witch_poison", "target": targets[0]} if targets else None


def vote_for_only_seer(game: Game, private: PrivateState, actions: Actions) -> Move | None:
    """A villager votes to exile the real seer, whose claim nobody contests."""
    seer = game.seats_by_role["seer"][0]
    is_possible = private.public.list_claimants("seer") == [seer] and seer in actions.get("vote", {}).get("targets", ())
    return {"action": "vote", "target": seer} if is_possible else None


BLUNDERS: dict[str, Blunder] = {
    "seer": report_false_check,
    "witch": poison_cleared_seat,
    "villager": vote_for_only_seer,
}


def play_with_blunder(rng: Random, board: Board, role: str, host: str) -> tuple[Game, list[Choice], Choice] | None:
    """Return the game, its choices and the planted one, or None if the blunder had no occasion."""
    game = Game(board.options, deal(rng, board), SeededChance(rng.getrandbits(64)), board=board)
    subject = game.seats_by_role[role][0]
    names = dict.fromkeys(board.seats, "builtin") | {subject: host}
    players = {seat: make_player(name, rng.getrandbits(32)) for seat, name in names.items()}
    viewers = {seat: Viewer(game, seat, "en", "local", None) for seat in board.seats}
    private = PrivateState(PublicEvidence(board, board.options.to_dict()))
    choices, planted = [], None
    while not game.over:
        seat = next(iter(game.turns))
        view = viewers[seat].view()
        move, blunder = players[seat].act(view), None
        if seat == subject and not planted:
            private.observe_view(view)
            blunder = BLUNDERS[role](game, private, game.turns[seat].actions)
        if not planted and (subject in game.fates or (role == "villager" and _has_wolf_claimed_seer(game, private))):
            return None
        choice = create_choice(game, seat, blunder or move)
        assert choice is not None
        choices.append(choice)
        planted = choice if blunder else planted
        game.move(seat, blunder or move)
    return (game, choices, planted) if planted else None


def _has_wolf_claimed_seer(game: Game, private: PrivateState) -> bool:
    return any(seat in game.pack for seat in private.public.list_claimants("seer"))


def measure_coach(game_count: int, board: Board, host: str, seed: int) -> dict[str, object]:
    rng, parameters = Random(seed), ModelParameters.shipped()
    roles = [role for role in BLUNDERS if role in board.counts]
    totals, firsts, displacing, seconds = Counter[str](), Counter[str](), Counter[str](), []
    for _, role in zip(range(game_count), cycle(roles), strict=False):
        while not (result := play_with_blunder(rng, board, role, host)):
            pass
        game, choices, planted = result
        started_at = time.process_time()
        decisions = trace_decisions(game.events, choices, parameters, game.options.to_dict(), board)["decisions"]
        seconds.append(time.process_time() - started_at)
        key_decisions = list_key_decisions([decision for decision in decisions if decision["seat"] == planted.seat])
        name, first = BLUNDERS[role].__name__, key_decisions[0] if key_decisions else None
        totals[name] += 1
        if first and get_finding(first) and first["turn"] == planted.turn:
            firsts[name] += 1
        else:
            displacing[f"{name}: {first and get_finding(first)}"] += 1
    return {
        "games": game_count,
        "blunder_first": firsts.total() / game_count,
        "by_blunder": {name: [firsts[name], count] for name, count in totals.items()},
        "listed_first_instead": displacing,
        "mean_cpu_seconds": round(sum(seconds) / game_count, 3),
        "max_cpu_seconds": round(max(seconds), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--host", default="builtin")
    parser.add_argument("--board", default="standard-9")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="The output is always JSON.")
    options = parser.parse_args()
    print(json.dumps(measure_coach(options.games, load_board(options.board), options.host, options.seed)))


if __name__ == "__main__":
    main()
