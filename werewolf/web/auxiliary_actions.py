"""Actions that need no turn and do not change the game state: lesson lookups and post-game reviews."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, cast

from django.db import transaction
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict, ServiceError
from league.tables.models import Game, Seat
from league.tables.payloads import Move
from werewolf.knowledge.models import Remark
from werewolf.knowledge.partitions import list_role_partitions
from werewolf.knowledge.services.lesson_retrieval import retrieve_lessons
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.rules.moves import read_action, read_text
from werewolf.web.models import Lookup
from werewolf.web.payloads import AuxiliaryResult, LessonEntry

MAX_LOOKUPS_PER_GAME = 2
MAX_LESSONS_PER_LOOKUP = 2


def look_up_lessons(account: Account, game: Game, seat: int, move: Move) -> AuxiliaryResult:
    """Return the lessons whose ids are in the move's `text` or, if it is empty, the titles available to `seat`."""
    if game.status != Game.Status.RUNNING:
        raise Conflict("not_running", _("Lessons can be looked up only during the game."))
    lessons = {lesson["id"]: lesson for lesson in retrieve_lessons(game, seat, game.deal["roles"][seat - 1])}
    requested_ids = sorted(set(re.findall(r"[^\s,，、;]+", _read_optional_text(move))))
    if not requested_ids:
        return {
            "lessons": [
                {"id": lesson["id"], "partition": lesson["partition"], "title": lesson["title"]}
                for lesson in lessons.values()
            ]
        }
    if len(requested_ids) > MAX_LESSONS_PER_LOOKUP:
        detail = _("`text` has %(count)d lesson ids; the limit is %(limit)d.")
        raise ServiceError("too_many_lessons", detail % {"count": len(requested_ids), "limit": MAX_LESSONS_PER_LOOKUP})
    if unknown_ids := [lesson_id for lesson_id in requested_ids if lesson_id not in lessons]:
        detail = _("`text` has the lesson id %(id)s, which is not in this seat's list of titles.")
        raise ServiceError("no_such_lesson", detail % {"id": ascii(unknown_ids[0][:40])})
    with transaction.atomic():
        Seat.objects.select_for_update().get(game=game, number=seat)
        previous_lookups = [lookup.lessons for lookup in game.lookups.filter(seat=seat)]
        if requested_ids not in previous_lookups:
            if len(previous_lookups) == MAX_LOOKUPS_PER_GAME:
                detail = _("This seat has reached the limit of %(limit)d lesson lookups per game.")
                raise ServiceError("no_lookups_left", detail % {"limit": MAX_LOOKUPS_PER_GAME})
            Lookup.objects.create(game=game, seat=seat, number=len(previous_lookups) + 1, lessons=requested_ids)
    return {"lessons": [cast(LessonEntry, lessons[lesson_id]) for lesson_id in requested_ids]}


def skip_lookup(account: Account, game: Game, seat: int, move: Move) -> AuxiliaryResult:
    """Validate and acknowledge only: no game waits for a lookup, so there is nothing to store."""
    read_action(move)
    return {}


def submit_review(account: Account, game: Game, seat: int, move: Move) -> AuxiliaryResult:
    if game.status != Game.Status.FINISHED:
        raise Conflict("not_finished", _("A review can be written once the game has finished."))
    if not (text := _read_optional_text(move).strip()):
        return {}
    review, created = Remark.objects.get_or_create(
        game=game, seat=seat, kind=Remark.Kind.REVIEW, defaults={"text": text}
    )
    if not created and review.text != text:
        raise Conflict("reviewed", _("You have already reviewed this game."))
    if created and review.text:  # A review that quotes a hidden speech is stored with no text.
        partition = list_role_partitions(game.deal["roles"][seat - 1])[0]
        source = "agent" if account.is_agent else "player"
        with suppress(ServiceError):  # The review is kept even if it is rejected as a lesson.
            propose_lesson(game.league, partition, text, source=source, author=account.player)
    return {}


def _read_optional_text(move: Mapping[str, Any]) -> str:
    read_action(move)
    return "" if move.get("text") is None else read_text(move["text"])


AUXILIARY_ACTIONS: dict[str, Callable[[Account, Game, int, Move], AuxiliaryResult]] = {
    "knowledge": look_up_lessons,
    "knowledge_skip": skip_lookup,
    "review": submit_review,
}
