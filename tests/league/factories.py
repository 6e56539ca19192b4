"""Creates finished games directly in the database, for tests of accounts, leagues and ratings."""

from unittest.mock import patch

from django.db import transaction
from django.utils import timezone

from league.accounts.services import create_account
from league.tables.models import Game, Seat
from league.tables.signals import GameWithSeats, games_finished

PASSWORD = "a quiet moonlit lane"


def create_account_with_reserved_name(name):
    """Create an account as a release that did not reserve `name` did."""
    with patch("league.accounts.models.require_unreserved_name"):
        return create_account(name, PASSWORD)


@transaction.atomic
def create_werewolf_result(league, village, wolves, winner, *, abandoned_players=(), rated=True, **options):
    """Create a finished Werewolf game with these players, and send `games_finished`."""
    game = Game.objects.create(
        kind="werewolf",
        league=league,
        status="finished",
        rated=rated,
        winner=winner,
        ended_at=timezone.now(),
        options=options,
    )
    lineup = [(player, "village") for player in village] + [(player, "wolves") for player in wolves]
    seats = Seat.objects.bulk_create(
        Seat(
            game=game,
            number=number,
            player=player,
            bot="builtin" if player.key else "",
            side=side,
            role="wolf" if side == "wolves" else "villager",
            result="won" if side == winner else "lost" if winner else "drawn",
            stats={"ballots": 3, "ballots_on_wolves": 2} if side == "village" else {},
            abandoned=player in abandoned_players,
        )
        for number, (player, side) in enumerate(lineup, 1)
    )
    games_finished.send(Game, finished_games=[GameWithSeats(game, seats)])
    return game


def create_solo_result(league, account, ai_player, *, won=True, **options):
    """Create a finished game with `account` in the village and `ai_player` in the other eight seats."""
    return create_werewolf_result(
        league, [account.player, *[ai_player] * 5], [ai_player] * 3, "village" if won else "wolves", **options
    )


def get_standing(player, season=None):
    return player.standings.get(season=season)


def get_text(response):
    return response.content.decode()
