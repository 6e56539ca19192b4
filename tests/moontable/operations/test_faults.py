"""A short run of the fault-injection harness, and checks that it and the endurance benchmark can fail."""

import json
import subprocess
import sys
from functools import partial

import pytest
from django.db import connection, transaction
from django.db.models import F

from benchmarks import endurance
from benchmarks.faults.agents import SeatLog
from benchmarks.faults.audit import audit_database
from benchmarks.faults.scenarios import RoomLog
from league.accounts.guests import create_guest
from league.ratings.models import Change, Result, Standing
from league.rooms.models import Message, RoomTable
from league.rooms.services.lifecycle import get_or_open_room
from league.tables.models import Game, Seat, Step
from league.tables.selectors import iterate_replay
from tests.server_process import ROOT
from tests.tables import create_finished_game, get_view
from werewolf.knowledge.models import KnowledgeBase, Review
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.web.models import Vote


@pytest.mark.slow
def test_games_survive_kills():
    """On PostgreSQL it runs two servers, and the third fault also crashes the database."""
    size = ["--kills", "3", "--postgres"] if connection.vendor == "postgresql" else ["--kills", "1"]
    command = [sys.executable, "-m", "benchmarks.faults", "--tables", "3", "--json", *size]
    run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
    result = json.loads(run.stdout)
    assert result["problems"] == []
    assert result["servers_killed"] == int(size[1])
    assert result["werewolf_games_of_12"] and result["bidding_games_of_2"] and result["rematches"]


@pytest.mark.usefixtures("textbook_bots")
def test_audit_detects_each_kind_of_corruption(alice):
    game = create_finished_game(alice, human_seat=4)
    process_due_reviews()
    match = game.game_type.create_match(game)
    sent = {
        match.turns[step.seat].id: step.data
        for step in iterate_replay(game, match)
        if (step.seat, step.action) == (4, "move")
    }
    seat_log = SeatLog(str(game.id), 4, get_view(game, 4)["events"], sent, set(sent))
    room, guest = get_or_open_room(game), create_guest("Ada", "en")
    Message.objects.create(table=game.room_table, author=alice.player, text="Good game")
    Seat.objects.filter(player=alice.player).update(player=guest.player)
    Standing.objects.filter(player=alice.player).update(player=guest.player)
    run_audit = partial(audit_database, [seat_log], [RoomLog([str(game.id)], ["Ada"], ["Good game"])])
    assert run_audit() == []

    own_moves = Step.objects.filter(seat=4, action="move").order_by("number")

    def duplicate_move():
        step = own_moves.first()
        Step.objects.filter(number=step.number + 1).update(seat=4, action="move", data=step.data)

    corruptions = {
        "lost or doubled": lambda: Step.objects.filter(number__gte=own_moves.last().number).delete(),
        "does not replay": duplicate_move,
        "never sent": lambda: Step.objects.filter(number=own_moves.last().number).update(action="timeout", data="null"),
        "not the events stored": lambda: Step.objects.filter(number=1).update(events="[]"),
        "stuck or faulted": lambda: Game.objects.update(status="running"),
        "is not stored": Game.objects.all().delete,
        "never played": lambda: Game.objects.create(kind="werewolf", league=game.league),
        "the AI failed": lambda: Step.objects.filter(action="move").exclude(seat=4).update(action="timeout"),
        "rematches": lambda: RoomTable.objects.create(
            game=Game.objects.create(kind="werewolf", league=game.league), room=room, number=2
        ),
        "guests are not each seated": lambda: Seat.objects.filter(number=4).update(player=alice.player),
        "one account for each guest": lambda: create_guest("Ada", "en"),
        "messages": lambda: Message.objects.all().delete(),
        "ballots": lambda: Vote.objects.first().delete(),
        "rated results": lambda: Result.objects.all().delete(),
        "one change of rating": lambda: Change.objects.first().delete(),
        "standings": lambda: Standing.objects.update(games=F("games") + 1),
        "not reviewed": lambda: Review.objects.update(state="due"),
        "learned from": lambda: KnowledgeBase.objects.update(games=F("games") + 1),
    }
    for expected_message, corrupt in corruptions.items():
        with transaction.atomic():
            corrupt()
            assert any(expected_message in problem for problem in run_audit()), expected_message
            transaction.set_rollback(True)


def test_endurance_benchmark_reports_growth_after_warm_up(db):
    def list_problems(server_sizes, worker_sizes):
        sizes = zip(server_sizes, worker_sizes, strict=True)
        return endurance.list_problems([{"server_mb": server, "worker_mb": worker} for server, worker in sizes])

    assert list_problems([100, 150, 151], [50, 90, 90]) == []
    assert "server_growth_mb is 11" in list_problems([100, 150, 161], [50, 90, 90])[0]
    assert "worker_growth_mb is 11" in list_problems([100, 150, 151], [50, 90, 101])[0]
