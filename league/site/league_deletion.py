"""Deletes a league with all its games."""

import logging
from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext_noop

from league.accounts.models import Account, Player
from league.errors import Conflict
from league.leagues.models import League
from league.leagues.services import set_league_archived
from league.tables.models import Game
from league.tables.services import cancel_game
from league.tables.sockets import revoke_league_sockets
from league.write_pacing import WritePacer

logger = logging.getLogger(__name__)

# Each batch is one transaction, so that other leagues' moves do not wait for the whole deletion.
DELETION_BATCH_SIZE = 25


def delete_league(league: League, actor: Account) -> None:
    """If this is interrupted, the league stays archived, and can be deleted again."""
    set_league_archived(league, actor, is_archived=True)  # Checks the actor's rank, and rejects the open league.
    logger.info("Account %r is deleting the league %s.", actor.username, league.slug)
    for game_id in list(league.games.filter(status__in=Game.UNFINISHED).values_list("pk", flat=True)):
        with suppress(Conflict):  # The game has just finished.
            cancel_game(game_id, gettext_noop("The league was deleted."))
    pacer = WritePacer()
    while game_ids := list(league.games.values_list("pk", flat=True)[:DELETION_BATCH_SIZE]):
        with pacer.open_transaction():
            Game.objects.filter(pk__in=game_ids).delete()
    with transaction.atomic():
        revoke_league_sockets(league.pk)
        player_ids = list(league.unregistered_members.values_list("player", flat=True))
        league.delete()
        Player.objects.filter(pk__in=player_ids).delete()
