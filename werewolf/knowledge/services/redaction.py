"""Removes the words of a hidden speech from everything that was written about its game.

A model can paraphrase or translate, so its text is removed if it was written after the speech, whatever it says. Text
by a person or an agent is removed only if it quotes the speech; an operator can hide the rest by hand.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from league.tables.models import Game
from league.tables.step_log import read_steps
from werewolf.knowledge.models import Lesson, Remark
from werewolf.knowledge.services.lessons import fill_slots, lock_lessons
from werewolf.knowledge.similarity import contains_quotation

MAX_COMPARED_LESSONS = 200


@dataclass(frozen=True)
class _Speech:
    step_number: int
    seat: int
    text: str


class Redactor:
    """Use it in a transaction that has locked `game`, so that `game.hidden` is current."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._bots = dict(game.seats.exclude(bot="").values_list("number", "bot"))
        events: list[tuple[int, Any]] = [
            (step.number, event) for step in read_steps(game) for _audience, event in step.events
        ]
        self._speeches = {
            index: _Speech(number, event["seat"], event["text"])
            for index, (number, event) in enumerate(events)
            if event.get("text")
        }
        self._hidden_speeches = [self._speeches[index] for index in game.hidden if index in self._speeches]

    def has_quotation(self, text: str) -> bool:
        return any(contains_quotation(text, speech.text) for speech in self._hidden_speeches)

    def must_redact(self, remark: Remark) -> bool:
        if remark.seat in self._bots and any(
            remark.seat == speech.seat or remark.step_count is None or remark.step_count >= speech.step_number
            for speech in self._hidden_speeches
        ):
            return True
        return self.has_quotation(remark.text)

    def list_quoting_model_speeches(self) -> list[int]:
        """Return the event indexes of later speeches by model seats that quote a hidden speech."""
        first_hidden_index = min(self._game.hidden)
        return [
            index
            for index, speech in self._speeches.items()
            if index > first_hidden_index
            and self._bots.get(speech.seat, "").startswith("llm:")
            and self.has_quotation(speech.text)
        ]

    def redact_remarks(self) -> None:
        """Keep the rows, so that a seat cannot submit another review."""
        remarks = self._game.remarks.exclude(text="")
        remarks.filter(pk__in=[remark.pk for remark in remarks if self.must_redact(remark)]).update(text="")

    def delete_lessons(self) -> None:
        """Delete the lessons that models drew from the game, and those of its players that quote a hidden speech."""
        game = self._game
        lock_lessons(game.league_id)
        by_players = Q(author__in=game.seats.values("player"), source__in=[Lesson.Source.PLAYER, Lesson.Source.AGENT])
        # Lessons stored by 0.1.0 have no `game`.
        by_models = Q(game=None, source=Lesson.Source.MODEL)
        later_lessons = game.league.lessons.filter(by_players | by_models, created_at__gte=game.created_at)
        lessons = [
            *Lesson.objects.filter(game=game),
            *(
                lesson
                for lesson in later_lessons.order_by("pk")[:MAX_COMPARED_LESSONS]
                if self.has_quotation(f"{lesson.title} {lesson.text}")
            ),
        ]
        Lesson.objects.filter(pk__in=[lesson.pk for lesson in lessons]).delete()
        for partition in {lesson.partition for lesson in lessons}:
            fill_slots(game.league_id, partition)


def redact_game(game: Game) -> None:
    """Apply `game.hidden`, and extend it with the model speeches that quote it. The caller saves `game`."""
    redactor = Redactor(game)
    redactor.redact_remarks()
    redactor.delete_lessons()
    game.hidden = sorted({*game.hidden, *redactor.list_quoting_model_speeches()})


def prepare_remark(remark: Remark) -> None:
    """Set `step_count` of a new remark, and clear its text if it could repeat a hidden speech."""
    game = Game.objects.get(pk=remark.game_id)
    remark.step_count = game.step_count
    if game.hidden and Redactor(game).must_redact(remark):
        remark.text = ""
