"""Records when each player is left off the leaderboards because of a ban."""

from django.db.models import Q
from django.utils import timezone

from league.accounts.models import Account
from league.accounts.selectors import list_controlled_accounts
from league.leagues.models import Ban, League
from league.ratings.models import Exclusion, Season


def update_exclusions(account: Account) -> None:
    """Start and end the exclusions of `account` and its agents, so that the open ones match their bans."""
    now = timezone.now()
    # Lock in id order, so that concurrent changes of one account's bans are applied in turn.
    accounts = list_controlled_accounts(account).select_for_update(no_key=True).order_by("pk")
    for affected_account in accounts:
        bans = Ban.objects.filter(account__in=[affected_account.pk, affected_account.person_id])
        league_ids: set[int | None] = set(bans.values_list("league", flat=True))
        if not affected_account.is_active:
            league_ids.add(None)
        for exclusion in affected_account.player.exclusions.filter(ends_at=None):
            if exclusion.league_id in league_ids:
                league_ids.remove(exclusion.league_id)
            else:
                exclusion.ends_at = now
                exclusion.save(update_fields=["ends_at"])
        for league_id in league_ids:
            affected_account.player.exclusions.create(league_id=league_id, starts_at=now)


def list_excluded_player_ids(league: League, season: Season | None) -> list[int]:
    """Return the players who were excluded from `league` when `season` closed, or else who are excluded now."""
    exclusions = Exclusion.objects.filter(Q(league=league) | Q(league=None))
    if season and season.has_closed:
        exclusions = exclusions.filter(starts_at__lte=season.ends_at).exclude(ends_at__lte=season.ends_at)
    else:
        exclusions = exclusions.filter(ends_at=None)
    return list(exclusions.values_list("player", flat=True))
