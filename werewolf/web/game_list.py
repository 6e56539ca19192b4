"""The REST list of the caller's games. It reads only columns that are public, or blank until a game ends."""

from collections.abc import Sequence
from typing import Any

from django.db.models import CharField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from rest_framework import serializers

from league.accounts.models import Account
from league.leagues.models import League
from league.leagues.selectors import list_visible_leagues
from league.tables.models import Game
from werewolf.web.entry_format import WEREWOLF_ENTRIES
from werewolf.web.game_type import WEREWOLF


class WerewolfListingSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    status = serializers.CharField()
    league = serializers.CharField(source="league.slug")
    board = serializers.SerializerMethodField()
    language = serializers.CharField()
    rated = serializers.BooleanField()
    entered = serializers.SerializerMethodField(help_text="Played away from the site. It has a `url`, and no view.")
    seat = serializers.IntegerField(allow_null=True, help_text="Null if you only host the table.")
    role = serializers.CharField(allow_null=True, help_text="Null until the game is finished, as `result` is.")
    result = serializers.CharField(allow_null=True, help_text="`won` or `lost`.")
    winner = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)
    url = serializers.SerializerMethodField()

    def get_board(self, game: Game) -> str:
        return game.options["variant"] if self.get_entered(game) else WEREWOLF.get_variant(game)

    def get_entered(self, game: Game) -> bool:
        return game.kind == WEREWOLF_ENTRIES.kind

    def get_winner(self, game: Game) -> str | None:
        return game.winner or None

    def get_url(self, game: Game) -> str:
        return self.context["request"].build_absolute_uri(game.get_absolute_url())


def list_account_game_ids(account: Account) -> list[str]:
    """Return the games in which `account` has a seat or is the host, newest first."""
    own_ids = account.player.seats.values("game").union(account.hosted.values("pk"))
    games = Game.objects.filter(pk__in=own_ids, kind__in=[WEREWOLF.key, WEREWOLF_ENTRIES.kind])
    hidden_leagues = League.objects.filter(is_private=True).exclude(pk__in=list_visible_leagues(account))
    games = games.exclude(league__in=hidden_leagues).order_by("-created_at", "pk")
    return list(games.values_list(Cast("pk", CharField()), flat=True))  # Parsing UUIDs would double the time.


def load_account_games(account: Account, game_ids: Sequence[str]) -> QuerySet[Any]:
    """Return the games in the order of `list_account_game_ids`, with the seat, role and result of `account`."""
    seat = account.player.seats.filter(game=OuterRef("pk"))
    finished_seat = seat.exclude(result="")
    games = Game.objects.filter(pk__in=game_ids).select_related("league").defer("deal").order_by("-created_at", "pk")
    return games.annotate(
        seat=Subquery(seat.values("number")),
        role=Subquery(finished_seat.values("role")),
        result=Subquery(finished_seat.values("result")),
    )
