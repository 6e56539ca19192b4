"""Sets a season's points, and gives and withdraws penalties."""

from collections.abc import Mapping
from decimal import Decimal

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Forbidden, ServiceError
from league.leagues.selectors import Rank, require_rank
from league.ratings.entries.members import find_player
from league.ratings.models import Penalty, Season
from league.ratings.services import parse_reason, require_unclosed_season
from league.tables.game_types import GameType


@transaction.atomic
def set_season_points(
    season: Season, actor: Account, game_type: GameType, points_by_side: Mapping[str, tuple[Decimal, Decimal]]
) -> None:
    """`points_by_side` holds the points for a win and for the best player. They apply to the whole season."""
    _require_editable(season, actor)
    for side in game_type.sides:
        win, best_player = points_by_side[side]
        season.side_points.update_or_create(
            kind=game_type.key, side=side, defaults={"win": win, "best_player": best_player}
        )


def create_penalty(
    season: Season, actor: Account, game_type: GameType, name: str, points: Decimal, reason: str
) -> Penalty:
    _require_editable(season, actor)
    player = find_player(season.league, name)
    if player is None:
        raise ServiceError("no_such_player", _("This league has no player named %(name)s.") % {"name": name})
    return season.penalties.create(
        kind=game_type.key, player=player, points=points, reason=parse_reason(reason), author=actor
    )


def withdraw_penalty(penalty: Penalty, actor: Account) -> None:
    _require_editable(penalty.season, actor)
    account = penalty.player.account
    if account and account.person_id == actor.person_id and penalty.author_id != actor.pk:
        raise Forbidden("own_penalty", _("You cannot withdraw a penalty that another moderator gave you."))
    Penalty.objects.filter(pk=penalty.pk, withdrawn_at=None).update(withdrawn_at=timezone.now(), withdrawn_by=actor)


def _require_editable(season: Season, actor: Account) -> None:
    require_rank(actor, season.league, Rank.MODERATOR)
    require_unclosed_season(season)
