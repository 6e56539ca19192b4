"""The two post-game prompts: a seat's review, and the extraction of lessons from all reviews."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from werewolf.llm.client.completions import CompletionError, FailureCause
from werewolf.llm.client.providers import ChatMessage, JsonObject
from werewolf.llm.prompt.conversation import estimate_message_tokens, make_message
from werewolf.llm.prompt.narration import format_event
from werewolf.llm.prompt.phrases import format_seat, load_phrases, quote_text
from werewolf.llm.prompt.questions import build_object_schema, build_text_schema, describe_schema
from werewolf.llm.prompt.replies import Reply, clean_text
from werewolf.llm.prompt.system_prompt import select_lines_within
from werewolf.players.deaths import list_dead_seats
from werewolf.rules import MAX_TEXT, Event
from werewolf.rules.events import GameOverEvent
from werewolf.rules.text import get_role_name

MAX_LESSONS = 3
MAX_TITLE_LENGTH = 60
MAX_LESSON_LENGTH = 400


class LessonCandidate(NamedTuple):
    partition: str
    title: str
    text: str


def truncate_at_death(events: Sequence[Event], seat: int) -> Sequence[Event]:
    """Return `events` up to the death of `seat`, so that only a survivor's prompt contains the result."""
    for count, event in enumerate(events, 1):
        if seat in list_dead_seats(event):
            return events[:count]
    return events


def build_review_question(language: str) -> tuple[str, JsonObject]:
    schema = build_object_schema({"text": build_text_schema("text", language)})
    return f"{load_phrases(language)['ask']['review']}\n{describe_schema(schema, language)}", schema


def read_review(reply: Reply) -> str:
    if not reply.get_text():
        raise CompletionError(FailureCause.EMPTY)
    return reply.get_text()[:MAX_TEXT]


def build_lessons_schema(partitions: Sequence[str], language: str) -> JsonObject:
    lesson = {
        "partition": {"type": "string", "enum": list(partitions)},
        "title": {"type": "string", "maxLength": MAX_TITLE_LENGTH},
        "text": build_text_schema("reasoning", language),
    }
    return build_object_schema(
        {"lessons": {"type": "array", "items": build_object_schema(lesson), "maxItems": MAX_LESSONS}}
    )


def build_lessons_request(
    game_over_event: GameOverEvent,
    reviews: Mapping[int, str],
    known_titles: Sequence[str],
    partitions: Sequence[str],
    language: str,
    max_tokens: int,
) -> list[ChatMessage]:
    phrases = load_phrases(language)["lesson_extraction"]
    system = make_message(
        "system", phrases["system"].format(limit=MAX_LESSONS, partitions=json.dumps(list(partitions)))
    )
    lines = [format_event(game_over_event, language)]
    for seat, review in reviews.items():
        role = get_role_name(game_over_event["roles"][str(seat)], language)
        lines.append(f"{phrases['review'].format(seat=format_seat(seat, language), role=role)} {quote_text(review)}")
    lines += [phrases["known"], *(f"- {quote_text(title)}" for title in known_titles)] if known_titles else []
    return [
        system,
        make_message("user", "\n".join(select_lines_within(lines, max_tokens - estimate_message_tokens([system])))),
    ]


def read_lessons(partitions: Sequence[str], reply: Reply) -> list[LessonCandidate]:
    lessons = reply.fields.get("lessons")
    if not isinstance(lessons, list):
        raise CompletionError(FailureCause.UNREADABLE)
    candidates = [
        LessonCandidate(
            clean_text(lesson.get("partition")),
            clean_text(lesson.get("title"))[:MAX_TITLE_LENGTH],
            clean_text(lesson.get("text")),
        )
        for lesson in lessons
        if isinstance(lesson, dict)
    ]
    usable = [
        candidate
        for candidate in candidates
        if candidate.partition in partitions and 0 < len(candidate.text) <= MAX_LESSON_LENGTH
    ]
    return usable[:MAX_LESSONS]
