"""Online learning: one update of the parameters for each batch of games."""

import math
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from werewolf.players.belief.inference import FloatArray
from werewolf.players.builtin.parameters import DECIMALS, PRIOR_WEIGHTS, ModelParameters
from werewolf.players.features.catalogue import FEATURE_INDEX, FEATURES, PRIOR_DEVIATIONS, TERMS
from werewolf.players.policy.tactics import OPTIONS, TACTICS, Playbook
from werewolf.players.training.examples import Example, FinishedGame

DEVIATIONS = np.array([PRIOR_DEVIATIONS, PRIOR_DEVIATIONS])
FEATURE_OF_TERM = np.array([FEATURE_INDEX[key] for key, _ in TERMS])

LEARNING_RATE = 0.5  # In units of a weight's prior deviation.
INITIAL_INFORMATION = 1.0  # Limits how far the first game can move a weight.
BATCH_DAMPING = 0.5  # Features are correlated, so a batch with much information takes a shorter step.
PRIOR_SHARE_PER_GAME = 1 / 1000  # The share of the prior that each game applies, so that no weight diverges.
INFORMATION_MEMORY_GAMES = 20_000  # Old information decays by 1/e over this many games, so new habits can be learned.
TRIAL_MEMORY_GAMES = 80_000  # A game says much less about a tactic than about a feature.

MIN_PACK_PROBABILITY = 1e-12


@dataclass
class Experience:
    """The sufficient statistics of some games. Its size does not depend on their number."""

    game_count: int = 0
    gradient: FloatArray = field(default_factory=lambda: np.zeros_like(PRIOR_WEIGHTS))
    information: FloatArray = field(default_factory=lambda: np.zeros_like(PRIOR_WEIGHTS))
    observation_counts: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(FEATURES), np.int64))
    trials: FloatArray = field(default_factory=lambda: np.zeros((len(OPTIONS), 2)))

    def add_example(self, example: Example, parameters: ModelParameters) -> None:
        gradient = example.compute_gradients(parameters).sum(0) * example.checkpoint_weight
        self.game_count += 1
        self.gradient += gradient
        self.information += gradient**2
        self.observation_counts += example.observation_counts

    def add_trial(self, playbook: Playbook, has_won: bool) -> None:
        self.trials[list(playbook.choices.values())] += (1, has_won)

    def merge(self, other: Experience) -> None:
        self.game_count += other.game_count
        self.gradient += other.gradient
        self.information += other.information
        self.observation_counts += other.observation_counts
        self.trials += other.trials


def apply_experience(parameters: ModelParameters, experience: Experience) -> ModelParameters:
    """Take one AdaGrad step. The result is rounded as it is stored, so that a resumed run continues identically."""
    game_count, is_observed = experience.game_count, experience.observation_counts[FEATURE_OF_TERM] > 0
    decay = np.where(is_observed, math.exp(-game_count / INFORMATION_MEMORY_GAMES), 1)
    information = parameters.information * decay + experience.information
    step = (
        LEARNING_RATE
        * DEVIATIONS
        / (np.sqrt(information + INITIAL_INFORMATION) + BATCH_DAMPING * experience.information)
    )
    prior_precision = PRIOR_SHARE_PER_GAME * game_count * (experience.information > 0) / DEVIATIONS**2
    offsets = (parameters.weights - PRIOR_WEIGHTS + step * experience.gradient) / (1 + step * prior_precision)
    trial_decay = math.exp(-game_count / TRIAL_MEMORY_GAMES) if experience.trials.any() else 1
    return ModelParameters(
        parameters.game_count + game_count,
        (PRIOR_WEIGHTS + offsets).round(DECIMALS),
        information.round(DECIMALS),
        parameters.observation_counts + experience.observation_counts,
        (parameters.trials * trial_decay + _center_trials(experience.trials)).round(DECIMALS),
        parameters.exploiters,
    )


def _center_trials(trials: FloatArray) -> FloatArray:
    """Subtract each tactic's win rate in the batch, so that an option gets no credit for a trend over time."""
    centered = trials.copy()
    for tactic in TACTICS.values():
        game_counts, win_counts = trials[tactic.option_indices].T
        centered[tactic.option_indices, 1] -= game_counts * win_counts.sum() / max(game_counts.sum(), 1)
    return centered


def learn_from_game(parameters: ModelParameters, game: FinishedGame) -> ModelParameters:
    experience = Experience()
    experience.add_example(Example.from_game(game), parameters)
    return apply_experience(parameters, experience)


def compute_log_loss(parameters: ModelParameters, game: FinishedGame) -> float:
    """Return the mean log-loss of the true pack before each exile vote. With no evidence on nine seats it is ln 84."""
    example = Example.from_game(game)
    pack_index = example.space.get_pack_index(example.roles)
    losses = [
        -math.log(max(posterior.pack_probabilities[pack_index], MIN_PACK_PROBABILITY))
        for checkpoint, posterior in example.iterate_posteriors(parameters)
        if checkpoint.occasion == "exile"
    ]
    return fmean(losses) if losses else math.log(len(example.space.pack_indices))
