"""Signal receivers of model seats."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from league.ratings.signals import unrated_players_requested
from league.tables.signals import GameWithSeats, games_finished
from werewolf.llm.models import PLAYER_NAME_PREFIX, PostGameReviewTask
from werewolf.llm.selectors import list_fallback_players


@receiver(unrated_players_requested)
def exclude_fallback_players(game_ids: list[UUID], **_kwargs: Any) -> set[tuple[UUID, int]]:
    return list_fallback_players(game_ids)


@receiver(games_finished)
def enqueue_post_game_reviews(finished_games: list[GameWithSeats], **_kwargs: Any) -> None:
    for game, seats in finished_games:
        if any(seat.bot.startswith(PLAYER_NAME_PREFIX) for seat in seats):
            PostGameReviewTask.objects.create(game_id=game.pk)
