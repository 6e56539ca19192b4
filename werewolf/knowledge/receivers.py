"""Signal receivers of the knowledge base."""

from typing import Any

from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver

from league.bulk_writes import save_instances
from league.leagues.models import League
from league.leagues.signals import blank_league_created
from league.ratings.signals import game_voided
from league.tables.models import Game
from league.tables.signals import GameWithSeats, games_finished, speech_hidden
from werewolf.knowledge.models import KnowledgeBase, Remark, Review
from werewolf.knowledge.services.generations import get_or_create_knowledge_base
from werewolf.knowledge.services.players import load_generation_parameters
from werewolf.knowledge.services.redaction import prepare_remark, redact_game
from werewolf.knowledge.services.voiding import retract_game


@receiver(blank_league_created)
def create_blank_knowledge_base(league: League, **_kwargs: Any) -> None:
    get_or_create_knowledge_base(league, blank=True)


@receiver(games_finished)
def enqueue_reviews(finished_games: list[GameWithSeats], **_kwargs: Any) -> None:
    games = [game for game, _seats in finished_games if game.kind == "werewolf"]
    save_instances([Review(game_id=game.pk, league_id=game.league_id) for game in games])


@receiver(game_voided)
def retract_voided_game(game: Game, **_kwargs: Any) -> None:
    if game.kind == "werewolf":
        retract_game(game)


@receiver(speech_hidden)
def redact_hidden_speech(game: Game, **_kwargs: Any) -> None:
    if game.kind == "werewolf":
        redact_game(game)


@receiver(pre_save, sender=Remark)
def redact_new_remark(instance: Remark, raw: bool, **_kwargs: Any) -> None:
    if instance.pk is None and not raw:
        prepare_remark(instance)


@receiver([post_save, post_delete], sender=KnowledgeBase)
def clear_generation_cache(created: bool = True, **_kwargs: Any) -> None:
    if created:  # The cache key is the slug, which a new league can reuse after a deletion.
        load_generation_parameters.cache_clear()
