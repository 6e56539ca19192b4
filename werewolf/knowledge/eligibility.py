"""Decides which finished games a league's AI learns from: rated ones, within each owner's share.

An owner is a person with all their agents. A game is charged in equal parts to the owners seated in it, or to its host
if it has only AI seats. Over any period, an owner's total is at most `MAX_ALLOWANCE_GAMES`, plus one game for each
`REFILL_INTERVAL`, plus `REFILL_PER_OTHER_GAME` times the total of the other owners.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from league.leagues.services import lock_league
from league.tables.models import Game
from werewolf.knowledge.models import Admission, OwnerAllowance

MAX_ALLOWANCE_GAMES = 10
REFILL_PER_OTHER_GAME = 1 / 3  # In a busy league, this limits one owner to a quarter of the games.
REFILL_INTERVAL = timedelta(weeks=1)  # Lets an owner who plays alone keep contributing, slowly.
DELETED_OWNER_ID = 0  # Seats whose owner was deleted before the review share one allowance.


def list_rated_games() -> QuerySet[Game]:
    return Game.objects.filter(rated=True, status=Game.Status.FINISHED, rating__voided_at=None)


def is_rated_game(game: Game) -> bool:
    """Return whether `game` is finished, rated and not voided."""
    return list_rated_games().filter(pk=game.pk).exists()


def list_admitted_games(league_id: int) -> QuerySet[Game]:
    """Return the games that `admit_game` accepted, except those voided since."""
    return list_rated_games().filter(league=league_id, admission__is_admitted=True)


def admit_game(game: Game) -> bool:
    """Return whether the league may learn from `game`. The first call charges its owners; later calls only read."""
    # In a spoken game most of what people say is not stored, so they would appear to be silent.
    if game.options.get("spoken") or not is_rated_game(game):
        return False
    owner_ids = _find_owner_ids(game)
    with transaction.atomic():
        lock_league(game.league)
        admission = Admission.objects.filter(game=game).first() or Admission.objects.create(
            game=game, is_admitted=not owner_ids or _charge_owners(game.league_id, owner_ids)
        )
    return admission.is_admitted


def _find_owner_ids(game: Game) -> set[int]:
    owner_ids = {seat.owner_id or DELETED_OWNER_ID for seat in game.seats.filter(bot="")}
    return owner_ids or ({game.host.person_id} if game.host else set())


def _charge_owners(league_id: int, owner_ids: set[int]) -> bool:
    """Charge one game to `owner_ids` and refill the other owners. Return False, and change nothing, if one is short."""
    now, share = timezone.now(), 1 / len(owner_ids)
    cost = share - (1 - share) * REFILL_PER_OTHER_GAME  # Negative for five or more owners.
    allowances = OwnerAllowance.objects.filter(league=league_id)
    remaining_games = dict.fromkeys(owner_ids, float(MAX_ALLOWANCE_GAMES))
    for allowance in allowances.filter(owner_id__in=owner_ids):
        refill = max(0, (now - allowance.updated_at) / REFILL_INTERVAL)
        remaining_games[allowance.owner_id] = min(MAX_ALLOWANCE_GAMES, allowance.games + refill)
    if any(round(games - cost, 6) < 0 for games in remaining_games.values()):
        return False
    allowances.filter(owner_id__in=owner_ids).delete()
    allowances.update(games=F("games") + REFILL_PER_OTHER_GAME)
    OwnerAllowance.objects.bulk_create(
        OwnerAllowance(league_id=league_id, owner_id=owner_id, games=games - cost, updated_at=now)
        for owner_id, games in remaining_games.items()
    )
    allowances.filter(games__gte=MAX_ALLOWANCE_GAMES).delete()
    return True
