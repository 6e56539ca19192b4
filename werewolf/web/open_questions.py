"""The questions that a seat has been asked, with preset answers, for the speech form."""

from typing import TypedDict
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.guests import allow_guests
from league.tables.selectors import get_seat_number, get_snapshot
from werewolf.rules import Question, View
from werewolf.talk import suggest_answers
from werewolf.talk.annotations import list_open_questions
from werewolf.web.selectors import get_visible_table
from werewolf.web.table_rules import get_board


class OpenQuestion(TypedDict):
    asker: int
    question: Question
    phrases: list[str]


@allow_guests
@require_safe
@never_cache
def get_open_questions(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The reply is built from the spectator's view, so it is independent of the seat's role."""
    game = get_visible_table(request.user, game_id)
    view: View = get_snapshot(game).get_view(0)
    open_questions: list[OpenQuestion] = []
    for asker, question in list_open_questions(view["events"], get_seat_number(request.user, game)):
        # A check can be of a seat that has died since.
        alive = None if question["topic"] == "check" else view["alive"]
        suggestions = suggest_answers(question, asker, game.language, board=get_board(game), alive=alive)
        entry: OpenQuestion = {"asker": asker, "question": question, "phrases": [each.text for each in suggestions]}
        if entry not in open_questions:
            open_questions.append(entry)
    return JsonResponse({"questions": open_questions})


urlpatterns = [path("werewolf/<uuid:game_id>/questions/", get_open_questions, name="werewolf-questions")]
