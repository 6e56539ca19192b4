"""Written lessons: creation, deduplication, operator actions, and eviction from a full partition."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Player
from league.errors import Conflict, ServiceError, TooManyRequests
from league.leagues.models import League
from league.tables.models import Game
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.models.lessons import MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from werewolf.knowledge.partitions import CAPS
from werewolf.knowledge.services.generations import (
    get_or_create_knowledge_base,
    lock_knowledge_base,
    set_parameter_state,
)
from werewolf.knowledge.similarity import DuplicateIndex, compute_fingerprint

Status, Source = Lesson.Status, Lesson.Source

UNTRUSTED_SOURCES = (Source.PLAYER, Source.AGENT)
# Applies separately to pending and waiting lessons. Operators and imports may exceed it.
MAX_QUEUED_PER_PARTITION = 100
MAX_PENDING_PER_AUTHOR = 10
# Evicted lessons are retained so that a duplicate is not added again immediately.
MAX_EVICTED_PER_PARTITION = 200
MAX_PREVIOUS_VERSIONS = 10
# A single new lesson is compared with the lessons in play and this many of its partition's latest.
MAX_COMPARED_LESSONS = 500

_INVALID_CHARACTERS = re.compile("[\x00\ud800-\udfff]")
_FIRST_CLAUSE = re.compile(r".{4,60}?(?=[。；：！？]|[.;:!?](?:\s|$))|.{1,60}")
_TRIAL_FIELDS = ("given", "given_wins", "withheld", "withheld_wins")


@dataclass(frozen=True)
class Proposal:
    lesson: Lesson
    merged: bool


def clean_lesson_text(partition: str, title: str, text: str) -> tuple[str, str]:
    """Validate `title` and `text` and collapse their whitespace. An empty `title` becomes the text's first clause."""
    if partition not in CAPS:
        values = {"given": ascii(partition[:40]), "known": ", ".join(CAPS)}
        raise ServiceError("bad_partition", _("The partition %(given)s is not one of: %(known)s.") % values)
    if _INVALID_CHARACTERS.search(title + text):
        raise ServiceError("bad_lesson", _("A lesson cannot contain NUL characters or unpaired surrogates."))
    title, text = " ".join(title.split()), " ".join(text.split())
    clause = _FIRST_CLAUSE.match(text)
    if clause is None:
        raise ServiceError("bad_lesson", _("A lesson needs a text."))
    for field, value, limit in (("title", title, MAX_TITLE_LENGTH), ("text", text, MAX_TEXT_LENGTH)):
        if len(value) > limit:
            detail = _("The lesson's %(field)s field has %(length)d characters; the limit is %(limit)d.")
            raise ServiceError("bad_lesson", detail % {"field": field, "length": len(value), "limit": limit})
    return title or clause[0], text


def lock_lessons(league_id: int) -> None:
    """Serialize writes to a league's lessons, so that concurrent transactions cannot exceed a partition's cap."""
    League.objects.select_for_update(no_key=True).get(pk=league_id)


def list_partition_lessons(league_id: int, partition: str) -> QuerySet[Lesson]:
    return Lesson.objects.filter(league=league_id, partition=partition).order_by("pk")


def replace_pending_text(lesson_id: int, title: str, text: str, source: str, author: Player | None = None) -> None:
    """If the lesson is pending, approve it with a trusted duplicate's text, so that unapproved text is never used."""
    Lesson.objects.filter(pk=lesson_id, status=Status.PENDING).update(
        title=title, text=text, source=source, author=author, status=Status.WAITING
    )


def _find_duplicate_id(text: str, candidates: list[tuple[int, str]]) -> int | None:
    if not candidates:
        return None
    index: DuplicateIndex[int] = DuplicateIndex()
    for lesson_id, candidate_text in candidates:
        index.add(compute_fingerprint(candidate_text), lesson_id)
    return index.find(compute_fingerprint(text))


def _check_queue_limits(league_id: int, partition: str, status: str, author: Player | None) -> None:
    if list_partition_lessons(league_id, partition).filter(status=status).count() >= MAX_QUEUED_PER_PARTITION:
        raise TooManyRequests("lessons_queued", _("Too many lessons are already waiting in this partition."))
    pending = Lesson.objects.filter(league=league_id, status=Status.PENDING, author=author)
    if author and status == Status.PENDING and pending.count() >= MAX_PENDING_PER_AUTHOR:
        raise TooManyRequests("lessons_queued", _("You have too many lessons awaiting approval."))


def fill_slots(league_id: int, partition: str) -> None:
    """Activate waiting lessons, pinned ones first, evicting ineffective ones. Call it after `lock_lessons`."""
    lessons, cap = list_partition_lessons(league_id, partition), CAPS[partition]
    active = list(lessons.filter(status__in=Lesson.IN_PLAY))
    for candidate in lessons.filter(status=Status.WAITING).order_by("-pinned", "pk")[:cap]:
        if len(active) >= cap:
            weakest = _find_weakest(lesson for lesson in active if _can_replace(lesson, candidate))
            if weakest is None:
                break
            active.remove(weakest)
            if weakest.has_enough_samples:
                _save_fields(weakest, status=Status.RETIRED, retired_for=Lesson.Cause.EVICTED)
            else:
                _save_fields(weakest, status=Status.WAITING)
        _save_fields(candidate, status=Status.COUNTED if candidate.topic else Status.TRIAL, worded_at=timezone.now())
        active.append(candidate)
    evicted_ids = list(
        lessons.filter(status=Status.RETIRED, retired_for=Lesson.Cause.EVICTED).values_list("pk", flat=True)
    )
    if expired_ids := evicted_ids[:-MAX_EVICTED_PER_PARTITION]:
        Lesson.objects.filter(pk__in=expired_ids, source=Source.MODEL).delete()


def _can_replace(lesson: Lesson, candidate: Lesson) -> bool:
    """A new lesson's expected effect is 0, so unless pinned it replaces only a lesson with no demonstrated benefit."""
    if lesson.pinned:
        return False
    if candidate.pinned:
        return True
    effect = lesson.effect
    if effect is None or not lesson.has_enough_samples:
        return False
    return effect.value <= 0 or (lesson.status == Status.SETTLED and effect.low <= 0)


def _find_weakest(lessons: Iterable[Lesson]) -> Lesson | None:
    def get_eviction_key(lesson: Lesson) -> tuple[float, int]:
        return (lesson.effect.value if lesson.effect and lesson.has_enough_samples else 0, -lesson.pk)

    return min(lessons, key=get_eviction_key, default=None)


def _save_fields(lesson: Lesson, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(lesson, name, value)
    lesson.save(update_fields=list(fields))


def _save_and_fill_slots(lesson: Lesson, **fields: Any) -> None:
    """Save `fields`, then fill any free slots in the lesson's partition."""
    _save_fields(lesson, **fields)
    fill_slots(lesson.league_id, lesson.partition)
    lesson.refresh_from_db()


def _lock_and_refresh(lesson: Lesson) -> Lesson:
    lock_lessons(lesson.league_id)
    lesson.refresh_from_db()
    return lesson


def _build_trial_reset() -> dict[str, Any]:
    return {**dict.fromkeys(_TRIAL_FIELDS, 0), "worded_at": timezone.now()}


def propose_lesson(
    league: League,
    partition: str,
    text: str,
    *,
    source: str,
    title: str = "",
    author: Player | None = None,
    game: Game | None = None,
) -> Proposal:
    """Add a lesson or merge it with its duplicate. A lesson from a player or an agent requires approval.

    A duplicate keeps its text, which its trial counts refer to. The comparison is slow and precedes the transaction.
    """
    title, text = clean_lesson_text(partition, title, text)
    status = Status.PENDING if Source(source) in UNTRUSTED_SOURCES else Status.WAITING
    lessons = list_partition_lessons(league.pk, partition)
    texts = lessons.values_list("pk", "text")
    last_id = lessons.aggregate(last_id=Max("pk", default=0))["last_id"]
    candidates = {*texts.reverse()[:MAX_COMPARED_LESSONS], *texts.filter(Q(status__in=Lesson.IN_PLAY) | Q(text=text))}
    duplicate_id = _find_duplicate_id(text, sorted(candidates))
    with transaction.atomic():
        lock_lessons(league.pk)
        duplicate_id = duplicate_id or _find_duplicate_id(
            text, list(texts.filter(pk__gt=last_id)[:MAX_QUEUED_PER_PARTITION])
        )
        duplicate = lessons.filter(pk=duplicate_id).first() if duplicate_id else None
        if duplicate is None and source not in (Source.OPERATOR, Source.IMPORT):
            _check_queue_limits(league.pk, partition, status, author)
        if duplicate and status == Status.WAITING:
            replace_pending_text(duplicate.pk, title, text, source, author)
        lesson = duplicate or league.lessons.create(
            partition=partition, title=title, text=text, source=source, status=status, author=author, game=game
        )
        fill_slots(league.pk, partition)
        lesson.refresh_from_db()
    return Proposal(lesson, merged=duplicate is not None)


@transaction.atomic
def approve_lesson(lesson: Lesson) -> None:
    if _lock_and_refresh(lesson).status != Status.PENDING:
        raise Conflict("not_pending", _("This lesson is not awaiting approval."))
    _save_and_fill_slots(lesson, status=Status.WAITING)


def _set_text(lesson: Lesson, title: str, text: str, previous_versions: list[dict[str, str]]) -> None:
    trial_reset = _build_trial_reset() if text != lesson.text else {}
    if trial_reset and lesson.status == Status.SETTLED:
        trial_reset["status"] = Status.TRIAL
    _save_and_fill_slots(lesson, title=title, text=text, previous_versions=previous_versions, **trial_reset)


@transaction.atomic
def edit_lesson(lesson: Lesson, title: str, text: str) -> None:
    """Set `title` and `text`. A changed `text` resets the trial, because the counts refer to the previous text."""
    title, text = clean_lesson_text(_lock_and_refresh(lesson).partition, title, text)
    if lesson.topic:
        raise Conflict("counted_lesson", _("This lesson is worded from its counts, and cannot be edited."))
    if (title, text) != (lesson.title, lesson.text):
        _set_text(
            lesson,
            title,
            text,
            [*lesson.previous_versions, {"title": lesson.title, "text": lesson.text}][-MAX_PREVIOUS_VERSIONS:],
        )


@transaction.atomic
def roll_back_lesson(lesson: Lesson) -> None:
    """Undo the latest edit."""
    if not _lock_and_refresh(lesson).previous_versions:
        raise Conflict("never_edited", _("This lesson has no earlier wording."))
    *previous_versions, previous = lesson.previous_versions
    _set_text(lesson, previous["title"], previous["text"], previous_versions)


@transaction.atomic
def pin_lesson(lesson: Lesson, pinned: bool = True) -> None:
    """A pinned lesson is never withheld or evicted."""
    if _lock_and_refresh(lesson).status in (Status.PENDING, Status.RETIRED):
        raise Conflict("not_approved", _("Approve or restore this lesson first."))
    other_pinned = Lesson.objects.filter(league=lesson.league_id, partition=lesson.partition, pinned=True).exclude(
        pk=lesson.pk
    )
    if pinned and other_pinned.count() >= CAPS[lesson.partition]:
        raise Conflict("partition_full", _("Every place in this partition is already pinned."))
    _save_and_fill_slots(lesson, pinned=pinned)


def _set_parameter_state(lesson: Lesson, state: str) -> None:
    """Call it before `lock_lessons`: a review takes the two locks in this order."""
    if lesson.parameter_keys:
        with lock_knowledge_base(get_or_create_knowledge_base(lesson.league).pk) as base:
            set_parameter_state(base, lesson.parameter_keys, state)


@transaction.atomic
def retire_lesson(lesson: Lesson) -> None:
    """For a lesson with a topic, also reset its parameters to their defaults."""
    _set_parameter_state(lesson, "retired")
    _save_and_fill_slots(
        _lock_and_refresh(lesson), status=Status.RETIRED, retired_for=Lesson.Cause.OPERATOR, pinned=False
    )


@transaction.atomic
def restore_lesson(lesson: Lesson) -> None:
    """Queue a retired lesson for a new trial. One with a topic gets its counts and its parameters back instead."""
    _set_parameter_state(lesson, "learning")
    if _lock_and_refresh(lesson).status != Status.RETIRED:
        raise Conflict("not_retired", _("This lesson is not retired."))
    _save_and_fill_slots(lesson, status=Status.WAITING, retired_for="", **_build_trial_reset())
