"""Selects the lessons that have a topic, for pages and for the coach."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict
from uuid import UUID

from django.urls import reverse

from league.tables.models import Game
from werewolf.knowledge.models import Lesson, Review
from werewolf.knowledge.partitions import Partition, list_role_partitions
from werewolf.knowledge.topics import Counts, load_topics


@dataclass(frozen=True, slots=True)
class ReviewLesson:
    key: str  # The lesson's public ID.
    topic: str
    partition: str
    title: str
    text: str
    counts: Counts
    moments: list[tuple[str, int]]

    @property
    def case_count(self) -> int:
        return sum(self.counts["cases"])

    @property
    def played_case_count(self) -> int:
        """The cases from this league's tables and from game records."""
        return self.case_count - self.counts["simulated"] - self.counts["imported"]

    @property
    def moment_urls(self) -> list[str]:
        return [format_moment_url(game_id, event_index) for game_id, event_index in self.moments]


class LearnedLesson(NamedTuple):
    """A lesson that one game wrote or reinforced."""

    lesson: ReviewLesson
    moment_url: str
    is_new: bool


def format_moment_url(game_id: UUID | str, event_index: int) -> str:
    return f"{reverse('werewolf-replay', args=[game_id])}#at={event_index}"


def list_review_lessons(league_id: int, language: str) -> list[ReviewLesson]:
    """Return those that are not retired, in the order of `topics.toml`."""
    rows = Lesson.objects.filter(league=league_id).exclude(topic="").exclude(status=Lesson.Status.RETIRED)
    rows_by_topic = {row.topic: row for row in rows}
    return [
        ReviewLesson(row.public_id, key, row.partition, *row.get_wording(language), row.counts, row.moments)
        for key in load_topics()
        if (row := rows_by_topic.get(key))
    ]


def find_lesson(
    lessons: Sequence[ReviewLesson], role: str, action: str, keys: Sequence[str] = ()
) -> ReviewLesson | None:
    """Return the lesson that applies when `role` makes a move with `action`.

    That is the one for the first of `keys` (features and tactics) that has one, or else one that is about `action`.
    """
    topics, partitions = load_topics(), list_role_partitions(role)
    readable = [lesson for partition in partitions for lesson in lessons if lesson.partition == partition]
    by_key = (lesson for key in keys for lesson in readable if key in topics[lesson.topic].parameters)
    return next(by_key, None) or next((each for each in readable if action in topics[each.topic].actions), None)


def list_learned_lessons(
    review: Review, lessons: Sequence[ReviewLesson], role: str | None = None
) -> list[LearnedLesson]:
    """Return, for each partition, the most decisive of `lessons` that the game added to. `role`'s come first."""
    by_partition: dict[str, LearnedLesson] = {}
    for lesson in lessons:
        if lesson.topic in review.topics and lesson.partition not in by_partition:
            event_index, is_new = review.topics[lesson.topic]
            by_partition[lesson.partition] = LearnedLesson(
                lesson, format_moment_url(review.game_id, event_index), is_new
            )
    partitions = dict.fromkeys([*(list_role_partitions(role) if role else ()), *Partition.values])
    return [by_partition[partition] for partition in partitions if partition in by_partition]


class LearnedContext(TypedDict):
    game: Game
    is_pending: bool
    generation: int | None  # None if the league did not learn from the game.
    learned: list[LearnedLesson]


def build_learned_context(game: Game, seat: int | None, language: str) -> LearnedContext:
    review = Review.objects.filter(game=game).defer("packed").first() or Review(state=Review.State.FAILED)
    learned = []
    if review.topics:
        role = game.seats.filter(number=seat or 0).values_list("role", flat=True).first()
        learned = list_learned_lessons(review, list_review_lessons(game.league_id, language), role)
    is_pending = review.state == Review.State.DUE
    return {"game": game, "is_pending": is_pending, "generation": review.generation, "learned": learned}
