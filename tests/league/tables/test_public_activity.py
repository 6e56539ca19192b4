"""What visitors and operators can see of a game's activity does not depend on secret moves."""

import time

from league.moderation.admin import game_list
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.selectors import get_featured_game
from league.tables.services import join_game, submit_move
from tests.tables import NO_PAUSES, get_view, open_table, play_game, set_league_settings

CHECK = {"turn": 1, "action": "seer", "target": 1}


def test_featured_game_ignores_secret_move(alice):
    older_game, newer_game = open_table(alice, human_seat=4), open_table(alice, human_seat=4)
    submit_move(older_game.id, 4, CHECK)
    assert get_featured_game() == newer_game


def test_admin_idle_time_ignores_secret_move(alice):
    game = open_table(alice, human_seat=4)
    Game.objects.update(moved_at=time.time() - 330)
    command_processor.sessions.clear()
    submit_move(game.id, 4, CHECK)
    game.refresh_from_db()
    assert game_list.format_idle_time(game) == "5 minutes"


def test_public_deadline_ignores_sealed_choice(alice, bob):
    set_league_settings(**NO_PAUSES)
    game = open_table(alice, human_seat=7, open_seats=1, players=dict.fromkeys("1234568", "textbook"))
    join_game(bob, game)
    play_game(game, until=lambda game: get_view(game, 7)["turn"])
    command_processor.execute(game.id, lambda session, now: session.apply_step("alive", now + 60, 7))
    view = get_view(game)
    submit_move(game.id, 7, {"turn": get_view(game, 7)["turn"]["id"], "action": "sheriff_not"})
    assert get_view(game) == view
