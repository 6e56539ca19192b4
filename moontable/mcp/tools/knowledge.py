"""Operator tools for a league's lessons."""

from typing import Annotated

from django.http import HttpRequest
from pydantic import Field, WithJsonSchema

from league.accounts.authentication import get_request_account
from league.leagues.models import OPEN_SLUG
from league.leagues.selectors import get_visible_league
from league.tables.payloads import JsonObject
from moontable.mcp.arguments import Arguments, LeagueSlug
from moontable.mcp.registry import register_tool
from werewolf.knowledge import selectors
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.partitions import CAPS, Partition
from werewolf.knowledge.services.generations import get_current_generation_number
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.knowledge.services.players import load_generation_parameters

PartitionName = Annotated[Partition, WithJsonSchema({"type": "string", "enum": Partition.values})]
MAX_MEASURED_LESSONS_IN_OVERVIEW = 3


class LeagueArguments(Arguments):
    league: LeagueSlug = OPEN_SLUG


class ListArguments(LeagueArguments):
    partition: PartitionName | None = Field(None, description="Only this one, with all of its measured lessons.")


@register_tool(read_only=True, permission="knowledge.view_lesson")
def werewolf_knowledge_list(request: HttpRequest, arguments: ListArguments) -> JsonObject:
    """Operators: a league's lessons in play, by partition.

    `written` lessons are advice that model seats and agents read; `effect` is how much more often a seat won with one.
    `measured` lessons are what the built-in AI has learned from games, the surest first.
    A player looks lessons up with werewolf_act and action="knowledge" instead.
    """
    league = get_visible_league(request.user, arguments.league)
    written = list(selectors.list_written_lessons(league))
    generation = load_generation_parameters(league.slug, get_current_generation_number(league))
    measured = [
        each for each in selectors.list_measured_lessons(generation, selectors.get_page_language()) if each.clear
    ]
    partitions = {
        str(partition): {
            "written": [_serialize_lesson(lesson) for lesson in written if lesson.partition == partition],
            "measured": [
                {"id": lesson.key, "title": lesson.title, "text": lesson.text, "evidence": lesson.evidence}
                for lesson in measured
                if lesson.partition == partition
            ][: None if arguments.partition else MAX_MEASURED_LESSONS_IN_OVERVIEW],
        }
        for partition in ([arguments.partition] if arguments.partition else CAPS)
    }
    return {"league": league.slug, "partitions": partitions}


class NoteArguments(LeagueArguments):
    synonyms = {"content": "text", "lesson": "text"}

    partition: PartitionName = Field(description="Who reads it: one role, the village side (`good-faction`) or all.")
    text: str = Field(description="One piece of advice that holds in any game, in at most 2,000 characters.")
    title: str = Field("", description="Default: the text's first clause.")


@register_tool(permission="knowledge.add_lesson")
def werewolf_knowledge_note(request: HttpRequest, arguments: NoteArguments) -> JsonObject:
    """Operators: add a written lesson to a league. If the partition has one that says the same, `merged` is true.

    It is in play from the next game, or waits for room if its partition is full. Name no seats or players in it.
    """
    league, author = get_visible_league(request.user, arguments.league), get_request_account(request).player
    proposal = propose_lesson(
        league, arguments.partition, arguments.text, title=arguments.title, source=Lesson.Source.OPERATOR, author=author
    )
    return {"merged": proposal.merged, "lesson": _serialize_lesson(proposal.lesson)}


@register_tool(read_only=True, permission="knowledge.view_lesson")
def werewolf_knowledge_status(request: HttpRequest, arguments: LeagueArguments) -> selectors.KnowledgeStatus:
    """Operators: a league's generation, and each partition's `count` of written lessons against its `cap`.

    It also counts those `waiting` for room, `pending` an operator's approval, and `retired`.
    """
    return selectors.get_knowledge_status(get_visible_league(request.user, arguments.league))


def _serialize_lesson(lesson: Lesson) -> JsonObject:
    fields = {name: getattr(lesson, name) for name in ("title", "text", "status", "source", "pinned", "uses")}
    effect = lesson.effect
    estimate = effect and {name: round(getattr(effect, name), 3) for name in ("value", "low", "high")}
    return {"id": lesson.public_id, **fields, "effect": estimate}
