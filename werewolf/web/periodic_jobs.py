"""The periodic job that provides a demo game for the front page."""

from league.leagues.models import OPEN_SLUG, League
from league.periodic_jobs import periodic_job
from league.tables.models import Game
from werewolf.rules import DEFAULT_BOARD
from werewolf.web.game_type import WEREWOLF
from werewolf.web.lineup import LEAGUE_AI
from werewolf.web.services import create_table


@periodic_job(every_seconds=60)
def create_demo_game() -> None:
    """Create one unrated all-AI game if there is no running or finished public game."""
    public_games = Game.objects.filter(kind=WEREWOLF.key, league__is_private=False)
    if public_games.filter(status__in=[Game.Status.RUNNING, Game.Status.FINISHED]).exists():
        return
    if League.objects.filter(slug=OPEN_SLUG, is_private=False).exists():
        players = {str(seat): LEAGUE_AI for seat in DEFAULT_BOARD.seats}  # The lineup could name a paid model.
        create_table(None, human_seat=0, rated=False, players=players)
