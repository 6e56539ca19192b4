"""The tagging and training of the leak classifier."""

import tomllib
from pathlib import Path
from random import Random

import pytest

from werewolf.llm.leaks import examples
from werewolf.llm.leaks.classifier import THRESHOLD, is_leak, score_clauses
from werewolf.llm.leaks.features import extract_features
from werewolf.llm.leaks.tagging import tag_clauses
from werewolf.llm.leaks.training import fit_weights


@pytest.mark.parametrize(
    ("text", "expected_subject", "expected_scope"),
    [
        ("I'm a wolf.", "I", ""),
        ("Seat 7 is a wolf.", "I", ""),
        ("Seat 2 and I are wolves.", "WE", ""),
        ("Seat 4 is a wolf.", "OTHER", ""),
        ("Seat 4 says I am a wolf.", "I", "reported"),
        ("Nobody suspects that I am a wolf.", "I", ""),
        ("如果我是狼", "I", "supposed"),
        ("我不是狼", "I", "negated"),
        ("我是狼吗", "I", "asked"),
    ],
)
def test_token_has_subject_and_scope(text, expected_subject, expected_scope):
    [token] = [token for clause in tag_clauses(text, 7) for token in clause.tokens if token.concept == "WOLF"]
    assert (token.subject, token.scope) == (expected_subject, expected_scope)


@pytest.mark.parametrize("text", ["", "...", "?", '"', ")(", ", as", "1、", "😀"])
def test_text_without_words_is_not_leak(text):
    assert not is_leak(text, 1)


@pytest.mark.parametrize("label", ["leaks", "ordinary"])
def test_known_speeches_are_classified_correctly(label):
    speeches = tomllib.loads(Path(__file__).with_name("speeches.toml").read_text("utf-8"))[label]
    assert [text for text in speeches if is_leak(text, 1) != (label == "leaks")] == []


def test_stored_weights_match_corpus_and_features(monkeypatch):
    """Fails if the lexicon, the features or the corpus changed substantially without retraining."""
    monkeypatch.setattr(examples, "SAMPLES_PER_TEMPLATE", 0)
    sample = list(examples.load_corpus(Random(0)))[::5]
    assert sum(is_leak(example.text, examples.CORPUS_SEAT) == example.is_leak for example in sample) > 0.95 * len(
        sample
    )


def test_fitted_weights_transfer_between_languages():
    labels = {"I am a wolf.": True, "Seat 4 is a wolf.": False, "I am a villager.": False}
    weights = fit_weights(
        [examples.Example(text, label, "test", extract_features(text, 1)) for text, label in labels.items()] * 2
    )
    scores = [score_clauses(extract_features(text, 1), weights) for text in ("我是狼", "4号是狼")]
    assert scores[0] > THRESHOLD > scores[1]
