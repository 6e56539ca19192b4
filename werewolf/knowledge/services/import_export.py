"""Import and export of `knowledge.json`. Each entry has a partition, a text and an optional title.

Timestamps are milliseconds since the Unix epoch.
"""

import codecs
import json
import re
from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import batched
from typing import IO, Annotated, Any

import msgspec
from django.db.models import Count, Max, Sum
from django.db.models.functions import Length

from league.bulk_writes import save_instances
from league.cpu_budget import cpu_budget
from league.errors import ServiceError
from league.leagues.models import League
from league.write_pacing import WritePacer
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.review_lessons import format_moment_url
from werewolf.knowledge.selectors import list_measured_lessons
from werewolf.knowledge.services.generations import get_or_create_knowledge_base, load_current_parameters
from werewolf.knowledge.services.lessons import (
    clean_lesson_text,
    fill_slots,
    list_partition_lessons,
    lock_lessons,
    replace_pending_text,
)
from werewolf.knowledge.similarity import DuplicateIndex, compute_fingerprint
from werewolf.knowledge.topics import LANGUAGES, Counts, load_topics

# An import cannot take a league's exportable lessons beyond these limits, so that any export fits in `MAX_FILE_BYTES`:
# JSON needs up to six bytes for a character, and about 250 for the other fields of an entry.
MAX_LEAGUE_LESSONS = 100_000
MAX_LEAGUE_CHARACTERS = 20_000_000
MAX_FILE_BYTES = 160 * 2**20
WRITE_BATCH_SIZE = 40

_EXPORTED_STATUSES = (*Lesson.IN_PLAY, Lesson.Status.WAITING)
_ERROR_LOCATION = re.compile(r"(.*) - at `\$\.(\w+)\[(\d+)\]\.?(\w*)`", re.DOTALL)

Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=250e12)]
WholeNumber = Annotated[int, msgspec.Meta(ge=0, le=10**12)]


class _Evidence(msgspec.Struct):
    topic: str
    hits: tuple[WholeNumber, WholeNumber]
    cases: tuple[WholeNumber, WholeNumber]


class Entry(msgspec.Struct, rename="camel"):
    partition: str
    text: str
    title: str | None = None
    uses: WholeNumber | None = None
    last_used: Milliseconds | None = None
    created_at: Milliseconds | None = None
    evidence: Any = None  # Files from other programs may use this key for anything.

    def read_topic(self) -> tuple[str, Counts] | None:
        """Return the topic and its counts if they generate `text`. Otherwise the entry is imported as plain text."""
        if self.evidence is None:
            return None
        try:
            evidence = msgspec.convert(self.evidence, _Evidence)
        except msgspec.ValidationError:
            return None
        topic, cases = load_topics().get(evidence.topic), list(evidence.cases)
        counts: Counts = {"hits": list(evidence.hits), "cases": cases, "simulated": 0, "imported": sum(cases)}
        if topic is None or topic.partition != self.partition or not topic.has_evidence(counts):
            return None
        if any(hit_count > case_count for hit_count, case_count in zip(evidence.hits, cases, strict=True)):
            return None
        is_generated = any(self.text == topic.format_text(counts, language) for language in LANGUAGES)
        return (evidence.topic, counts) if is_generated else None

    def build_lesson(self, league: League) -> Lesson:
        """Return an unsaved lesson. A timestamp of 0 means unknown."""
        times = {"last_used_at": self.last_used, "created_at": self.created_at}
        counted = self.read_topic()
        return Lesson(
            league=league,
            topic=counted[0] if counted else "",
            counts=counted[1] if counted else {},
            partition=self.partition,
            title=self.title or "",
            text=self.text,
            source=Lesson.Source.IMPORT,
            status=Lesson.Status.WAITING,
            uses=self.uses or 0,
            **{name: datetime.fromtimestamp(value / 1000, UTC) for name, value in times.items() if value},
        )


class _Document(msgspec.Struct):
    entries: list[Entry]
    waiting: list[Entry] = []


def _make_entry_error(path: str, section: str, index: int, detail: str) -> ServiceError:
    label = "entry" if section == "entries" else f"{section} entry"
    return ServiceError("bad_file", f"{path}, {label} {index + 1}: {detail} Nothing was imported.")


def _read_document(file: IO[bytes], path: str) -> _Document:
    try:
        content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ServiceError("bad_file", f"{path} exceeds the size limit of {MAX_FILE_BYTES // 2**20} MB.")
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8).decode(), type=_Document, strict=False)
    except UnicodeDecodeError:
        raise ServiceError("bad_file", f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise ServiceError("bad_file", f"{path} is nested too deeply.") from None
    except msgspec.ValidationError as error:
        if location := _ERROR_LOCATION.fullmatch(str(error)):
            cause, section, index, field = location.groups()
            raise _make_entry_error(
                path, section, int(index), f'"{field}": {cause}.' if field else f"{cause}."
            ) from None
        raise ServiceError("bad_file", f'{path} must be a JSON object with a list named "entries": {error}.') from None
    except msgspec.DecodeError as error:
        raise ServiceError("bad_file", f"{path} is not valid JSON: {error}.") from None


def read_entries(file: IO[bytes], path: str) -> list[Entry]:
    """Return all entries in `file`. Raise `ServiceError`, which names `path`, for the first invalid entry."""
    document = _read_document(file, path)
    for section, entries in msgspec.structs.asdict(document).items():
        for index, entry in enumerate(cpu_budget.iterate_in_slices(entries)):
            entry.partition = entry.partition.strip().lower()
            try:
                entry.title, entry.text = clean_lesson_text(entry.partition, entry.title or "", entry.text)
            except ServiceError as error:
                raise _make_entry_error(path, section, index, str(error.detail)) from None
    return document.entries + document.waiting


def _plan_import(league: League, entries: list[Entry]) -> tuple[list[Entry], dict[int, Entry]]:
    """Return the entries to add, and those that replace a pending lesson by its ID. This only reads the database."""
    indexes: defaultdict[str, DuplicateIndex[int]] = defaultdict(DuplicateIndex)
    for partition in {entry.partition for entry in entries}:
        texts = list_partition_lessons(league.pk, partition).values_list("pk", "text")
        for lesson_id, text in cpu_budget.iterate_in_slices(texts):
            indexes[partition].add(compute_fingerprint(text), lesson_id)
    pending_ids = set(league.lessons.filter(status=Lesson.Status.PENDING).values_list("pk", flat=True))
    totals = league.lessons.filter(status__in=_EXPORTED_STATUSES).aggregate(
        lessons=Count("pk"), characters=Sum(Length("title") + Length("text"), default=0)
    )
    new_entries: list[Entry] = []
    replacements: dict[int, Entry] = {}
    known_topics = _list_known_topics(league)
    for entry in cpu_budget.iterate_in_slices(entries):
        index, fingerprint = indexes[entry.partition], compute_fingerprint(entry.text)
        if topic_and_counts := entry.read_topic():  # A topic has one lesson, whatever its counts and language.
            duplicate_id = 0 if topic_and_counts[0] in known_topics else None
            known_topics.add(topic_and_counts[0])
        else:
            duplicate_id = index.find(fingerprint)
        if duplicate_id is None:
            index.add(fingerprint, 0)  # It has no ID yet.
            new_entries.append(entry)
            totals["lessons"] += 1
            totals["characters"] += len(entry.title or "") + len(entry.text)
            _check_league_limits(totals)
        elif duplicate_id in pending_ids:
            replacements.setdefault(duplicate_id, entry)
    return new_entries, replacements


def _list_known_topics(league: League) -> set[str]:
    return set(league.lessons.exclude(topic="").values_list("topic", flat=True))


def _check_league_limits(totals: dict[str, int]) -> None:
    for unit, limit in (("lessons", MAX_LEAGUE_LESSONS), ("characters", MAX_LEAGUE_CHARACTERS)):
        if totals[unit] > limit:
            detail = f"The league's written lessons would exceed the limit of {limit:,} {unit}. Nothing was imported."
            raise ServiceError("bad_file", detail)


def _insert_lessons(league: League, entries: list[Entry], last_id: int, pacer: WritePacer) -> list[int]:
    """Return the new IDs. Skip the entries that a concurrent import has added with an ID above `last_id`."""
    added_ids: list[int] = []
    concurrent_texts: set[tuple[str, str]] = set()
    for batch in batched(entries, WRITE_BATCH_SIZE, strict=False):
        lessons = [entry.build_lesson(league) for entry in cpu_budget.iterate_in_slices(batch)]
        with pacer.open_transaction():
            lock_lessons(league.pk)
            for lesson_id, partition, text in _list_later_lessons(league.pk, last_id):
                concurrent_texts.add((partition, text))
                last_id = lesson_id
            if any(row.topic for row in lessons):
                known_topics = _list_known_topics(league)
                lessons = [row for row in lessons if row.topic not in known_topics]
            save_instances([row for row in lessons if (row.partition, row.text) not in concurrent_texts])
            for lesson_id, _partition, _text in _list_later_lessons(league.pk, last_id):
                added_ids.append(last_id := lesson_id)
    return added_ids


def _list_later_lessons(league_id: int, last_id: int) -> list[tuple[int, str, str]]:
    lessons = Lesson.objects.filter(league=league_id, pk__gt=last_id)
    return list(lessons.order_by("pk").values_list("pk", "partition", "text"))


def import_lessons(league: League, entries: list[Entry]) -> dict[str, int]:
    """Return the counts. `waiting` is the number of added lessons that are queued because their partition is full.

    The writes are short transactions. If they are interrupted, a second import of the file adds the remainder.
    """
    last_id = Lesson.objects.aggregate(last_id=Max("pk", default=0))["last_id"]
    new_entries, replacements = _plan_import(league, entries)
    pacer = WritePacer()
    added_ids = _insert_lessons(league, new_entries, last_id, pacer)
    for lesson_id, entry in replacements.items():
        with pacer.open_transaction():
            replace_pending_text(lesson_id, entry.title or "", entry.text, Lesson.Source.IMPORT)
    for partition in {entry.partition for entry in entries}:
        with pacer.open_transaction():
            lock_lessons(league.pk)
            fill_slots(league.pk, partition)
    active_ids = set(league.lessons.filter(status__in=Lesson.IN_PLAY).values_list("pk", flat=True))
    return {
        "added": len(added_ids),
        "merged": len(entries) - len(added_ids),
        "waiting": len(set(added_ids) - active_ids),
    }


def _to_milliseconds(value: datetime | None) -> int:
    return round(value.timestamp() * 1000) if value else 0


def _serialize_lesson(lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.public_id,
        "partition": lesson.partition,
        "title": lesson.title,
        "text": lesson.text,
        "uses": lesson.uses,
        "lastUsed": _to_milliseconds(lesson.last_used_at),
        "createdAt": _to_milliseconds(lesson.created_at),
        **(_serialize_topic(lesson) if lesson.topic else {}),
    }


def _serialize_topic(lesson: Lesson) -> dict[str, Any]:
    wordings = {language: lesson.get_wording(language) for language in LANGUAGES}
    return {
        "translations": {language: {"title": title, "text": text} for language, (title, text) in wordings.items()},
        "parameters": lesson.parameter_keys,
        "evidence": {
            "topic": lesson.topic,
            **lesson.counts,
            "moments": [format_moment_url(game_id, event_index) for game_id, event_index in lesson.moments],
        },
    }


def export_lessons(league: League) -> dict[str, list[dict[str, Any]]]:
    """Export approved lessons only, because an import bypasses approval.

    `measured` is informational. An import ignores it, so a file cannot overwrite a league's model parameters.
    """
    measured = list_measured_lessons(load_current_parameters(get_or_create_knowledge_base(league)), league.language)
    lessons = Lesson.objects.filter(league=league).order_by("pk")
    return {
        "entries": [_serialize_lesson(lesson) for lesson in lessons.filter(status__in=Lesson.IN_PLAY)],
        "waiting": [_serialize_lesson(lesson) for lesson in lessons.filter(status=Lesson.Status.WAITING)],
        "measured": [asdict(lesson) for lesson in measured],
    }


def encode_document(document: dict[str, list[dict[str, Any]]]) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()
