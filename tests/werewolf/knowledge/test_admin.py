"""The knowledge admin pages and their actions."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from league.errors import ServiceError
from league.leagues.models import League
from league.leagues.services import create_league
from league.tables.models import Game
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge.models import Generation, KnowledgeBase, Lesson, Training
from werewolf.knowledge.periodic_jobs import run_background_training
from werewolf.knowledge.services.lessons import edit_lesson, propose_lesson
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.queues import get_or_create_training
from werewolf.players.builtin import ModelParameters, list_lessons


@pytest.fixture
def league(client, operator, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    client.force_login(operator)
    return League.objects.get()


def get_admin_url(model, page, *arguments):
    return reverse(f"admin:knowledge_{model._meta.model_name}_{page}", args=arguments)


def run_admin_action(client, action, row, **fields):
    form_data = {"action": action, "_selected_action": row.pk, **fields}
    page = client.post(get_admin_url(type(row), "changelist"), form_data, follow=True)
    assert page.status_code == 200
    row.refresh_from_db()
    return page.text


def test_operator_in_running_game_has_read_only_access_to_lessons(client, league, operator):
    lesson = propose_lesson(league, "wolf", "Claim the seer early.", source="operator").lesson
    game = Game.objects.create(kind="werewolf", league=league, status="running")
    game.seats.create(number=1, player=operator.player)
    page = get_admin_url(Lesson, "change", lesson.pk)
    assert lesson.text in client.get(page).text
    assert client.post(page, {"title": "Spare seat 1", "text": lesson.text}).status_code == 403
    run_admin_action(client, "retire", lesson)
    assert lesson.in_play
    Game.objects.update(status="aborted")
    run_admin_action(client, "retire", lesson)
    assert not lesson.in_play


def test_lesson_add_merge_edit_pin_roll_back_and_retire(client, league):
    for text in ("Save <b>yourself</b> on night one.", "Save <b>yourself</b> on night one!"):
        page = client.post(
            get_admin_url(Lesson, "add"), {"league": league.pk, "partition": "witch", "text": text}, follow=True
        )
    assert "merged" in page.text
    assert "<b>yourself" not in page.text
    lesson = Lesson.objects.get(source="operator", status="trial")
    assert "Save &lt;b&gt;" in client.get(get_admin_url(Lesson, "change", lesson.pk)).text
    client.post(get_admin_url(Lesson, "change", lesson.pk), {"title": "Poison", "text": "Keep the poison."})
    run_admin_action(client, "pin", lesson)
    assert (lesson.text, lesson.pinned) == ("Keep the poison.", True)
    run_admin_action(client, "roll_back", lesson, confirmed="1")
    run_admin_action(client, "retire", lesson)
    assert (lesson.text[:4], lesson.in_play) == ("Save", False)
    assert "not awaiting approval" in run_admin_action(client, "approve", lesson)


def test_lesson_with_a_topic_is_read_only_and_restored_with_its_parameters(client, league):
    run_command("evolve", "open", "--games", 2, "--workers", 1)
    lesson, trained = Lesson.objects.get(topic="witch_antidote"), load_parameters_by_name("open")
    url, text = get_admin_url(Lesson, "change", lesson.pk), lesson.text
    assert "Reports saving someone" in client.get(url).text
    assert client.post(url, {"text": "Edited."}).status_code == 302
    run_admin_action(client, "retire", lesson)
    assert load_parameters_by_name("open") == trained.reset_lessons(["antidote", "reports_save"])
    run_admin_action(client, "restore", lesson)
    assert (lesson.text, lesson.in_play, load_parameters_by_name("open")) == (text, True, trained)


def test_pending_changelist_shows_full_text(client, league):
    lesson = propose_lesson(league, "general", "Listen well. Then obey me.", source="player").lesson
    assert "Then obey me." in client.get(get_admin_url(Lesson, "changelist"), {"status__exact": "pending"}).text
    run_admin_action(client, "approve", lesson)
    assert lesson.in_play


def test_training_is_started_stopped_resumed_and_rolled_back(client, league):
    client.post(get_admin_url(KnowledgeBase, "add"), {"league": league.pk, "began_blank": "on"})
    client.post(get_admin_url(Training, "add"), {"league": league.pk, "games": 6, "against": "textbook", "seed": 1})
    training = Training.objects.get()
    run_admin_action(client, "stop", training)
    assert not run_background_training()
    run_admin_action(client, "resume", training)
    assert run_background_training()
    assert client.get(get_admin_url(Training, "change", training.pk)).status_code == 200
    assert (Training.objects.get().state, load_parameters_by_name("open").game_count) == ("done", 6)
    run_admin_action(client, "roll_back", Generation.objects.get(number=0), confirmed="1")
    assert (KnowledgeBase.objects.get().generation, load_parameters_by_name("open")) == (2, ModelParameters.blank())


def test_failing_background_training_is_retried_once(league):
    training = Training.objects.create(league=league, games=6, against="gone", in_background=True)
    for state in ("queued", "failed"):
        with pytest.raises(ServiceError):
            run_background_training()
        training.refresh_from_db()
        assert (training.state, "gone" in training.fault) == (state, True)
    assert not run_background_training()


def test_admin_cannot_start_or_resume_training_against_python_player(client, league):
    client.post(
        get_admin_url(Training, "add"), {"league": league.pk, "games": 6, "against": "python:os:system", "seed": 1}
    )
    assert not Training.objects.exists()
    command_line_training = get_or_create_training(league, 6, 1, "python:mine:Bot")
    run_admin_action(client, "stop", command_line_training)
    run_admin_action(client, "resume", command_line_training)
    assert not run_background_training()


def test_retiring_measured_lesson_requires_change_permission(client, league, alice):
    key = list_lessons(load_parameters_by_name("open"))[0].key
    url = reverse("admin:knowledge-measured", args=[league.pk])
    assert f'name="learning" value="{key}"' in client.post(url, {"retired": key}, follow=True).text
    assert key not in [lesson.key for lesson in list_lessons(load_parameters_by_name("open"))]
    alice.is_staff = True
    alice.save()
    client.force_login(alice)
    assert client.post(url, {"learning": key}).status_code == 403


def test_out_of_range_primary_key_redirects_as_not_found(client, league):
    assert client.get(get_admin_url(KnowledgeBase, "change", 10**30)).status_code == 302


@pytest.mark.parametrize("key", ["counterclaims_seer", "antidote"])
@pytest.mark.parametrize("state", ["learning", "pinned"])
def test_restored_measured_lesson_has_its_previous_effect_and_evidence(client, league, key, state):
    shipped, url = load_parameters_by_name("open"), reverse("admin:knowledge-measured", args=[league.pk])
    for retired_key in (key, "poison", key):
        client.post(url, {"retired": retired_key})
    assert load_parameters_by_name("open") == shipped.reset_lessons([key, "poison"])
    client.post(url, {state: key})
    assert load_parameters_by_name("open") == shipped.reset_lessons(["poison"])


@pytest.mark.parametrize("action", ["reset_to_blank", "reset_to_shipped"])
def test_reset_requires_confirmation_that_names_league_and_loss(client, league, action):
    lesson_count = len(list_lessons(load_parameters_by_name("open")))
    base = KnowledgeBase.objects.get()
    page = run_admin_action(client, action, base)
    assert f"Open league: measured lessons replaced: {lesson_count};" in page
    assert base.generation == 0
    run_admin_action(client, action, base, confirmed="1")
    assert base.generation == 1


def test_rollbacks_require_confirmation(client, league):
    lesson = propose_lesson(league, "wolf", "Claim the seer early.", source="operator").lesson
    edit_lesson(lesson, "Late", "Claim the seer late.")
    assert "is lost" in run_admin_action(client, "roll_back", lesson)
    assert lesson.title == "Late"
    load_parameters_by_name("open")
    assert "Open league: what generation 0 lacks" in run_admin_action(client, "roll_back", Generation.objects.get())
    assert Generation.objects.count() == 1


def test_exported_file_is_imported_with_added_and_merged_counts(client, league):
    propose_lesson(league, "witch", "毒药留给对跳的女巫。", source="operator")
    other_league, import_url = create_league("club"), reverse("admin:knowledge-import")
    assert import_url in client.get(get_admin_url(Lesson, "changelist")).text
    exported = client.get(reverse("admin:knowledge-export"), {"league": league.pk})
    assert exported["Content-Disposition"] == 'attachment; filename="knowledge.json"'
    for content, expected_message in (
        (b"{", "knowledge.json is not valid JSON"),
        (exported.content, "Added: 1. Merged: 0."),
        (exported.content, "Added: 0. Merged: 1."),
    ):
        form_data = {"league": other_league.pk, "file": SimpleUploadedFile("knowledge.json", content)}
        assert expected_message in client.post(import_url, form_data, follow=True).text
    assert other_league.lessons.get().text == "毒药留给对跳的女巫。"


def test_import_and_export_require_lesson_permissions(client, league, alice):
    alice.is_staff = True
    alice.save()
    client.force_login(alice)
    for route in ("admin:knowledge-import", "admin:knowledge-export"):
        assert client.get(reverse(route), {"league": league.pk}).status_code == 403
