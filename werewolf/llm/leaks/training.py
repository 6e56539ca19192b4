"""Fits `weights.json` to the examples of `examples.py`. Every random choice is seeded.

python -m werewolf.llm.leaks.training [--cross-validate] SPEECH_FILE...
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from werewolf.llm.leaks.classifier import INTERCEPT, THRESHOLD, WEIGHTS_PATH, get_clause_scale, score_clauses
from werewolf.llm.leaks.examples import (
    SUPPLEMENT,
    Example,
    generate_builtin_speeches,
    load_corpus,
    load_human_speeches,
    splice_ordinary_speeches,
)

SEED = 0
SUPPLEMENT_SAMPLE_WEIGHT = 0.2
MIN_FEATURE_COUNT = 2
MIN_STORED_WEIGHT = 0.05
STEP_COUNT = 250
LEARNING_RATE = 4
MOMENTUM = 0.9
DROPOUT_RATE = 0.4
L2_PENALTY = 5e-5
# A family with a larger scale is penalised less, so that relations are preferred to single words.
FAMILY_SCALES = frozendict(
    frame=2, salient=1.5, word=1, ngram=1, pair=1, triple=1, concept=0.5, groups=0.5, context=0.3
)


def fit_weights(examples: Sequence[Example]) -> dict[str, float]:
    """Multiple-instance logistic regression: a speech's odds are the sum of its clauses' odds."""
    counts = Counter(name for example in examples for name in set().union(*example.clauses))
    names = sorted(name for name, count in counts.items() if count >= MIN_FEATURE_COUNT)
    column_by_name = {name: column for column, name in enumerate(names)}
    clauses = [clause for example in examples for clause in example.clauses]
    example_indexes = np.repeat(np.arange(len(examples)), [len(example.clauses) for example in examples])
    rows, columns = np.array(
        [
            (row, column_by_name[name])
            for row, clause in enumerate(clauses)
            for name in sorted(clause)
            if name in column_by_name
        ]
    ).T
    scales = np.array([get_clause_scale(clause) for clause in clauses])[rows] / (1 - DROPOUT_RATE)
    labels = np.array([example.is_leak for example in examples])
    sample_weights = np.array(
        [SUPPLEMENT_SAMPLE_WEIGHT if example.source == SUPPLEMENT else 1.0 for example in examples]
    )
    sample_weights /= sample_weights.sum()
    step_sizes = np.array([FAMILY_SCALES[name.split()[0]] for name in names]) ** 2
    weights, velocity, rng = np.zeros(len(names)), np.zeros(len(names)), np.random.default_rng(SEED)
    for step in range(STEP_COUNT):
        values = scales * (rng.random(len(rows), dtype=np.float32) > DROPOUT_RATE)
        clause_odds = np.exp(INTERCEPT + np.bincount(rows, values * weights[columns], len(clauses)))
        odds = np.bincount(example_indexes, clause_odds)
        errors = (odds / (1 + odds) - labels) * sample_weights
        clause_errors = (errors / odds)[example_indexes] * clause_odds
        gradient = np.bincount(columns, values * clause_errors[rows], len(names))
        velocity = MOMENTUM * velocity + step_sizes * gradient + L2_PENALTY * weights
        weights -= LEARNING_RATE * velocity * (1 - step / STEP_COUNT)
    return {
        name: round(weight, 2)
        for name, weight in zip(names, weights.tolist(), strict=True)
        if abs(weight) >= MIN_STORED_WEIGHT
    }


def train_weights(corpus: Sequence[Example], ordinary_speeches: Sequence[Example]) -> dict[str, float]:
    return fit_weights([*corpus, *ordinary_speeches, *splice_ordinary_speeches(corpus, Random(SEED))])


def cross_validate(corpus: Sequence[Example], ordinary_speeches: Sequence[Example]) -> None:
    """Print each file's rejections under weights that were fitted without that file."""
    for source in sorted({example.source for example in corpus} - {SUPPLEMENT}):
        weights = train_weights([example for example in corpus if example.source != source], ordinary_speeches)
        for label, is_leak in (("leaks", True), ("ordinary", False)):
            held_out = [example for example in corpus if (example.source, example.is_leak) == (source, is_leak)]
            rejected_count = sum(score_clauses(example.clauses, weights) > THRESHOLD for example in held_out)
            print(f"{source}, {label}: {rejected_count} of {len(held_out)} rejected")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--cross-validate", action="store_true", help="Print the rejections by file, and write nothing."
    )
    parser.add_argument("speech_files", nargs="+", type=Path, help="The labelled speeches of the people's games.")
    options = parser.parse_args()
    corpus = list(load_corpus(Random(SEED)))
    ordinary_speeches = [*generate_builtin_speeches(), *load_human_speeches(options.speech_files, held_out=False)]
    if options.cross_validate:
        cross_validate(corpus, ordinary_speeches)
    else:
        weights = train_weights(corpus, ordinary_speeches)
        WEIGHTS_PATH.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
