"""Removes a voided game from what players see of a league's learning."""

from league.tables.models import Game
from werewolf.knowledge.services.review_lessons import delete_moments
from werewolf.regulars.services import forget_table


def retract_game(game: Game) -> None:
    """Remove `game` from the regulars' habits and the lessons' links. It is idempotent."""
    forget_table(game)
    delete_moments(game)
