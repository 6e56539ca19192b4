"""The coach's judgement of planted mistakes, luck and a substitute's moves."""

from random import Random
from typing import get_args
from unittest.mock import patch

import pytest
from django.urls import reverse

from benchmarks.coach import play_with_blunder
from league.tables.selectors import read_stored_events
from league.tables.services import leave_game
from tests.tables import get_view, open_table, play_game, run_clock
from werewolf.knowledge.compressed_json import compress_json, decompress_json
from werewolf.knowledge.decision_scoring import compute_verdict, get_finding, list_key_decisions
from werewolf.knowledge.decision_trace import create_choice, trace_decisions
from werewolf.knowledge.finding_text import describe_finding
from werewolf.knowledge.models import Review
from werewolf.knowledge.reports import build_review_report
from werewolf.knowledge.review_lessons import list_review_lessons
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters
from werewolf.players.coaching.findings import FindingKind
from werewolf.rules import DEFAULT_BOARD, Game, SeededChance, Viewer, deal, list_boards

uses_database = pytest.mark.django_db(transaction=True)


def trace_game(game, choices):
    return trace_decisions(game.events, choices, ModelParameters.shipped(), game.options.to_dict(), game.board)


def play_with_moves(account, seat, rewrite_move, seed=1):
    """Finish and review a game in which `rewrite_move` replaces each textbook move of the account's seat."""
    player = make_player("textbook", seat)

    class RewritingPlayer:
        def act(self, view):
            return rewrite_move(player.act(view), view)

    with patch("tests.tables.make_player", return_value=RewritingPlayer()):
        game = play_game(open_table(account, human_seat=seat, pace="instant", seed=seed))
    process_due_reviews()
    return game


def accuse_checked_villager(move, view):
    if view["day"] == 1 and move["action"] == "seer":
        return {"action": "seer", "target": 8}
    if view["day"] == 1 and move["action"] == "speech":
        claims = [{"kind": "role", "role": "seer"}, {"kind": "check", "target": 8, "wolf": True}]
        return {"action": "speech", "text": "I am the seer. Seat 8 is a wolf.", "claims": claims}
    return move


@pytest.mark.parametrize(
    ("role", "expected"), [("seer", "false_check"), ("witch", "strike_on_cleared"), ("villager", "vote_on_seer")]
)
def test_planted_blunder_is_the_first_key_decision(role, expected):
    rng = Random(1)
    while not (result := play_with_blunder(rng, DEFAULT_BOARD, role, "builtin")):
        pass
    game, choices, planted = result
    first = list_key_decisions(trace_game(game, [each for each in choices if each.seat == planted.seat])["decisions"])[
        0
    ]
    assert (first["turn"], get_finding(first)) == (planted.turn, expected)


@pytest.mark.parametrize("board", list_boards(), ids=lambda board: board.id)
def test_random_moves_are_judged_on_every_board_and_blind_choices_are_neutral(board):
    game = Game(board.parse_options("club"), deal(Random(1), board), SeededChance(1), board=board)
    players = {seat: (make_player("random", seat), Viewer(game, seat)) for seat in board.seats}
    choices = []
    while not game.over:
        seat = next(iter(game.turns))
        move = players[seat][0].act(players[seat][1].view())
        choices.append(create_choice(game, seat, move))
        game.move(seat, move)
    decisions = trace_game(game, choices)["decisions"]
    assert all(-100 <= decision["change"] <= 100 for decision in decisions)
    assert any(map(get_finding, decisions))
    first_checks = [each for each in decisions if (each["phase"], each["day"]) == ("night-seer", 1)]
    assert all(compute_verdict(each) == "neutral" for each in first_checks if each["move"]["target"])


def test_every_finding_has_a_description():
    kinds = get_args(FindingKind.__value__)
    assert len({describe_finding(kind)["text"] for kind in kinds}) == len(kinds)


@uses_database
def test_false_check_is_the_big_mistake_and_becomes_a_costly_habit(client, alice):
    client.force_login(alice)
    reports = []
    for seed in (1, 2):
        game = play_with_moves(alice, 4, accuse_checked_villager, seed)
        reports.append(client.get(reverse("api-werewolf-review", args=[game.pk])).json())
    seat = reports[0]["seats"][3]
    first = seat["decisions"][seat["mattered_most"][0]]
    assert first == reports[0]["biggest_mistake"]
    assert (first["verdict"], first["agreed"], first["lessons"][0]["key"]) == ("blunder", False, "false_check")
    assert first["chance_change"] < -5
    league_texts = {lesson.text for lesson in list_review_lessons(game.league_id, "en")}
    praised = next(
        each for seat in reports[1]["seats"] for each in seat["decisions"] if each["lessons"] and not each["finding"]
    )
    assert praised["lessons"][-1]["text"] in league_texts
    assert reports[0]["your_costliest_habits"] == []
    assert reports[1]["your_costliest_habits"][0].items() >= {"finding": "false_check", "games": 2}.items()
    for url in (reverse("werewolf-review", args=[game.pk]), alice.player.get_absolute_url()):
        assert "In 2 of your last 2 games" in client.get(url).text
    client.logout()
    assert "costliest" not in client.get(alice.player.get_absolute_url()).text


@uses_database
def test_unused_potion_is_a_mistake_that_links_to_its_night(alice):
    def keep_potions(move, _view):
        return {"action": "witch_none"} if move["action"].startswith("witch") else move

    game = play_with_moves(alice, 5, keep_potions)
    decision = build_review_report(game)["seats"][4]["decisions"][0]
    assert (decision["did"], decision["finding"]) == ("Use no potion.", "lost_potion")
    assert read_stored_events(game)[decision["at"]][1]["kind"] == "wolf_target"


@uses_database
def test_substitute_moves_are_marked_and_not_judged_in_new_and_legacy_reviews(client, alice):
    game = open_table(alice, human_seat=4, pace="instant")
    leave_game(alice, game)
    game.refresh_from_db()
    while not game.over:
        run_clock(game)
    process_due_reviews()
    speeches = [event for event in get_view(game)["events"] if event["kind"] == "speech"]
    assert {(event["seat"] == 4, event.get("substitute", False)) for event in speeches} == {
        (True, True),
        (False, False),
    }
    stored = decompress_json(Review.objects.get().packed)
    new_keys = {"change", "merit", "finding", "substitute", "unused_potions"}
    legacy_decisions = [{key: each[key] for key in each.keys() - new_keys} for each in stored["decisions"]]
    client.force_login(alice)
    for decisions in (stored["decisions"], legacy_decisions):
        Review.objects.update(packed=compress_json({**stored, "decisions": decisions}))
        seat = build_review_report(game)["seats"][3]
        assert {(each["verdict"], each["chance_change"]) for each in seat["decisions"]} == {("substitute", None)}
        assert seat["mattered_most"] == []
        assert "Those are not judged" in client.get(reverse("werewolf-review", args=[game.pk])).text
