"""Connects a model player to the database: lessons, budget, call records and the stored conversation."""

import math

from django.db import transaction

from league.tables.models import Game, Seat
from werewolf.knowledge.models import Remark
from werewolf.knowledge.services.lesson_retrieval import RetrievedLesson, retrieve_lessons
from werewolf.knowledge.services.players import load_generation_parameters
from werewolf.llm.catalogue import get_seat_model
from werewolf.llm.models import Call, LanguageModel, Transcript
from werewolf.llm.move_requests import RequestOutcome
from werewolf.llm.player import ModelPlayer, SeatContext
from werewolf.llm.prompt.conversation import Conversation
from werewolf.llm.usage import Budget, record_call, releasing_connection
from werewolf.rules import Move, View


@releasing_connection()
def create_model_player(game: Game, seat: Seat, seed: int) -> ModelPlayer:
    model = get_seat_model(seat)
    parameters = load_generation_parameters(game.league.slug, game.options["generation"])
    seat_context = DatabaseSeatContext(game, seat.number, model)
    return ModelPlayer(
        model.endpoint, parameters, seed, seat.personality, phrases_only=model.phrases_only, seat_context=seat_context
    )


def _get_turn_id(view: View) -> int:
    return view["turn"]["id"] if view["turn"] else 0


class DatabaseSeatContext(SeatContext):
    def __init__(self, game: Game, seat: int, model: LanguageModel) -> None:
        self.budget = Budget(model.name, game)
        self.secret_seconds = game.deal.get("secret_seconds", {}).get(str(seat), math.inf)
        self.turn_seconds = game.options["clocks"]["cap"]
        self._game, self._seat, self._model = game, seat, model

    @releasing_connection()
    def get_lessons(self, role: str) -> list[RetrievedLesson]:
        return retrieve_lessons(self._game, self._seat, role)

    @releasing_connection()
    def load_conversation(self, view: View) -> tuple[Conversation, Move | None]:
        transcript = Transcript.objects.filter(game=self._game.pk, seat=self._seat).first()
        stored_move = transcript.move if transcript and transcript.turn == _get_turn_id(view) else None
        # The stored messages may contain text that a moderator has since hidden.
        if transcript is None or any(event.get("hidden") for event in view["events"]):
            return Conversation(view["language"]), stored_move
        return Conversation.from_json(transcript.conversation), stored_move

    @releasing_connection()
    @transaction.atomic
    def record_turn(
        self, view: View, outcome: RequestOutcome[Move], move: Move, conversation: Conversation | None
    ) -> None:
        lookup, turn = {"game_id": self._game.pk, "seat": self._seat}, _get_turn_id(view)
        record_call(self._game, self._seat, self._model, Call.Purpose.MOVE, outcome)
        if outcome.value and outcome.reply and outcome.reply.reasoning:
            Remark.objects.create(**lookup, kind=Remark.Kind.REASONING, turn=turn, text=outcome.reply.reasoning)
        if conversation:
            state = {"turn": turn, "move": move, "conversation": conversation.to_json()}
            if not Transcript.objects.filter(**lookup, turn__lte=turn).update(**state):
                Transcript.objects.bulk_create([Transcript(**lookup, **state)], ignore_conflicts=True)
