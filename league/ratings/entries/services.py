"""Stores and corrects entered results."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict
from league.leagues.models import League
from league.leagues.selectors import Rank, require_active_league, require_rank
from league.leagues.services import lock_league
from league.ratings import services as ratings
from league.ratings.best_players import update_best_players
from league.ratings.entries.members import get_or_create_unregistered_players
from league.ratings.entries.validation import Entry
from league.ratings.models import BestPlayerAward, EntryRevision, Result
from league.ratings.selectors import get_game_season, list_open_seasons
from league.tables.models import Game, Seat
from league.tables.signals import GameWithSeats
from league.write_pacing import WritePacer


@transaction.atomic
def enter_result(league: League, actor: Account, entry: Entry) -> Game:
    """Store and rate `entry`. It sends no `games_finished`, whose receivers review a game and learn from it."""
    _lock_for_entry(league, actor)
    return _store_entry(league, actor, entry)


def _store_entry(league: League, actor: Account, entry: Entry) -> Game:
    ended_at = _get_end_time(entry.played_on)
    _require_unclosed_season(league, ended_at)
    game = Game.objects.create(
        kind=entry.entry_format.kind,
        league=league,
        status=Game.Status.FINISHED,
        rated=True,
        language=league.language,
        options={"variant": entry.variant, "label": entry.label, "is_dated": entry.played_on is not None},
        winner=entry.winner,
        ended_at=ended_at,
    )
    seats = Seat.objects.bulk_create(_build_seats(game, entry))
    _store_awards(seats, entry, actor)
    _store_revision(game, seats, entry, actor, "")
    ratings.create_results(league.pk, entry.entry_format.game_type, [(GameWithSeats(game, seats), entry.variant)])
    if any(seat.is_best for seat in entry.seats):
        update_best_players(game)
    return game


def import_results(league: League, actor: Account, entries: Sequence[Entry]) -> int:
    """Check all of `entries`, then enter those that the league does not have. Return the number entered.

    Each game has its own transaction. If the import is interrupted, a second one adds the remainder.
    """
    require_rank(actor, league, Rank.MODERATOR)
    require_active_league(league)
    for entry in entries:
        if _needs_import(league, entry):
            _require_unclosed_season(league, _get_end_time(entry.played_on))
    pacer = WritePacer()
    return sum(pacer.run_preemptible(partial(_import_entry, league, actor, entry)) for entry in entries)


def _import_entry(league: League, actor: Account, entry: Entry) -> bool:
    """Return whether `entry` was new. A concurrent import may have entered it."""
    _lock_for_entry(league, actor)
    if is_new := _needs_import(league, entry):
        _store_entry(league, actor, entry)
    return is_new


def _needs_import(league: League, entry: Entry) -> bool:
    """Return False if the league has `entry`. Raise `Conflict` if it has a different game with that label."""
    if EntryRevision.objects.filter(game__league=league, digest=entry.digest).exists():
        return False
    _require_unused_label(league, entry)
    return True


def _require_unclosed_season(league: League, ended_at: datetime) -> None:
    ratings.require_unclosed_season(list_open_seasons(ended_at).filter(league=league).first())


def _require_unused_label(league: League, entry: Entry) -> None:
    """A sheet that was edited and imported again would otherwise count the edited game twice."""
    games = league.games.filter(kind=entry.entry_format.kind, options__is_dated=True, rating__voided_at=None)
    if entry.played_on and entry.label:
        day = [timezone.make_aware(datetime.combine(entry.played_on, bound)) for bound in (time.min, time.max)]
        games = games.filter(status=Game.Status.FINISHED, ended_at__range=day)  # These two columns are indexed.
        labels = [options["label"] for options in games.values_list("options", flat=True)]
        if entry.label in labels:
            detail = _(
                "Game “%(game)s” of %(date)s was imported before with other content. "
                "Correct it on the site, or give this game another number."
            )
            raise Conflict("game_imported", detail % {"game": entry.label, "date": entry.played_on})


def correct_result(game: Game, actor: Account, entry: Entry, reason: str) -> None:
    """Replace the content of `game`, which keeps its date and its position in the rating order."""
    reason = ratings.parse_reason(reason)
    with transaction.atomic():
        _lock_for_entry(game.league, actor)
        ladder = ratings.lock_ladder(game)
        ratings.require_unclosed_season(get_game_season(game))
        results = Result.objects.filter(game=game, voided_at=None)
        if ladder is None or not results.exists():
            raise Conflict("not_rated", _("This game was never rated, or is void already."))
        game.refresh_from_db()
        seats = _replace_seats(game, _build_seats(game, entry))
        entry = replace(entry, label=game.options["label"], played_on=_get_entered_date(game))
        _store_awards(seats, entry, actor)
        latest = game.entry_revisions.order_by("pk").last()
        previous_content = latest and (latest.lineup, latest.winner, game.options["variant"])
        if previous_content != (_build_lineup(seats), entry.winner, entry.variant):
            _store_revision(game, seats, entry, actor, reason)
            game.winner, game.options = entry.winner, game.options | {"variant": entry.variant}
            game.save(update_fields=["winner", "options"])
            variant = ratings.get_stored_variant(entry.entry_format.game_type, entry.variant)
            results.update(variant=variant, corrected_at=timezone.now(), needs_recompute=True)
        update_best_players(game)
    ratings.recompute_if_small(ladder)


def _lock_for_entry(league: League, actor: Account) -> None:
    require_rank(actor, league, Rank.MODERATOR)
    require_active_league(lock_league(league))


def _get_end_time(played_on: date | None) -> datetime:
    """A game of an earlier day counts at that day's end, so a season that was opened during the day includes it."""
    now = timezone.now()
    return min(now, timezone.make_aware(datetime.combine(played_on, time.max))) if played_on else now


def _get_entered_date(game: Game) -> date | None:
    return timezone.localdate(game.ended_at) if game.options["is_dated"] else None


def _build_seats(game: Game, entry: Entry) -> list[Seat]:
    seats = []
    new_players = get_or_create_unregistered_players(
        game.league, [seat.name for seat in entry.seats if not seat.player]
    )
    for number, seat in enumerate(entry.seats, 1):
        player = seat.player or new_players[seat.name]
        seats.append(
            Seat(
                game=game,
                number=number,
                player=player,
                owner_id=player.account.person_id if player.account else None,
                role=seat.role,
                side=seat.side,
                result=Seat.Result.WON if seat.side == entry.winner else Seat.Result.LOST,
            )
        )
    return seats


def _replace_seats(game: Game, seats: list[Seat]) -> list[Seat]:
    """A seat whose player and side are unchanged keeps its row, and so its best-player votes."""
    seat_ids = {(seat.number, seat.player_id, seat.side): seat.pk for seat in game.seats.all()}
    for seat in seats:
        seat.pk = seat_ids.pop((seat.number, seat.player_id, seat.side), None)
    Seat.objects.filter(pk__in=seat_ids.values()).delete()
    for seat in seats:
        seat.save()
    return seats


def _store_awards(seats: Sequence[Seat], entry: Entry, actor: Account) -> None:
    for seat, entry_seat in zip(seats, entry.seats, strict=True):
        if entry_seat.is_best:
            BestPlayerAward.objects.filter(seat__game=seat.game_id, seat__side=seat.side).delete()
            BestPlayerAward.objects.create(seat=seat, author=actor)


def _store_revision(game: Game, seats: Sequence[Seat], entry: Entry, actor: Account, reason: str) -> None:
    EntryRevision.objects.create(
        game=game, author=actor, reason=reason, winner=entry.winner, lineup=_build_lineup(seats), digest=entry.digest
    )


def _build_lineup(seats: Sequence[Seat]) -> list[list[int | str | None]]:
    return [[seat.player_id, seat.role] for seat in seats]
