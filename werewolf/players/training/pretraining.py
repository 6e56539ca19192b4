"""Trains the generation that ships with the package.

    python -m werewolf.players.training.pretraining GAMES.jsonl [MORE.jsonl]

The files hold people's games. docs/how-the-ai-learns.md credits those that the shipped generation learned from.
"""

import argparse
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from rich.progress import Progress as ProgressBar

from league.json_codec import encode_json
from werewolf.players import builtin, scripted
from werewolf.players.builtin.parameters import NO_SHERIFF_ROW, SHARED_ROW, SHIPPED_FILE_NAME, ModelParameters
from werewolf.players.features.catalogue import WEIGHT_INDEX
from werewolf.players.scripted.people import RATES_FILE_NAME
from werewolf.players.training.examples import Example, FinishedGame
from werewolf.players.training.fitting import (
    WeightDistribution,
    fit_weights,
    get_prior_distribution,
    widen_human_habits,
)
from werewolf.players.training.habit_rates import measure_habit_rates
from werewolf.players.training.loop import play_training_game, train
from werewolf.players.training.population import OMITTED_CLAIMS, Population
from werewolf.players.training.simulation import Outcome, PolicySeat, Table, play_table
from werewolf.records import read_records, replay
from werewolf.rules import DEFAULT_BOARD, Game, list_boards, load_board

SEED = 2027
# Cumulative game counts. Each stage's result is an opponent in later stages.
STAGES = (1_000, 5_000, 12_000, 24_000, 48_000)
BOARDS = (*[DEFAULT_BOARD] * 12, *[load_board("idiot-12")] * 6, *list_boards())
FITTED_GAME_COUNT = 4_000
SELF_PLAY_GAME_COUNT = 1_000
# The village is weakest on `standard-8`.
SELF_PLAY_BOARDS = (*[load_board("standard-8")] * 12, *list_boards())
# The weight of one game in the final fit.
SIMULATED_GAME_WEIGHT = 0.25
SELF_PLAY_GAME_WEIGHT = 0.02  # It sets the balance: a higher one favours the village against the built-in wolves.
HUMAN_GAME_WEIGHT = 2
# A wolf can knife itself or take a side at will, so it can earn the trust that the fit gives to these acts.
EXPLOITABLE_TERMS = (("reports_save", "witch_on_wolf"), ("sides_with_seer", "wolf"), ("sides_against_seer", "wolf"))


def train_from_blank(stages: Sequence[int] = STAGES, worker_count: int = 1) -> Iterator[ModelParameters]:
    """Yield the parameters after each batch of games."""
    parameters = ModelParameters.blank()
    past_generations: list[ModelParameters] = []
    for game_count in stages:
        for progress in train(
            parameters,
            game_count,
            SEED,
            start=parameters.game_count,
            worker_count=worker_count,
            past_generations=past_generations,
            boards=BOARDS,
        ):
            parameters = progress.parameters
            yield parameters
        past_generations.append(parameters)


def _play_self_play_game(parameters: ModelParameters, seed: str) -> Outcome:
    rng = Random(seed)
    table = Table.draw(rng, rng.choice(SELF_PLAY_BOARDS))
    seats = {seat: PolicySeat(parameters, omitted_claims=rng.choice(OMITTED_CLAIMS)) for seat in table.board.seats}
    return play_table(table, seats)


def fit_simulated_games(parameters: ModelParameters) -> WeightDistribution:
    """Return what new training games of `parameters` say about the weights: the prior for people's games."""
    population = Population(BOARDS)
    mixed = (play_training_game(parameters, population, f"fit {SEED} {index}") for index in range(FITTED_GAME_COUNT))
    prior = _fit_outcomes(get_prior_distribution(), mixed, SIMULATED_GAME_WEIGHT)
    self_play = (_play_self_play_game(parameters, f"self-play {SEED} {index}") for index in range(SELF_PLAY_GAME_COUNT))
    return _fit_outcomes(prior, self_play, SELF_PLAY_GAME_WEIGHT)


def _fit_outcomes(prior: WeightDistribution, outcomes: Iterable[Outcome], game_weight: float) -> WeightDistribution:
    return fit_weights(prior, [Example(outcome.evidence, outcome.game.roles) for outcome in outcomes], game_weight)


def build_example(game: Game) -> Example:
    return Example.from_game(FinishedGame.from_game(game))


def fit_human_games(
    parameters: ModelParameters, prior: WeightDistribution, examples: Sequence[Example]
) -> ModelParameters:
    return replace(
        fit_weights(widen_human_habits(prior), examples, HUMAN_GAME_WEIGHT).apply_to(parameters),
        game_count=parameters.game_count + len(examples),
        observation_counts=parameters.observation_counts + sum(example.observation_counts for example in examples),
    )


def remove_exploitable_trust(parameters: ModelParameters) -> ModelParameters:
    """Set the weights of `EXPLOITABLE_TERMS` to 0 in games with a sheriff. Other games keep their weights."""
    weights, indices = parameters.weights.copy(), [WEIGHT_INDEX[term] for term in EXPLOITABLE_TERMS]
    weights[NO_SHERIFF_ROW, indices] = weights[:, indices].sum(0)
    weights[SHARED_ROW, indices] = 0
    return replace(parameters, weights=weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Write {RATES_FILE_NAME} and {SHIPPED_FILE_NAME} in the package.")
    parser.add_argument("records", type=Path, nargs="+", help="People's games, one record to a line.")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1)
    arguments = parser.parse_args()
    games = [replay(record) for path in arguments.records for record in read_records(path)]
    Path(scripted.__file__).with_name(RATES_FILE_NAME).write_bytes(encode_json(measure_habit_rates(games)) + b"\n")
    with ProgressBar() as progress_bar:
        task = progress_bar.add_task("Training", total=STAGES[-1])
        for parameters in train_from_blank(worker_count=arguments.workers):
            progress_bar.update(task, completed=parameters.game_count)
        progress_bar.add_task("Fitting", total=None)
        parameters = fit_human_games(parameters, fit_simulated_games(parameters), list(map(build_example, games)))
        parameters = remove_exploitable_trust(parameters)
    Path(builtin.__file__).with_name(SHIPPED_FILE_NAME).write_bytes(encode_json(parameters.to_json()) + b"\n")


if __name__ == "__main__":
    main()
