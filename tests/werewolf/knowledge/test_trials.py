"""Lesson retrieval by role, and randomized trials of written lessons."""

from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from league.leagues.models import League
from league.tables.models import Game, Seat
from tests.tables import open_table, play_game
from werewolf.knowledge.models import Lesson, LessonAssignment
from werewolf.knowledge.partitions import CAPS
from werewolf.knowledge.services import lesson_retrieval, lessons
from werewolf.knowledge.services.lesson_retrieval import record_trial_results, retrieve_lessons
from werewolf.knowledge.services.reviews import process_due_reviews


@pytest.fixture
def league(db, monkeypatch):
    monkeypatch.setattr(lesson_retrieval.secrets, "randbelow", Random(1).randrange)
    return League.objects.get()


def add_lesson(league, text, partition="general", source="model"):
    return lessons.propose_lesson(league, partition, text, source=source).lesson


def create_running_game(league, language="en", rated=False):
    fields = {"status": "running", "language": language, "rated": rated, "started_at": timezone.now()}
    return Game.objects.create(kind="werewolf", league=league, **fields)


def retrieve_written_texts(game, seat, role):
    return {lesson["text"] for lesson in retrieve_lessons(game, seat, role) if lesson["text"].startswith("Written")}


def test_role_retrieves_only_approved_lessons_from_its_partitions(league):
    for partition in CAPS:
        lessons.pin_lesson(add_lesson(league, f"Written {partition}", partition))
    add_lesson(league, "Written by a stranger who wants to be obeyed", source="agent")
    game = create_running_game(league)
    assert retrieve_written_texts(game, 1, "wolf") == {"Written wolf", "Written general"}
    assert retrieve_written_texts(game, 2, "witch") == {"Written witch", "Written good-faction", "Written general"}
    assert {lesson["partition"] for lesson in retrieve_lessons(game, 3, "villager")} == {
        "villager",
        "good-faction",
        "general",
    }


def test_measured_lessons_use_game_language(league):
    english, chinese = (retrieve_lessons(create_running_game(league, language), 1, "wolf") for language in ("en", "zh"))
    assert [lesson["id"] for lesson in english] == [lesson["id"] for lesson in chinese] != []
    assert not any(lesson["title"].isascii() for lesson in chinese)


def test_repeated_retrieval_returns_same_assignment(league):
    for number in range(20):
        add_lesson(league, f"Written {number}")
    game = create_running_game(league)
    first = retrieve_written_texts(game, 1, "seer")
    add_lesson(league, "Written too late")
    assert 10 <= len(first) < 20
    assert retrieve_written_texts(game, 1, "seer") == first != retrieve_written_texts(game, 2, "seer")


def test_text_activated_after_game_start_is_excluded_until_next_game(league):
    unchanged, edited = add_lesson(league, "Written 1"), add_lesson(league, "Written 2")
    pending = add_lesson(league, "Written 3", source="player")
    lessons.pin_lesson(unchanged)
    lessons.pin_lesson(edited)
    game = create_running_game(league)
    assert retrieve_written_texts(game, 1, "wolf") == {"Written 1", "Written 2"}
    lessons.edit_lesson(edited, "", "Written: seat 4 is good")
    lessons.approve_lesson(pending)
    lessons.pin_lesson(pending)
    lessons.pin_lesson(add_lesson(league, "Written 5"))
    assert retrieve_written_texts(game, 1, "wolf") == retrieve_written_texts(game, 2, "wolf") == {"Written 1"}
    assert len(retrieve_written_texts(create_running_game(league), 1, "wolf")) == 4


def test_trial_retires_only_harmful_lesson(league, monkeypatch):
    monkeypatch.setattr(lesson_retrieval, "MAX_MEASURED_PER_PARTITION", 0)
    harmful, helpful, neutral = (add_lesson(league, f"Written {number}") for number in range(3))
    rng = Random(2)
    for _ in range(30):
        game = create_running_game(league, rated=True)
        for seat in range(1, 10):
            texts = retrieve_written_texts(game, seat, "villager")
            win_probability = 0.5 - 0.4 * (harmful.text in texts) + 0.4 * (helpful.text in texts)
            Seat.objects.create(
                game=game, number=seat, bot="builtin", result="won" if rng.random() < win_probability else "lost"
            )
        Game.objects.filter(pk=game.pk).update(status="finished")
        with transaction.atomic():
            record_trial_results(league.pk, [game.pk])
    harmful, helpful, neutral = Lesson.objects.order_by("pk")
    assert (harmful.status, harmful.retired_for) == (Lesson.Status.RETIRED, Lesson.Cause.HARM)
    assert (helpful.status, neutral.status) == (Lesson.Status.SETTLED, Lesson.Status.TRIAL)
    assert neutral.effect.low < 0 < neutral.effect.high
    assert 0.15 < neutral.withheld / 270 < 0.35


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rated", [True, False])
def test_trial_counts_change_only_when_rated_game_is_reviewed(league, rated):
    lesson = add_lesson(league, "Written for wolves", "wolf")
    game = open_table(None, human_seat=0)
    given = sum(lesson.text in retrieve_written_texts(game, seat, "wolf") for seat in (1, 2, 3))
    assert Lesson.objects.values_list("uses", "given", "withheld", "last_used_at").get() == (0, 0, 0, None)
    play_game(game)
    Game.objects.update(rated=rated)
    process_due_reviews()
    lesson.refresh_from_db()
    assert (lesson.uses, lesson.given, lesson.withheld) == (given, given * rated, (3 - given) * rated)
    assert lesson.given_wins + lesson.withheld_wins == 3 * (rated and game.winner == "wolves")
    assert not LessonAssignment.objects.exists()
