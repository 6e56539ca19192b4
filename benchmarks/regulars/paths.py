"""The three paths by which a league learns from games and then plays them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from typing import NamedTuple, Protocol
from uuid import uuid4

import moontable
from werewolf.players.base import Player
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import ModelParameters
from werewolf.players.policy.pack_night import PackNotes
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.tactics import Playbook
from werewolf.players.regulars.catalogue import Regulars, Sample, get_regular_key
from werewolf.players.regulars.estimation import estimate_league_rates, extend_history, notice_habits
from werewolf.players.regulars.observation import sample_seats
from werewolf.players.regulars.player import RegularsEvidence
from werewolf.players.runner import play
from werewolf.players.simulate import SimulationResult
from werewolf.records import write_records
from werewolf.rules import DEFAULT_BOARD, Event, Game, SeededChance

# These need Django to be set up.
lazy from league.accounts.models import Account
lazy from league.accounts.services import create_account
lazy from league.leagues.services import create_league
lazy from league.tables.live.command_processor import command_processor
lazy from league.tables.selectors import get_snapshot
lazy from league.tables.services import join_game
lazy from werewolf.knowledge.services.reviews import process_due_reviews
lazy from werewolf.web.services import create_table, submit_action

RULES = DEFAULT_BOARD.options.to_dict()


class Table(NamedTuple):
    """`names` and `players` have the scripted seats. The league's AI has the others."""

    seed: int
    language: str
    roles: Mapping[int, str]
    names: Mapping[int, str]
    players: Mapping[int, Player]


class LeaguePath(Protocol):
    def learn_games(self, tables: Iterable[Table]) -> None: ...

    def play_game(self, table: Table) -> list[Event]:
        """Return the events of a game that the league does not learn from."""


class MemoryPath:
    """No database, and the AI's seats share one belief and use no words. It is the fastest."""

    def __init__(self) -> None:
        self._histories: dict[str, list[Sample]] = {}
        self._regulars: Regulars = {}

    def learn_games(self, tables: Iterable[Table]) -> None:
        for table in tables:
            samples = sample_seats(str(table.seed), self.play_game(table), DEFAULT_BOARD, RULES, None)
            for seat in table.names.keys() & samples.keys():
                key = get_regular_key(table.names[seat])
                self._histories[key] = extend_history(self._histories.get(key, []), [samples[seat]])
        league_rates = estimate_league_rates(sample for history in self._histories.values() for sample in history)
        self._regulars = {key: notice_habits(history, league_rates) for key, history in self._histories.items()}

    def play_game(self, table: Table) -> list[Event]:
        parameters, notes = ModelParameters.shipped(), PackNotes()
        game = Game(DEFAULT_BOARD.options, dict(table.roles), SeededChance(table.seed), board=DEFAULT_BOARD)
        names = {str(seat): name for seat, name in table.names.items()}
        evidence = RegularsEvidence(DEFAULT_BOARD, RULES, names, self._regulars)
        belief, players = PublicBelief(evidence, parameters.get_weights(evidence.state.rules)), dict(table.players)
        for seat in table.roles.keys() - players.keys():
            rng = Random(table.seed + seat)
            players[seat] = PolicyPlayer(belief, Playbook(parameters.option_shares, rng), rng, notes)
        fallbacks = play(game, players, table.language)
        assert not fallbacks, fallbacks
        return [event for _audience, event in game.events]


class RecordsPath:
    """`moontable knowledge learn`, then `moontable.simulate_game` with the player `league:SLUG`."""

    def __init__(self) -> None:
        self._slug = create_league(uuid4().hex).slug

    def learn_games(self, tables: Iterable[Table]) -> None:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "games.jsonl")
            write_records(path, [self._simulate_game(table, "builtin")["record"] for table in tables])
            command = [sys.executable, "-m", "moontable", "knowledge", "learn", self._slug, path, "--json"]
            subprocess.run(command, check=True, capture_output=True)

    def play_game(self, table: Table) -> list[Event]:
        return self._simulate_game(table, f"league:{self._slug}")["events"]

    def _simulate_game(self, table: Table, player_name: str) -> SimulationResult:
        players = {
            seat: table.players.get(seat) or moontable.player(player_name, table.seed + seat) for seat in table.roles
        }
        result = moontable.simulate_game(
            players, language=table.language, seed=table.seed, roles=table.roles, names=table.names
        )
        assert not result["fallbacks"], result["fallbacks"]
        return result


class LivePath:
    """Accounts at tables with the default settings, through the services, and the worker's review after each game.

    Pauses are skipped. The service gives a joining account a random seat, so the games that teach differ between runs.
    """

    def __init__(self) -> None:
        self._slug = create_league(uuid4().hex).slug

    def learn_games(self, tables: Iterable[Table]) -> None:
        for table in tables:
            self._play_table(table, rated=True)
            while process_due_reviews():
                pass

    def play_game(self, table: Table) -> list[Event]:
        return self._play_table(table, rated=False, pace="instant")

    def _play_table(self, table: Table, **fields: object) -> list[Event]:
        accounts = {
            seat: Account.objects.filter(name_key=get_regular_key(name)).first() or create_account(name, None)
            for seat, name in table.names.items()
        }
        host_seat, *other_seats = accounts
        deal = {"roles": [table.roles[seat] for seat in DEFAULT_BOARD.seats], "seed": str(table.seed)}
        fields |= {"league": self._slug, "language": table.language, "open_seats": len(other_seats)}
        game = create_table(accounts[host_seat], deal=deal, human_seat=host_seat, **fields)
        assert game.rated == fields["rated"]
        scripted_seats = {host_seat: host_seat} | {join_game(accounts[seat], game): seat for seat in other_seats}
        cursors = dict.fromkeys(scripted_seats, 0)
        game.refresh_from_db()
        while not game.over:
            snapshot = get_snapshot(game)
            views = (snapshot.get_view(seat, cursor) for seat, cursor in cursors.items())
            if view := next((view for view in views if view["turn"]), None):
                cursors[view["seat"]], seat = view["n"], scripted_seats[view["seat"]]
                submit_action(accounts[seat], game, {**table.players[seat].act(view), "turn": view["turn"]["id"]})
            else:
                command_processor.process_due_games(max(game.due_at, time.time()))
            game.refresh_from_db()
            assert not game.fault, game.fault
        return get_snapshot(game).get_view(0, 0)["events"]


PATHS: dict[str, type[LeaguePath]] = {"memory": MemoryPath, "records": RecordsPath, "live": LivePath}
