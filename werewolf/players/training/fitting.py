"""Batch learning: the weights that best explain a fixed set of games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from werewolf.players.belief.inference import FloatArray
from werewolf.players.builtin.parameters import DECIMALS, NO_SHERIFF_ROW, PRIOR_WEIGHTS, ModelParameters
from werewolf.players.features.catalogue import FEATURES, TERMS
from werewolf.players.training.examples import Example
from werewolf.players.training.learning import DEVIATIONS

ITERATION_COUNT = 10
STEP_SIZE = 0.6


class WeightDistribution(NamedTuple):
    """A Gaussian distribution over the weights."""

    mean: FloatArray
    precision: FloatArray  # A matrix over the flattened weights.

    def apply_to(self, parameters: ModelParameters) -> ModelParameters:
        return replace(parameters, weights=self.mean.round(DECIMALS))


def get_prior_distribution() -> WeightDistribution:
    return WeightDistribution(PRIOR_WEIGHTS, np.diag(1 / DEVIATIONS.ravel() ** 2))


def widen_human_habits(distribution: WeightDistribution) -> WeightDistribution:
    """Add the prior variance back to the no-sheriff weights of each feature that is marked `human_habit`.

    Scripts have no such habits, so simulated games would hold these weights near 0 whatever people do.
    """
    variances = np.zeros_like(DEVIATIONS)
    variances[NO_SHERIFF_ROW] = DEVIATIONS[NO_SHERIFF_ROW] ** 2 * [FEATURES[key].is_human_habit for key, _ in TERMS]
    covariance = np.linalg.inv(distribution.precision) + np.diag(variances.ravel())
    return WeightDistribution(distribution.mean, np.linalg.inv(covariance))


def fit_weights(
    prior: WeightDistribution, examples: Sequence[Example], example_weight: float = 1
) -> WeightDistribution:
    """Return the Laplace approximation of the posterior, with each example counted `example_weight` times.

    The objective is concave. Each iteration is a damped Newton step, with the empirical Fisher information as Hessian.
    """
    sample_weights = example_weight * np.array([each.checkpoint_weight for each in examples for _ in each.checkpoints])
    posterior = prior
    for _ in range(ITERATION_COUNT):
        parameters = posterior.apply_to(ModelParameters.blank())
        by_example = [example.compute_gradients(parameters) for example in examples]
        gradients = np.concatenate(by_example).reshape(len(sample_weights), -1)
        gradient = sample_weights @ gradients - prior.precision @ (posterior.mean - prior.mean).ravel()
        gradients *= np.sqrt(sample_weights)[:, None]
        precision = prior.precision + gradients.T @ gradients
        step = np.linalg.solve(precision, gradient).reshape(DEVIATIONS.shape)
        posterior = WeightDistribution(posterior.mean + STEP_SIZE * np.clip(step, -DEVIATIONS, DEVIATIONS), precision)
    return posterior
