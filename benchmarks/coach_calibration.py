"""Compares the coach's chances to win with the outcomes.

    python -m benchmarks.coach_calibration [--games 600] [--board standard-9] [--records FILE] [--seed 1]

Each living seat's estimate is taken at each nightfall and before each exile vote. In the simulated games, half of the
seats have the built-in player, and the others a script. `slope` and `intercept` are those of a logistic regression of
the outcome on the estimate's log-odds: 1 and 0 if it is calibrated. Prints JSON.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import ModelParameters
from werewolf.players.coaching.position import Position
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.tactics import Playbook
from werewolf.players.scripted.styles import draw_style
from werewolf.players.training.simulation import PolicySeat, Table, play_table
from werewolf.records import read_records, replay
from werewolf.rules import Board, Game, load_board

BIN_COUNT = 5
MIN_PROBABILITY = 0.01  # Keeps the log-odds finite.
NEWTON_STEP_COUNT = 20


class Forecast(NamedTuple):
    is_wolf: bool
    village_chance: float
    has_village_won: bool


def simulate_games(game_count: int, board: Board, rng: Random) -> Iterator[Game]:
    builtin = PolicySeat(ModelParameters.shipped())
    for _ in range(game_count):
        occupants = {seat: builtin if rng.random() < 0.5 else draw_style(rng) for seat in board.seats}
        yield play_table(Table.draw(rng, board), occupants).game


def iterate_forecasts(game: Game) -> Iterator[Forecast]:
    parameters, evidence, rng = ModelParameters.shipped(), PublicEvidence(game.board, game.options.to_dict()), Random(0)
    public = PublicBelief(evidence, parameters.get_weights(evidence.state.rules))
    players = {seat: PolicyPlayer(public, Playbook(parameters.option_shares, rng), rng) for seat in game.board.seats}
    for audience, event in game.events[:-1]:
        is_vote = event["kind"] == "ballots" and (event["poll"], event["round"]) == ("exile", 1)
        if is_vote or (event["kind"] == "night" and event["day"] > 1):
            for seat in evidence.state.alive:
                position = Position(players[seat].get_policy())
                chance = position.get_outlook("day" if is_vote else "night").current
                yield Forecast(position.is_wolf, chance, game.winner == "village")
        for seat, player in players.items():
            if audience >> seat & 1:
                player.private.observe_event(event)


def summarize_forecasts(forecasts: Iterable[Forecast]) -> dict[str, object]:
    _, chances, outcomes = np.array(list(forecasts), float).T
    clipped = np.clip(chances, MIN_PROBABILITY, 1 - MIN_PROBABILITY)
    inputs, coefficients = np.c_[np.log(clipped / (1 - clipped)), np.ones_like(clipped)], np.zeros(2)
    for _ in range(NEWTON_STEP_COUNT):
        fitted = 1 / (1 + np.exp(-inputs @ coefficients))
        coefficients += np.linalg.solve(inputs.T * fitted * (1 - fitted) @ inputs, inputs.T @ (outcomes - fitted))
    bin_indices = (clipped * BIN_COUNT).astype(int)
    masks = [bin_indices == index for index in np.unique(bin_indices)]
    return {
        "calibration_error": round(sum(abs((chances - outcomes)[mask].sum()) for mask in masks) / len(chances), 3),
        "brier_score": round(np.mean((chances - outcomes) ** 2), 4),
        "slope": round(coefficients[0], 2),
        "intercept": round(coefficients[1], 2),
        "estimated_observed_count": [
            [round(chances[mask].mean(), 2), round(outcomes[mask].mean(), 2), int(mask.sum())] for mask in masks
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--board", default="standard-9")
    parser.add_argument("--records", type=Path, help="Use these games and simulate none.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="The output is always JSON.")
    options = parser.parse_args()
    if options.records:
        games: Iterable[Game] = map(replay, read_records(options.records))
    else:
        games = simulate_games(options.games, load_board(options.board), Random(options.seed))
    forecasts = [forecast for game in games for forecast in iterate_forecasts(game)]
    sides = {"village_seats": False, "wolf_seats": True}
    result = {
        side: summarize_forecasts(each for each in forecasts if each.is_wolf == is_wolf)
        for side, is_wolf in sides.items()
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
