"""Learning from simulated games. The result depends only on the seed, not on workers or interruptions."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import batched
from random import Random
from typing import NamedTuple

from werewolf.players.builtin import ModelParameters
from werewolf.players.training.examples import Example
from werewolf.players.training.exploiters import search_exploiters
from werewolf.players.training.findings import Tally, count_simulated_findings
from werewolf.players.training.learning import Experience, apply_experience
from werewolf.players.training.population import Opponent, Population
from werewolf.players.training.simulation import Outcome, play_table
from werewolf.players.workers import create_worker_pool
from werewolf.rules import DEFAULT_BOARD, Board

MIN_BATCH_SIZE, MAX_BATCH_SIZE = 2, 128
BATCH_GROWTH_DIVISOR = 12  # A batch has this fraction of the games played so far.
CHUNK_SIZE = 16  # The games of one worker task.
SEARCH_INTERVAL_GAMES = 7_000
MIN_GAMES_FOR_WORKERS = 1_000  # A shorter run ends sooner without the start-up time of the workers.


class Progress(NamedTuple):
    done_count: int
    parameters: ModelParameters
    cpu_seconds: float  # Since the call began, in all processes.
    tally: Tally  # Of this batch only.


class _Chunk(NamedTuple):
    parameters: ModelParameters
    population: Population
    seed: int
    game_indices: Sequence[int]


def train(
    parameters: ModelParameters,
    game_count: int,
    seed: int,
    *,
    opponent: Opponent | None = None,
    start: int = 0,
    worker_count: int = 1,
    frozen_keys: Collection[str] = (),
    past_generations: Sequence[ModelParameters] = (),
    boards: Sequence[Board] = (DEFAULT_BOARD,),
    worker_initializer: Callable[[], object] | None = None,
) -> Iterator[Progress]:
    """Play the games from index `start` up to `game_count`, and yield after each batch."""
    start_time, worker_seconds = time.process_time(), 0.0
    population = Population(boards, past_generations, opponent)
    with ExitStack() as stack:
        pool = None
        if worker_count > 1 and game_count - start >= MIN_GAMES_FOR_WORKERS:
            pool = stack.enter_context(create_worker_pool(worker_count, worker_initializer))
        for batch in _iterate_batches(start, game_count):
            if opponent is None and any(index and index % SEARCH_INTERVAL_GAMES == 0 for index in batch):
                styles = search_exploiters(parameters, boards[0], f"search {seed} {batch.start}")
                parameters = replace(parameters, exploiters=tuple(style.to_habits() for style in styles))
            chunks = [_Chunk(parameters, population, seed, each) for each in batched(batch, CHUNK_SIZE, strict=False)]
            total, batch_pool = Experience(), pool if len(chunks) > 1 else None
            tally: Tally = Counter()
            for experience, chunk_tally, cpu_seconds in (batch_pool.map if batch_pool else map)(_play_chunk, chunks):
                total.merge(experience)
                tally.update(chunk_tally)
                worker_seconds += cpu_seconds if batch_pool else 0
            learned = apply_experience(parameters, total)
            parameters = learned.copy_lessons(frozen_keys, parameters) if frozen_keys else learned
            yield Progress(batch.stop, parameters, time.process_time() - start_time + worker_seconds, tally)


def play_training_game(parameters: ModelParameters, population: Population, seed: str) -> Outcome:
    return play_table(*population.draw_table(Random(seed), parameters))


def _iterate_batches(start: int, stop: int) -> Iterator[range]:
    """Batches start small, while each game still changes the parameters much."""
    index = 0
    while index < stop:
        size = min(max(index // BATCH_GROWTH_DIVISOR, MIN_BATCH_SIZE), MAX_BATCH_SIZE)
        if batch := range(max(index, start), min(index + size, stop)):
            yield batch
        index += size


def _play_chunk(chunk: _Chunk) -> tuple[Experience, Tally, float]:
    start_time, experience = time.process_time(), Experience()
    tally: Tally = Counter()
    for index in chunk.game_indices:
        outcome = play_training_game(chunk.parameters, chunk.population, f"train {chunk.seed} {index}")
        experience.add_example(Example(outcome.evidence, outcome.game.roles), chunk.parameters)
        tally.update(count_simulated_findings(outcome))
        for seat, playbook in outcome.playbooks.items():
            experience.add_trial(playbook, outcome.has_won(seat))
    return experience, tally, time.process_time() - start_time
