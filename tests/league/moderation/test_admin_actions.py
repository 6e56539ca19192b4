"""The admin's list of games, and the moderation actions on it and on a game's page."""

import re
import time
from unittest.mock import patch

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.moderation.admin import game_list
from league.moderation.admin import games as games_admin
from league.ratings.models import Result, Standing
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from tests.league.moderation.helpers import (
    GAME_LIST_URL,
    SPEECH,
    WOLF_MESSAGE,
    create_client,
    create_game_after_speech,
    create_game_at_night,
    create_half_revealed_match,
    get_admin_url,
    submit_action_form,
)
from tests.tables import create_finished_game, get_view, open_table
from werewolf.knowledge.periodic_jobs import review_games


def list_games(client, **query):
    return list(client.get(GAME_LIST_URL, query).context["cl"].result_list)


def update_game(game, **columns):
    Game.objects.filter(pk=game.pk).update(**columns)


def list_audit_messages():
    return list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True))


def find_speech_index(page, text):
    """Return the `speech_index` in the hide form of the speech that contains `text`."""
    return re.search(rf'{text}.*?name="speech_index" value="(\d+)"', page, re.DOTALL)[1]


def test_game_list_orders_by_urgency(operator_client, alice, bob):
    waiting = open_table(alice, open_seats=1)
    running, idle, stuck, faulted = (create_game_at_night(alice) for _ in range(4))
    match, finished, now = create_half_revealed_match(alice, bob), create_finished_game(), time.time()
    update_game(idle, moved_at=now - 25 * 60)
    update_game(stuck, due_at=now - 300)
    update_game(faulted, fault="KeyError: 3", due_at=None)

    assert list_games(operator_client) == [faulted, stuck, idle, running, match, waiting]
    assert list_games(operator_client, show="needs_attention") == [faulted, stuck]
    assert list_games(operator_client, show="finished") == [finished]
    assert list_games(operator_client, kind="bidding") == [match]
    assert len(list_games(operator_client, show="all")) == 7
    for url in (GAME_LIST_URL, "/admin/"):
        page = operator_client.get(url).text
        assert all(text in page for text in ("Faulted", "Night", "Opening bids", "25 minutes"))
    assert "<strong>2</strong>Needing attention" in page


def test_search_finds_games_of_any_status(operator_client, alice, bob):
    alice_game, _other, finished = create_game_at_night(alice), create_game_at_night(bob), create_finished_game()
    assert list_games(operator_client, q=" ALICE ") == [alice_game]
    assert list_games(operator_client, q=finished.id.hex[:8]) == [finished]
    assert list_games(operator_client, q=f"https://club.example{alice_game.get_absolute_url()}") == [alice_game]
    assert len(list_games(operator_client, q="open")) == 3
    assert list_games(operator_client, q="alice", show="live") == [alice_game]
    with patch.object(game_list, "MAX_SORTED_GAMES", 1):
        assert len(list_games(operator_client, q="open")) == 3
    assert list_games(operator_client, q="nobody") == []
    assert operator_client.get(GAME_LIST_URL, {"q": "a\x00", "show": "\x00", "kind": "\x00"}).status_code < 500


def test_query_count_is_independent_of_game_count(operator_client, alice):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            for url in (GAME_LIST_URL, "/admin/", "/admin/admin/logentry/"):
                assert operator_client.get(url).status_code == 200
        return len(queries)

    def add_game():
        operator_client.post(get_admin_url(create_game_at_night(alice)), {"show_secrets": "1"})

    add_game()
    query_count = count_queries()
    for _ in range(3):
        add_game()
    assert count_queries() == query_count


def test_bulk_abort_requires_reason_and_updates_views(operator_client, alice, bob):
    games, finished = [create_game_at_night(alice), create_half_revealed_match(alice, bob)], create_finished_game()
    selection = {"action": "abort_games", "_selected_action": [game.pk for game in (*games, finished)]}
    url = f"{GAME_LIST_URL}?show=all"
    assert "Abort these games?" in operator_client.post(url, selection).text
    assert "required" in operator_client.post(url, {**selection, "confirmed": "1", "reason": " "}).text
    assert not Game.objects.filter(status="aborted").exists()

    page = operator_client.post(url, {**selection, "confirmed": "1", "reason": "Closing time"}, follow=True).text
    for game in games:
        assert (get_view(game, 1)["status"], get_view(game)["abort_reason"]) == ("aborted", "Closing time")
        assert "Closing time" in operator_client.get(get_admin_url(game)).text
    assert "This game is over." in page
    assert get_view(finished)["status"] == "finished"
    assert list_audit_messages() == ["Aborted: Closing time"] * 2


def test_bulk_action_over_limit_returns_400(operator_client, alice, monkeypatch):
    monkeypatch.setattr(games_admin, "MAX_SELECTED_GAMES", 1)
    selection = [create_game_at_night(alice).pk for _ in range(2)]
    response = operator_client.post(
        GAME_LIST_URL, {"action": "abort_games", "_selected_action": selection, "confirmed": "1", "reason": "x"}
    )
    assert (response.status_code, Game.objects.filter(status="running").count()) == (400, 2)


def test_skip_from_stale_page_is_rejected(operator_client, alice):
    game = create_game_after_speech(alice)
    event_count, turn = (
        operator_client.get(get_admin_url(game)).context["spectator_view"]["n"],
        get_view(game, 1)["turn"],
    )
    assert "Skipped." in submit_action_form(operator_client, game, "skip", expected_event_count=event_count)
    after = get_view(game, 1)
    assert after["turn"] != turn
    assert "moved on" in submit_action_form(operator_client, game, "skip", expected_event_count=event_count)
    assert get_view(game, 1) == after
    assert list_audit_messages() == ["Skipped a turn."]


def test_substitute_takes_human_seat(operator_client, alice, bob):
    game, match = create_game_at_night(alice), create_half_revealed_match(alice, bob)
    assert "already plays" in submit_action_form(operator_client, game, "substitute", seat=2)
    assert "The AI now plays seat 1." in submit_action_form(operator_client, game, "substitute", seat=1)
    assert get_view(game)["status"] == "finished"
    assert "Hand to the AI" not in operator_client.get(get_admin_url(match)).text
    assert "nobody can take over" in submit_action_form(operator_client, match, "substitute", seat=1)


def test_replay_failure_sets_fault_and_retry_clears_it(operator_client, alice):
    game = create_game_at_night(alice)
    update_game(game, deal={}, revision=game.revision + 1)
    assert operator_client.get(get_admin_url(game)).status_code == 200
    assert "stopped by a fault" in operator_client.get(get_admin_url(game)).text

    update_game(game, deal=game.deal)
    operator_client.post(GAME_LIST_URL, {"action": "retry_games", "_selected_action": game.pk})
    assert get_view(game, 1)["turn"]["actions"].keys() == {"kill"}
    assert "has no fault" in submit_action_form(operator_client, game, "retry")


def test_voiding_removes_game_from_ratings(operator_client, alice):
    game = create_finished_game(alice)
    assert Standing.objects.filter(player=alice.player, games=1).exists()
    assert "Voided: Collusion" in submit_action_form(operator_client, game, "void", reason="Collusion")
    assert Result.objects.get().void_reason == "Collusion"
    assert not Standing.objects.filter(player=alice.player, games=1).exists()


def test_hiding_secret_speech_requires_permission_but_public_does_not(operator_client, unprivileged_operator, alice):
    game, unprivileged_client = create_game_after_speech(alice), create_client(unprivileged_operator)
    page = unprivileged_client.get(get_admin_url(game)).text
    assert SPEECH not in page
    speech_index = find_speech_index(page, "You are all fools")
    assert get_view(game)["events"][int(speech_index)]["text"] == SPEECH
    assert "all fools" not in submit_action_form(unprivileged_client, game, "hide", speech_index=speech_index)
    assert "all fools" not in str(get_view(game, 1))

    speech_index = find_speech_index(
        operator_client.post(get_admin_url(game), {"show_secrets": "1"}).text, WOLF_MESSAGE
    )
    assert "permission of its own" in submit_action_form(
        unprivileged_client, game, "hide", speech_index=speech_index, includes_secrets="on"
    )
    assert WOLF_MESSAGE in str(get_view(game, 1))
    submit_action_form(operator_client, game, "hide", speech_index=speech_index, includes_secrets="on")
    game.refresh_from_db()
    assert WOLF_MESSAGE not in str(read_stored_events(game))


@pytest.mark.parametrize(
    ("action_name", "fields", "expected_error"),
    [
        ("abort", {"reason": "x" * 301}, "at most 300"),
        ("abort", {"reason": "two\nlines"}, "one line"),
        ("abort", {"reason": "\x00"}, "Null characters"),
        ("hide", {"speech_index": 10**30}, "no such speech"),
        ("hide", {"speech_index": 0}, "no such speech"),
        ("substitute", {"seat": "one"}, "whole number"),
        ("void", {"reason": "Early"}, "never rated"),
    ],
)
def test_invalid_form_reports_cause_and_changes_nothing(operator_client, alice, action_name, fields, expected_error):
    game = create_game_at_night(alice)
    page = submit_action_form(operator_client, game, action_name, **fields)
    assert expected_error in page
    assert action_name != "abort" or f'value="{fields["reason"]}"' in page
    assert (Game.objects.get().version, list_audit_messages()) == (game.version, [])


def test_finished_game_page_shows_report_tables(unprivileged_operator, alice):
    game = create_finished_game(alice)
    review_games()
    response = create_client(unprivileged_operator).get(get_admin_url(game))
    nights, votes, review = response.context["report_tables"]
    events = [event for _audience, event in read_stored_events(game)]
    check = next(event for event in events if event["kind"] == "check")
    assert any(row[1] == "Seer" and row[2].startswith(f"Checked seat {check['target']}:") for row in nights.rows)
    assert sum(len(row[3].split(", ")) for row in votes.rows) == game.votes.count()
    assert review.rows[0][0] == "Best player"
    assert response.text.count("role-highlighted") == 3
    assert list_audit_messages() == []


def test_waiting_game_page_shows_open_seats(operator_client, alice):
    assert "Open seat" in operator_client.get(get_admin_url(open_table(alice, open_seats=2))).text
