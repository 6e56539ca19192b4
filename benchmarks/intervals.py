"""Estimates with 95% intervals, as `[value, low, high]`."""

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.96


def estimate_ratio(numerators: ArrayLike, denominators: ArrayLike) -> list[float]:
    """Estimate the ratio of two sums. Each pair is one independent game, whose ballots may be correlated."""
    tops, bottoms = np.asarray(numerators, float), np.asarray(denominators, float)
    total = max(bottoms.sum(), 1)
    ratio = tops.sum() / total
    margin = Z_95 * np.linalg.norm(tops - ratio * bottoms) / total
    return [round(float(value), 4) for value in (ratio, ratio - margin, ratio + margin)]


def estimate_ratio_contrast(numerators: ArrayLike, denominators: ArrayLike, coefficients: ArrayLike) -> list[float]:
    """Estimate a weighted sum of ratios on paired deals. Rows are deals, and each column has one of `coefficients`."""
    tops, bottoms = np.asarray(numerators, float), np.asarray(denominators, float)
    totals = np.maximum(bottoms.sum(axis=0), 1)
    ratios = tops.sum(axis=0) / totals
    contrast = np.dot(ratios, coefficients)
    margin = Z_95 * np.linalg.norm(np.dot((tops - ratios * bottoms) / totals, coefficients))
    return [round(float(value), 4) for value in (contrast, contrast - margin, contrast + margin)]


def estimate_mean(values: ArrayLike) -> list[float]:
    return estimate_ratio(values, np.ones_like(values, float))


def estimate_paired_difference(values: ArrayLike, baseline_values: ArrayLike) -> list[float]:
    return estimate_mean(np.asarray(values, float) - np.asarray(baseline_values, float))
