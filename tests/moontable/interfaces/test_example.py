"""The example agent, run with the commands in its docstring."""

import json
import subprocess
import sys

import moontable
from examples.agent import Listener
from league.accounts.services import create_token
from league.tables.models import Game
from tests.server_process import ROOT, build_process_environment
from tests.tables import NO_PAUSES, open_table, set_league_settings
from werewolf.rules import list_boards


def run_python(*arguments, **environment):
    command, environment = [sys.executable, *arguments], build_process_environment(**environment)
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)


def test_example_agent_creates_or_joins_a_game_and_finishes_it(site, alice, bob):
    set_league_settings(**NO_PAUSES)
    waiting_game, token = open_table(bob, human_seat=0, open_seats=1, language="zh", rules="club"), create_token(alice)
    for arguments in ([], [str(waiting_game.id)]):
        process = run_python("examples/agent.py", site.url, *arguments, MOONTABLE_TOKEN=token)
        game = Game.objects.get(pk=process.stdout.split()[-1])
        assert game.over and f"Winner: {game.winner or None}." in process.stdout
    assert game == waiting_game
    assert "revoked" in run_python("examples/agent.py", site.url, MOONTABLE_TOKEN="wrong").stderr


def test_example_agent_makes_only_legal_moves_in_a_duel(db):
    duel = run_python(
        "-m",
        "moontable",
        "duel",
        "python:examples.agent:Listener",
        "textbook",
        "--games",
        "30",
        "--workers",
        "1",
        "--json",
    )
    assert json.loads(duel.stdout)["fallbacks"] == 0


def test_example_agent_makes_only_legal_moves_on_every_board():
    for board in list_boards():
        result = moontable.simulate_game({seat: Listener(seed=seat) for seat in board.seats}, board=board.id)
        assert result["fallbacks"] == []
