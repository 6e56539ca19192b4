"""Queries for entered games."""

from dataclasses import dataclass
from uuid import UUID

from league.accounts.models import Player
from league.leagues.models import League
from league.ratings.entries.formats import ENTRY_FORMATS
from league.ratings.entries.validation import EntryValidator
from league.ratings.models import EntryRevision
from league.tables.errors import GameNotFound
from league.tables.models import Game


@dataclass(frozen=True)
class RevisionListing:
    revision: EntryRevision
    winner: str
    lineup: list[tuple[Player, str]]


def get_entered_game(league: League, game_id: UUID) -> Game:
    game = league.games.filter(pk=game_id, kind__in=ENTRY_FORMATS).first()
    if game is None:
        raise GameNotFound
    return game


def build_correction_validator(game: Game) -> EntryValidator:
    return EntryValidator(game.league, ENTRY_FORMATS[game.kind], list(Player.objects.filter(seats__game=game)))


def list_revisions(game: Game) -> list[RevisionListing]:
    revisions, game_type = list(game.entry_revisions.select_related("author").order_by("pk")), game.game_type
    players = Player.objects.in_bulk({player_id for revision in revisions for player_id, _role in revision.lineup})
    roles = game_type.roles
    return [
        RevisionListing(
            revision,
            str(game_type.sides[revision.winner]),
            [(players[player_id], str(roles.get(role, role))) for player_id, role in revision.lineup],
        )
        for revision in revisions
    ]
