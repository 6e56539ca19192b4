"""The best player of each side: a moderator's choice, or else the seat with the most votes. A tie gives none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict, Forbidden, ServiceError
from league.leagues.selectors import Rank, Visitor, require_rank
from league.ratings.models import BestPlayer, BestPlayerAward, BestPlayerVote, Result
from league.ratings.selectors import get_game_season
from league.ratings.services import require_unclosed_season
from league.tables.models import Game, Seat
from league.tables.selectors import get_seat_number, list_staked_seats, require_seat_number

VOTING_PERIOD = timedelta(hours=24)
MIN_SEAT_COUNT = 3


def list_best_seat_ids(game: Game) -> set[int]:
    columns = ("seat__side", "seat")
    vote_counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for side, seat_id in BestPlayerVote.objects.filter(seat__game=game).values_list(*columns):
        vote_counts[side][seat_id] += 1
    best_seat_ids = {}
    for side, counts in vote_counts.items():
        (seat_id, count), *others = counts.most_common(2)
        if not others or others[0][1] < count:
            best_seat_ids[side] = seat_id
    best_seat_ids.update(BestPlayerAward.objects.filter(seat__game=game).values_list(*columns))
    return set(best_seat_ids.values())


def update_best_players(game: Game) -> None:
    """Replace the `BestPlayer` rows of `game`. Call it in the transaction that changes its votes, awards or seats."""
    # The lock orders this after a concurrent void or vote.
    result = Result.objects.select_for_update().filter(game=game, voided_at=None, season__isnull=False).first()
    if result is None:
        return
    BestPlayer.objects.filter(seat__game=game).delete()
    BestPlayer.objects.bulk_create(
        BestPlayer(
            seat=seat, ladder_id=result.ladder_id, season_id=result.season_id, player_id=seat.player_id, side=seat.side
        )
        for seat in game.seats.filter(pk__in=list_best_seat_ids(game), abandoned=False)
    )


def has_best_players(game: Game) -> bool:
    """A duel has none, and the sides of an unfinished game are secret."""
    return game.status == Game.Status.FINISHED and game.seats.count() >= MIN_SEAT_COUNT


def is_voting_open(game: Game) -> bool:
    """An entered game's period starts when it is entered."""
    season = get_game_season(game)
    starts_at = max(game.created_at, game.ended_at or game.created_at)
    return has_best_players(game) and timezone.now() < starts_at + VOTING_PERIOD and not (season and season.has_closed)


def list_own_votes(visitor: Visitor, game: Game) -> dict[str, int]:
    """Return the seat number that `visitor` voted for, by side."""
    votes = BestPlayerVote.objects.filter(voter__game=game, voter__number=get_seat_number(visitor, game))
    return dict(votes.values_list("side", "seat__number"))


@transaction.atomic
def vote_best_players(account: Account, game: Game, seat_numbers: Sequence[int]) -> None:
    """Replace the votes of `account` with `seat_numbers`, at most one of each side."""
    voter = game.seats.select_for_update().get(number=require_seat_number(account, game))
    if not is_voting_open(game):
        raise Conflict("voting_closed", _("Voting is open for 24 hours after the game, while its season lasts."))
    seats = _get_candidate_seats(game, seat_numbers)
    _require_no_own_seat(account, seats)
    BestPlayerVote.objects.filter(voter=voter).delete()
    BestPlayerVote.objects.bulk_create(BestPlayerVote(voter=voter, side=seat.side, seat=seat) for seat in seats)
    update_best_players(game)


@transaction.atomic
def award_best_players(actor: Account, game: Game, seat_numbers: Sequence[int]) -> None:
    """Replace the moderators' choices with `seat_numbers`. The votes decide a side that has none."""
    require_rank(actor, game.league, Rank.MODERATOR)
    Game.objects.select_for_update().get(pk=game.pk)
    if not has_best_players(game):
        raise Conflict("no_best_players", _("Only a finished game of three or more seats has best players."))
    require_unclosed_season(get_game_season(game))
    seats = _get_candidate_seats(game, seat_numbers)
    BestPlayerAward.objects.filter(seat__game=game).exclude(seat__in=seats).delete()
    new_seats = [seat for seat in seats if not BestPlayerAward.objects.filter(seat=seat).exists()]
    if not game.entry_revisions.exists():  # At a table with cards, the moderator only records the players' choice.
        _require_no_own_seat(actor, new_seats)
    BestPlayerAward.objects.bulk_create(BestPlayerAward(seat=seat, author=actor) for seat in new_seats)
    update_best_players(game)


def _get_candidate_seats(game: Game, seat_numbers: Sequence[int]) -> list[Seat]:
    seats = [seat for seat in game.seats.all() if seat.number in seat_numbers]
    if len({seat.side for seat in seats}) != len(seat_numbers):
        raise ServiceError("bad_seats", _("Choose seats of this game, and at most one of each side."))
    return seats


def _require_no_own_seat(account: Account, seats: Sequence[Seat]) -> None:
    if list_staked_seats(account).filter(pk__in=[seat.pk for seat in seats]).exists():
        raise Forbidden("own_seat", _("You cannot choose yourself or your agent."))
