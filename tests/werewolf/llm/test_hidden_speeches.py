"""A hidden speech's words are removed from models' reasoning, speeches, reviews and lessons."""

from importlib import import_module

import pytest
from django.apps import apps

from benchmarks.stub_server import FILLER, make_completion, make_legal_answer
from league.moderation.services import hide_speech
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from league.tables.services import submit_move
from tests.tables import get_view, play_game
from tests.werewolf.llm.helpers import create_model, open_model_table, wait_for_bots, wait_until_finished
from werewolf.knowledge.models import Lesson, Remark
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.llm.post_game_reviews import process_next_review_task

pytestmark = pytest.mark.django_db(transaction=True)

ADDRESS = "Ann lives at 12 Elm Road"
PARAPHRASE = "her home is on the elm street"


@pytest.fixture
def game(start_stub_server):
    """A finished game in which one speech states `ADDRESS`, and every later reply quotes or paraphrases it."""

    def build_reply(request):
        answer, has_heard = make_legal_answer(request), "elm" in request.text.lower()
        if "lessons" in answer:
            answer["lessons"] = [{"partition": "general", "title": "Home", "text": PARAPHRASE}]
        elif has_heard:
            answer["reasoning"] = f"I noted that {PARAPHRASE}."
        if "Speak to the table, in" in request.question or "review your own play" in request.question:
            answer["text"] = "Somebody mentioned 12 Elm Road." if has_heard else ADDRESS
        return make_completion(answer)

    create_model(start_stub_server(build_reply))
    game = wait_until_finished(open_model_table(seats=[1, 2, 3, 7, 8]))
    process_due_reviews()
    return game


def find_address_index(game):
    return next(index for index, (_, event) in enumerate(read_stored_events(game)) if event.get("text") == ADDRESS)


def list_leaking_urls(client, game):
    paths = [f"/werewolf/{game.pk}/{page}" for page in ("", "replay/", "review/")]
    paths += [f"/api/v1/werewolf/games/{game.pk}/{call}" for call in ("", "review/")]
    responses = {path: client.get(path, follow=True) for path in [*paths, "/leagues/open/evolution/"]}
    assert {response.status_code for response in responses.values()} == {200}
    return [path for path, response in responses.items() if "Elm Road" in response.text or PARAPHRASE in response.text]


def test_hiding_removes_later_model_text_and_keeps_earlier_reasoning(game, operator, client):
    assert process_next_review_task()
    unrelated_lesson = propose_lesson(game.league, "general", "Count the ballots.", source="model").lesson
    client.force_login(operator)
    assert len(list_leaking_urls(client, game)) >= 4
    hide_speech(operator, game, find_address_index(game))
    assert list_leaking_urls(client, game) == []
    assert list(Lesson.objects.filter(topic="")) == [unrelated_lesson]
    assert Remark.objects.filter(kind="reasoning").exclude(text="").exists()


def test_text_stored_after_hiding_is_redacted(game, operator, alice, bob, client):
    hide_speech(operator, game, find_address_index(game))
    assert process_next_review_task()
    client.force_login(operator)
    late_reasoning = Remark.objects.create(game=game, seat=1, kind="reasoning", turn=1, text=PARAPHRASE)
    for seat, account in ((4, alice), (5, bob)):
        game.seats.filter(number=seat).update(bot="", player=account.player)
    reviews = [
        Remark.objects.create(game=game, seat=seat, kind="review", text=text)
        for seat, text in ((4, "So, 12 Elm Road!"), (5, "Good game."))
    ]
    assert [remark.text for remark in (late_reasoning, *reviews)] == ["", "", "Good game."]
    assert not Lesson.objects.filter(topic="").exists()
    assert list_leaking_urls(client, game) == []


def test_migration_redacts_games_hidden_by_earlier_release(game):
    propose_lesson(game.league, "general", "Visit 12 Elm Road.", source="model")
    Game.objects.update(hidden=[find_address_index(game)])
    import_module("werewolf.knowledge.migrations.0004_admissions_and_partitions").redact_hidden_speeches(apps, None)
    assert set(Remark.objects.values_list("text", flat=True)) == {""}
    assert not Lesson.objects.filter(topic="").exists()


def test_speech_hidden_during_game_is_absent_from_later_prompts(start_stub_server, alice, operator):
    def build_reply(request):
        answer = make_legal_answer(request)
        if answer.get("text", "").startswith("Let us kill") and FILLER not in request.text:
            answer |= {"target": 9, "text": "Let us kill seat 9 tonight."}  # Seat 7 must survive the first night.
        return make_completion(answer)

    stub_server = start_stub_server(build_reply)
    create_model(stub_server)
    game = open_model_table(alice, seats=[1, 2, 3], human_seat=7)

    def play_until(condition):
        play_game(game, until=lambda game: wait_for_bots() or game.refresh_from_db() or game.over or condition())

    play_until(lambda: "speech" in (get_view(game, 7)["turn"] or {}).get("actions", ()))
    submit_move(game.pk, 7, {"turn": get_view(game, 7)["turn"]["id"], "action": "speech", "text": ADDRESS})
    play_until(lambda: any(ADDRESS in request.text for request in stub_server.requests) and get_view(game, 7)["turn"])
    hide_speech(operator, game, find_address_index(game))
    stub_server.requests.clear()
    play_until(lambda: False)
    assert stub_server.requests
    assert not any(ADDRESS in request.text for request in stub_server.requests)
