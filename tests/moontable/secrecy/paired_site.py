"""Plays both variants of every table script from the same database state, so that all ids are equal."""

from contextlib import contextmanager
from functools import partial
from operator import attrgetter, itemgetter
from unittest.mock import patch

from django.contrib.contenttypes.models import ContentType
from django.core.cache import cache
from django.db import transaction

from league.accounts.guests import create_guest
from league.accounts.services import create_account
from league.leagues.models import League
from league.rooms.selectors import find_room
from league.rooms.services.chat import post_message
from league.rooms.services.membership import enter_room, join_table
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from tests.moontable.secrecy.fake_clock import FakeClock
from tests.moontable.secrecy.scripts import SPEECH_SECOND, VIEWER_SEAT, TimedMove
from tests.tables import get_view, set_league_settings
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.knowledge.services.players import load_generation_parameters
from werewolf.llm.client.completions import Usage
from werewolf.llm.models import LanguageModel
from werewolf.llm.move_requests import RequestOutcome
from werewolf.llm.prompt.conversation import Conversation
from werewolf.llm.prompt.replies import Reply
from werewolf.llm.seats import DatabaseSeatContext
from werewolf.rules import load_board
from werewolf.web.game_type import WEREWOLF
from werewolf.web.services import create_table, submit_action

SPEECH = {"text": "I pass.", "claims": [], "questions": [], "answers": []}


class ScriptedModelPlayer:
    """Stores what a model seat stores, with usage and reasoning that depend on its role. Its public moves are fixed."""

    def __init__(self, game, seat, seed):
        self._seat_context = DatabaseSeatContext(game, seat.number, LanguageModel.objects.get())

    def act(self, view):
        role, actions = view["role"], view["turn"]["actions"]
        moves = {"kill": {"target": 2}, "seer": {"target": 1}, "sheriff_not": {}, "speech": SPEECH}
        moves["vote"] = {"target": len(role)}
        move = next({"action": action, **fields} for action, fields in moves.items() if action in actions)
        self._seat_context.get_lessons(role)
        self._seat_context.budget.reserve(100 * len(role))
        reply = Reply({}, [f"I am the {role}."])
        outcome = RequestOutcome(move, reply, usage=Usage(100 * len(role)), requests=1, seconds=len(role))
        self._seat_context.record_turn(view, outcome, move, Conversation(view["language"]))
        return move


class PairedSite:
    """The tables are created with one open seat, which each variant fills to start them."""

    def __init__(self, monkeypatch, scripts):
        monkeypatch.setattr("werewolf.web.lineup.create_model_player", ScriptedModelPlayer)
        monkeypatch.setattr(WEREWOLF, "is_slow_bot", lambda seat: False)  # The bot then runs in the caller's thread.
        self.clock, self._scripts = FakeClock(monkeypatch), scripts
        set_league_settings(bot_delay=0)
        LanguageModel.objects.create(name="scripted", provider="zhipu")
        league = League.objects.get()
        self._lesson = propose_lesson(league, "general", "Count the votes.", source=Lesson.Source.OPERATOR).lesson
        Lesson.objects.update(status=Lesson.Status.SETTLED)  # A lesson on trial is withheld at random.
        self.accounts = {seat: create_account(f"player{seat}") for seat in range(1, 12)}
        self.guest = create_guest("Ann")
        self.games = []
        for index, script in enumerate(scripts):
            self.clock.second = index - len(scripts)
            self.games.append(self._create_waiting_table(script))

    @contextmanager
    def start_variant(self, variant_index):
        """Start every table. All changes are rolled back on exit."""
        self.clock.second = 0
        with transaction.atomic():
            _clear_caches()
            self._pending_moves = []
            for game, script in zip(self.games, self._scripts, strict=True):
                roles, moves = script.variants[variant_index]
                Game.objects.filter(pk=game.pk).update(deal={"roles": roles.split(), "seed": "1"})
                join_table(self.accounts[2], game)
                enter_room(self.guest, find_room(game))
                moves = [*moves, *script.common_moves, TimedMove(SPEECH_SECOND, 0, "speech")]
                self._pending_moves += [(move.second, game, move) for move in moves]
                game.refresh_from_db()
            self._pending_moves.sort(key=itemgetter(0))
            try:
                yield
            finally:
                transaction.set_rollback(True)
                _clear_caches()

    def play_until(self, second):
        while self._pending_moves and self._pending_moves[0][0] <= second:
            move_second, game, move = self._pending_moves.pop(0)
            self.clock.advance_to(move_second)
            if move.action == "speech":
                self._make_all_speeches(game)
            elif move.action == "knowledge":
                submit_action(self.accounts[move.seat], game, {"action": "knowledge", "text": self._lesson.public_id})
            else:
                self._submit_move(game, move.seat, {"action": move.action, "target": move.target, "text": move.text})
        self.clock.advance_to(second)

    def _create_waiting_table(self, script):
        model_seat = len(load_board(script.board).seats)
        fields = {"board": script.board, "open_seats": model_seat - 2, "players": {str(model_seat): "llm:scripted"}}
        if script.seats_guest:
            fields["open_seats"] += 1
            fields["spoken"] = True
        game = create_table(self.accounts[VIEWER_SEAT], human_seat=0 if script.seats_guest else VIEWER_SEAT, **fields)
        if script.seats_guest:
            with patch("secrets.choice", partial(min, key=attrgetter("number"))):
                enter_room(self.guest, find_room(game))
        for seat in range(model_seat - 1, 2, -1):
            with patch("secrets.choice", partial(max, key=attrgetter("number"))):
                join_table(self.accounts[seat], game)
        post_message(self.accounts[3], find_room(game), "Good luck!")
        return game

    def _make_all_speeches(self, game):
        while (view := get_view(game))["phase"] == "day-speech":
            self._submit_move(game, view["waiting_for"][0], {"action": "speech", **SPEECH})

    def _submit_move(self, game, seat, move):
        move["turn"] = (get_view(game, seat)["turn"] or {}).get("id")
        account = game.seats.get(number=seat).player.account
        submit_action(account, game, {name: value for name, value in move.items() if value is not None})


def _clear_caches():
    """Both variants must start with the same caches, or their query counts would differ."""
    cache.clear()
    command_processor.sessions.clear()
    ContentType.objects.clear_cache()
    load_generation_parameters.cache_clear()
