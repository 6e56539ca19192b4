"""The classifier's training examples: the model-labelled speeches in `corpus/`, generated ones, and people's."""

import re
import tomllib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from league.json_codec import decode_json
from werewolf.llm.leaks.features import extract_features
from werewolf.players import make_player
from werewolf.players.simulate import simulate_game
from werewolf.rules import DEFAULT_BOARD

CORPUS_DIRECTORY = Path(__file__).with_name("corpus")
CORPUS_SEAT = 1  # The speaker of every speech in the corpus.
SUPPLEMENT = "supplement"  # The source of generated and human speeches, which have less weight.
SAMPLES_PER_TEMPLATE = 40
SPLICES_PER_LANGUAGE = 4000
SPLICES_PER_EXAMPLE = 4
GAMES_PER_LANGUAGE = 15


class Example(NamedTuple):
    text: str
    is_leak: bool
    source: str  # The name of a corpus file, or SUPPLEMENT.
    clauses: list[set[str]]


def load_corpus(rng: Random) -> Iterator[Example]:
    for path in sorted(CORPUS_DIRECTORY.glob("*.toml")):
        document = tomllib.loads(path.read_text("utf-8"))
        slots = document.get("slots", {})
        for label in ("leaks", "ordinary"):
            for line in document[label].splitlines() * (SAMPLES_PER_TEMPLATE if slots else 1):
                yield _make_example(
                    _expand_template(line, slots, rng), label == "leaks", SUPPLEMENT if slots else path.stem
                )


def splice_ordinary_speeches(examples: Sequence[Example], rng: Random) -> Iterator[Example]:
    """Join halves of different ordinary clauses, so that unfamiliar wording does not score as a leak."""
    texts = [example.text for example in examples if not example.is_leak and example.source != SUPPLEMENT]
    clauses = [clause for text in texts for clause in re.findall(r"[^.,!?，。！？]{4,}", text)]
    english = [clause.split() for clause in clauses if clause.isascii()]
    chinese = [list(clause) for clause in clauses if not clause.isascii()]
    for pool, separator in ((english, " "), (chinese, "")):
        for _ in range(SPLICES_PER_LANGUAGE // SPLICES_PER_EXAMPLE):
            splices = (
                separator.join(first[: rng.randint(1, len(first))] + second[rng.randint(0, len(second)) :])
                for first, second in (rng.sample(pool, 2) for _ in range(SPLICES_PER_EXAMPLE))
            )
            yield _make_example(". ".join(splices), False, SUPPLEMENT)


def generate_builtin_speeches() -> Iterator[Example]:
    """Cheap mode rephrases the built-in player's speeches, so they must pass."""
    for language in ("en", "zh"):
        for seed in range(GAMES_PER_LANGUAGE):
            players = {seat: make_player("builtin", 100 * seed + seat) for seat in DEFAULT_BOARD.seats}
            for event in simulate_game(players, language=language, seed=seed)["events"]:
                if event["kind"] == "speech" and event["text"]:
                    yield _make_example(event["text"], False, SUPPLEMENT, event["seat"])


def load_human_speeches(paths: Sequence[Path], *, held_out: bool) -> Iterator[Example]:
    """Good seats' speeches are ordinary, and longer than those of the corpus. A third of the games are held out."""
    for path in paths:
        for speech in map(decode_json, path.read_bytes().splitlines()):
            if speech["true_role"] != "wolf" and (zlib.crc32(speech["game"].encode()) % 3 == 0) == held_out:
                for text in filter(None, (speech["text"], speech["text_en"])):
                    yield _make_example(text, False, SUPPLEMENT, speech["seat"])


def _make_example(text: str, is_leak: bool, source: str, seat: int = CORPUS_SEAT) -> Example:
    return Example(text, is_leak, source, extract_features(text, seat))


def _expand_template(template: str, slots: Mapping[str, str], rng: Random) -> str:
    return re.sub(
        r"\{(\w+)\}", lambda slot: _expand_template(rng.choice(slots[slot[1]].split("|")), slots, rng), template
    )
