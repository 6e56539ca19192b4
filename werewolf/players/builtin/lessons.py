"""Model parameters as a list of lessons."""

import math
from typing import NamedTuple

from werewolf.players.builtin.legacy import iterate_legacy_lessons
from werewolf.players.builtin.parameters import SHARED_ROW, ModelParameters
from werewolf.players.builtin.wording import Lesson, TermEstimate, describe_feature
from werewolf.players.features.catalogue import FEATURES, TERMS, WEIGHT_INDICES
from werewolf.players.policy.tactics import OPTIONS, TACTICS


class Change(NamedTuple):
    key: str
    before: float
    after: float


def list_lessons(parameters: ModelParameters) -> list[Lesson]:
    """Return the features and tactics that have any evidence."""
    if parameters.legacy is not None:
        return list(iterate_legacy_lessons(parameters.legacy))
    lessons = [
        describe_feature(key, feature.title, _list_estimates(parameters, key), count)
        for (key, feature), count in zip(FEATURES.items(), parameters.observation_counts.tolist(), strict=True)
        if count
    ]
    gains, errors = parameters.option_gains, parameters.option_errors
    for key, tactic in TACTICS.items():
        if game_count := round(parameters.trials[tactic.option_indices, 0].sum()):
            default, best = tactic.option_indices[0], max(tactic.option_indices, key=gains.__getitem__)
            effect, error = gains[best] - gains[default], math.hypot(errors[best], errors[default] * (best != default))
            text = OPTIONS[best].text
            lessons.append(Lesson(key, tactic.partition, "tactic", tactic.title, text, game_count, effect, error))
    return lessons


def list_changes(before: ModelParameters, after: ModelParameters, limit: int = 5) -> list[Change]:
    """Return the features whose most significant weight changed most."""
    if before.legacy is not None and after.legacy is not None:
        effects = {lesson.key: lesson.effect for lesson in list_lessons(before)}
        features = [lesson for lesson in list_lessons(after) if lesson.kind == "tell"]
        changes = [Change(lesson.key, effects.get(lesson.key, 0), lesson.effect) for lesson in features]
    else:
        changes = []
        for key in FEATURES:
            pairs = zip(_list_estimates(before, key), _list_estimates(after, key), strict=True)
            old, new = max(pairs, key=lambda pair: pair[1].significance)
            changes.append(Change(key, old.weight, new.weight))
    changes.sort(key=lambda change: -abs(change.after - change.before))
    return [change for change in changes[:limit] if change.after != change.before]


def _list_estimates(parameters: ModelParameters, key: str) -> list[TermEstimate]:
    weights, information = parameters.weights[SHARED_ROW], parameters.information[SHARED_ROW]
    return [
        TermEstimate(TERMS[index][1], weights.item(index), information.item(index)) for index in WEIGHT_INDICES[key]
    ]
