"""Renders one player's sentences from templates."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from werewolf.rules import get_role
from werewolf.talk.generation.templates import Variant, expand_templates, load_file, load_templates, split_clauses

_PERSONAL_TEMPLATE_PROBABILITY = 0.6
_MAX_DRAFTS = 6


class Phrasebook:
    """Samples up to `_MAX_DRAFTS` variants for a key, and renders the one that was used least in this game."""

    def __init__(self, language: str, personality: str, seed: str) -> None:
        self.words = load_file(language, "words")
        self._language = language
        self.is_terse = personality == "terse"
        self._personal = load_templates(language, personality)
        self._common = load_templates(language)
        self._seed = seed
        self._utterance_count = 0
        self._rng: random.Random | None = None
        self._clause_counts: Counter[str] = Counter()

    @property
    def rng(self) -> random.Random:
        """The generator of the current utterance. None is kept between utterances, because its state takes 2.5 kB."""
        if self._rng is None:
            self._rng = random.Random(f"{self._seed}:{self._utterance_count}")
        return self._rng

    def __contains__(self, key: str) -> bool:
        return key in self._common or key in self._personal

    def record_speeches(self, texts: Iterable[str]) -> None:
        self._clause_counts.update(chain.from_iterable(map(split_clauses, texts)))

    def render(
        self, key: str, a: int = 0, b: int = 0, *, seats: Sequence[int] = (), role: str = "", plain: bool = False
    ) -> str:
        """A sentence about seats `a` and `b`, or about `seats`. With `plain`, it has no optional part."""
        variant = self._select_variant(key, plain)
        counts, words = self._clause_counts, self.words
        for clause in variant.clauses:
            counts[clause] = counts.get(clause, 0) + 1
        return variant.text.format(
            a=self.format_seat(a),
            b=self.format_seat(b),
            list=self._format_seats(seats) if seats else "",
            role=role,
            label=words["leading_seat"],
            plural_label=words["leading_seats"],
            list_label=words["leading_seats" if len(seats) > 1 else "leading_seat"],
        )

    def get_role_name(self, role: str) -> str:
        """words.toml has no entry for a plug-in role."""
        return self.words["roles"].get(role) or get_role(role).get_text(self._language).name

    def format_seat(self, seat: int) -> str:
        return self.words["seat"].format(seat)

    def finish_utterance(self, sentences: Iterable[str]) -> str:
        text = self.words["space"].join(sentences)
        self._utterance_count += 1
        self._rng = None
        return text

    def prefix_conjunction(self, conjunction: str, sentence: str) -> str:
        """`sentence` after a random entry of the list `conjunction` in words.toml."""
        if not sentence.startswith(("I ", "I'")):
            sentence = sentence[0].lower() + sentence[1:]
        return self.rng.choice(self.words[conjunction]) + sentence

    def _format_seats(self, seats: Sequence[int]) -> str:
        *names, last = map(self.format_seat, seats)
        return self.words["comma"].join(names) + self.words["and"] + last if names else last

    def _select_variant(self, key: str, plain: bool) -> Variant:
        personal, common = self._personal.get(key), self._common.get(key)
        sample, counts = self.rng.random, self._clause_counts
        drafts: list[tuple[int, int, Variant]] = []
        for _ in range(_MAX_DRAFTS):
            prefers_personal = personal and (self.is_terse or (not plain and sample() < _PERSONAL_TEMPLATE_PROBABILITY))
            lines = expand_templates(
                personal if prefers_personal else common or self._personal[key],
                omit_optional=plain or self.is_terse,
                label_seats=not self.is_terse,
            )
            variants = lines[int(sample() * len(lines))]
            variant = variants[int(sample() * len(variants))]
            use_count = max([counts.get(clause, 0) for clause in variant.clauses])
            if not use_count:
                return variant
            drafts.append((use_count, len(drafts), variant))
        return min(drafts)[2]
