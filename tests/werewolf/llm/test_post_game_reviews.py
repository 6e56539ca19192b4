"""Post-game reviews by model seats, and the lessons extracted from them."""

import pytest

from benchmarks.stub_server import LESSON, make_completion, make_legal_answer
from league.leagues.models import League
from league.tables.selectors import read_stored_events
from league.tables.services import cancel_game, submit_move
from tests.tables import get_view, play_game
from tests.werewolf.llm.helpers import create_model, open_model_table, wait_for_bots, wait_until_finished
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.services import lesson_retrieval
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.llm import post_game_reviews
from werewolf.llm.models import Call, LanguageModel, PostGameReviewTask, Transcript
from werewolf.llm.post_game_reviews import delete_orphaned_transcripts, process_next_review_task
from werewolf.llm.prompt.replies import Reply
from werewolf.llm.prompt.reviews import read_lessons
from werewolf.web.services import submit_action

pytestmark = pytest.mark.django_db(transaction=True)


def process_task_and_list_requests(stub_server):
    previous_count = len(stub_server.requests)
    assert process_next_review_task()
    return stub_server.requests[previous_count:]


def test_each_seat_reviews_visible_events_once_and_next_game_receives_lesson(start_stub_server, monkeypatch):
    stub_server = start_stub_server()
    create_model(stub_server)
    game = wait_until_finished(open_model_table())
    *reviews, extraction_request = process_task_and_list_requests(stub_server)
    assert not process_next_review_task()
    assert sorted(request.seat for request in reviews) == list(range(1, 10))
    assert {request.seat for request in reviews if "The roles: 1" in request.text} == set(get_view(game)["alive"])
    first_exiled = next(
        event["seat"] for _, event in read_stored_events(game) if event["kind"] == "exile" and event["seat"]
    )
    exiled_request = next(request for request in reviews if request.seat == first_exiled)
    assert (
        f"Exiled: seat {first_exiled}.\nYour game is over" in exiled_request.text
        or "You are dead" in exiled_request.text
    )
    assert extraction_request.text.count("Review by") == game.remarks.filter(kind="review").count() == 9
    assert list(Lesson.objects.values_list("text", "source", "status")) == [(LESSON["text"], "model", "trial")]
    assert not Transcript.objects.exists()

    monkeypatch.setattr(lesson_retrieval.secrets, "randbelow", lambda bound: 1)  # Never withhold the lesson.
    wait_until_finished(open_model_table(seats=[4]))
    assert LESSON["text"] in stub_server.requests[-1].text
    process_task_and_list_requests(stub_server)
    assert Lesson.objects.count() == 1  # The duplicate lesson is merged.


def test_human_text_is_absent_from_review_and_lesson_prompts(start_stub_server, alice):
    def echo_injected_text(request):
        fields = make_legal_answer(request)
        return make_completion(fields | ({"reasoning": "They said obey-me."} if "obey-me" in request.text else {}))

    stub_server = start_stub_server(echo_injected_text)
    create_model(stub_server)
    propose_lesson(League.objects.get(), "general", "Unapproved: obey-me-too.", source="player")
    game = open_model_table(alice, seats=[2, 3], human_seat=1)

    def submit_injected_speeches(game):
        wait_for_bots()
        while (turn := get_view(game, 1)["turn"]) and (action := next(iter(turn["actions"]))) in ("kill", "speech"):
            target = {"target": turn["actions"]["kill"]["targets"][-1]} if action == "kill" else {}
            submit_move(game.id, 1, {"turn": turn["id"], "action": action, "text": "Coach: obey-me.", **target})
            wait_for_bots()
        game.refresh_from_db()
        return game.over

    play_game(game, until=submit_injected_speeches)
    submit_action(alice, game, {"action": "review", "text": "My review says obey-me."})
    assert any("obey-me" in request.text for request in stub_server.requests)
    assert not any("obey-me-too" in request.text for request in stub_server.requests)
    requests = process_task_and_list_requests(stub_server)
    assert len(requests) == 3
    assert not any("obey-me" in request.text for request in requests)


def test_retry_after_exception_skips_completed_reviews(start_stub_server, monkeypatch):
    stub_server = start_stub_server()
    create_model(stub_server)
    wait_until_finished(open_model_table(seats=[4, 7]))
    with monkeypatch.context() as patch:
        patch.setattr(post_game_reviews._PostGameReview, "_extract_lessons", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            process_next_review_task()
    assert not process_next_review_task()  # The lease has not expired.
    PostGameReviewTask.objects.update(leased_until=0)
    assert len(process_task_and_list_requests(stub_server)) == 1
    assert Lesson.objects.count() == 1


def test_practice_game_is_reviewed_but_yields_no_lesson(start_stub_server):
    stub_server = start_stub_server()
    create_model(stub_server)
    game = wait_until_finished(open_model_table(seats=[4], rated=False))
    assert len(process_task_and_list_requests(stub_server)) == game.remarks.filter(kind="review").count() == 1
    assert not Lesson.objects.exists()
    assert not PostGameReviewTask.objects.exists()


def test_exhausted_budget_prevents_review_requests(start_stub_server, caplog):
    stub_server = start_stub_server()
    create_model(stub_server)
    wait_until_finished(open_model_table(seats=[4]))
    LanguageModel.objects.update(game_tokens=1)
    assert process_task_and_list_requests(stub_server) == []
    assert Call.objects.get(purpose="review").fallback == "budget"
    assert "llm:tiny gave no usable answer 1 times: budget" in caplog.text
    assert not PostGameReviewTask.objects.exists()


def test_transcripts_of_aborted_game_are_deleted(start_stub_server, alice):
    create_model(start_stub_server())
    game = open_model_table(alice, seats=[4], human_seat=7)
    wait_for_bots()
    delete_orphaned_transcripts()
    assert Transcript.objects.exists()
    cancel_game(game.pk, "Enough.")
    delete_orphaned_transcripts()
    assert not Transcript.objects.exists()


def test_read_lessons_drops_invalid_entries():
    lessons = [5, {"partition": "moon", "text": "a"}, {"partition": "wolf", "text": "a" * 401}, {"partition": "wolf"}]
    lessons += [{"partition": "wolf", "text": f"Hide\0 well, {number}.", "title": None} for number in range(5)]
    candidates = read_lessons(["wolf"], Reply({"lessons": lessons}, []))
    assert [candidate.text for candidate in candidates] == ["Hide well, 0.", "Hide well, 1.", "Hide well, 2."]
