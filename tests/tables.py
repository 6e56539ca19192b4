"""Helpers that create Werewolf games in the database and play them without a server."""

import time
from functools import partial
from random import Random
from unittest.mock import patch

from league.leagues.models import League
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.selectors import get_snapshot
from league.tables.services import submit_move
from werewolf.players import make_player
from werewolf.rules import load_board
from werewolf.web.services import create_table

# Seats 1 to 9.
ROLES = ["wolf", "wolf", "wolf", "seer", "witch", "hunter", "villager", "villager", "villager"]
NO_PAUSES = {"bot_delay": 0, "night_pause": 0, "death_pause": 0}


def set_league_settings(slug="open", **rules):
    """Any field of `LeagueSettingsForm`, such as `timeout=1`, `lineup="textbook"` or `**NO_PAUSES`."""
    league = League.objects.get(slug=slug)
    league.game_settings["werewolf"] = league.game_settings.get("werewolf", {}) | rules
    league.save()


def open_table(account, roles=None, seed="1", **fields):
    """Create a table with a fixed deal and seed. `fields` are those of the REST request.

    `roles` defaults to the board's deck in order. Unlike at a real table, the line-up does not make the game unrated,
    so that tests can rate games of cheap bots.
    """
    deal = {"roles": roles or list(load_board(fields.get("board")).deck), "seed": str(seed)}
    with (
        patch("werewolf.web.services.has_league_lineup", return_value=True),
        patch("werewolf.web.services.SystemRandom", partial(Random, seed)),  # It draws the host's seat.
        patch("werewolf.web.lineup.SystemRandom", partial(Random, seed)),  # It draws the personalities.
    ):
        return create_table(account, deal=deal, **fields)


def get_view(game, seat=0, after=0):
    return get_snapshot(Game.objects.get(pk=game.pk)).get_view(seat, after)


def run_clock(game):
    """Run the scheduler at the game's next due time."""
    game.refresh_from_db()
    assert not game.fault
    command_processor.process_due_games(max(game.due_at, time.time()))
    game.refresh_from_db()


def play_game(game, until=lambda game: game.over, player="textbook"):
    """Play the human seats with `player`, skipping pauses, until `until(game)`. Returns the refreshed game."""
    human_seats = game.seats.filter(bot="").values_list("number", flat=True)
    players, last_event_numbers = (
        {seat: make_player(player, seat) for seat in human_seats},
        dict.fromkeys(human_seats, 0),
    )
    game.refresh_from_db()
    while not until(game):
        views = (get_view(game, seat, last_event_numbers[seat]) for seat in players)
        if view := next((view for view in views if view["turn"]), None):
            seat = view["seat"]
            last_event_numbers[seat] = view["n"]
            submit_move(game.id, seat, {**players[seat].act(view), "turn": view["turn"]["id"]})
            game.refresh_from_db()
        else:
            run_clock(game)
    return game


def create_finished_game(account=None, **fields):
    """Create and finish an instant game. With no `account`, all seats are AI players."""
    return play_game(open_table(account, **{"pace": "instant", **({} if account else {"human_seat": 0}), **fields}))
