"""Adds finished games to the memory of regulars, and erases it.

Storing a game again replaces its sample, so a caller that crashes can repeat the call.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial

from django.db import transaction

from league.accounts.models import Account
from league.leagues.models import League
from league.tables.models import Game
from werewolf.players.regulars.catalogue import Sample, get_regular_key
from werewolf.players.regulars.estimation import LeagueRates, estimate_league_rates, extend_history, notice_habits
from werewolf.regulars.models import OptOut, Regular
from werewolf.regulars.selectors import get_rememberable_names, has_opted_out, is_memory_enabled

# These load NumPy, which most commands do not need.
lazy from werewolf.players.regulars.observation import sample_seats
lazy from werewolf.players.training import FinishedGame

type NamedSample = tuple[str, Sample]

LEAGUE_RATE_PLAYERS = 30  # The league's rates come from this many of its most recent players.
MAX_KEY_LENGTH = 200  # Keeps a key within the size of a PostgreSQL index row.


def sample_named_seats(game_id: str, game: FinishedGame) -> list[NamedSample]:
    """Return a sample for each seat in `game.names`, except those that share a name."""
    keys = {int(seat): get_regular_key(name) for seat, name in (game.names or {}).items()}
    samples = sample_seats(game_id, game.events, game.board, game.rules, game.names) if keys else {}
    return [
        (key, samples[seat])
        for seat, key in keys.items()
        if seat in samples and 0 < len(key) <= MAX_KEY_LENGTH and key.isprintable() and [*keys.values()].count(key) == 1
    ]


def remember_table(game: Game, finished_game: FinishedGame, substituted_seats: Collection[int]) -> None:
    """A seat in `substituted_seats` did not make all its own moves, and is left out."""
    names = {seat: name for seat, name in get_rememberable_names(game).items() if int(seat) not in substituted_seats}
    store_samples(game.league, sample_named_seats(str(game.pk), finished_game._replace(names=names)), are_accounts=True)


def store_samples(league: League, samples: Iterable[NamedSample], *, are_accounts: bool = False) -> None:
    """`samples` are oldest first. With `are_accounts`, those of an account that was deleted meanwhile are dropped."""
    samples_by_key: defaultdict[str, list[Sample]] = defaultdict(list)
    for key, sample in samples:
        samples_by_key[key].append(sample)
    if not samples_by_key or not is_memory_enabled(league):
        return
    league_rates = _load_league_rates(league, [extend_history([], each) for each in samples_by_key.values()])
    for key, new_samples in samples_by_key.items():
        _update_history(league, key, partial(extend_history, new_samples=new_samples), league_rates, are_accounts)


def forget_table(game: Game) -> None:
    """Remove `game` from its players' histories. Older games that it displaced do not return."""

    def remove_game(history: list[Sample]) -> list[Sample]:
        return [sample for sample in history if sample["game"] != str(game.pk)]

    regulars = game.league.regulars.filter(name_key__in=game.seats.values("player__account__name_key"))
    league_rates = _load_league_rates(game.league)
    for key in regulars.values_list("name_key", flat=True):
        _update_history(game.league, key, remove_game, league_rates, is_account=True)


@transaction.atomic
def forget_habits(account: Account) -> None:
    _lock_account(account.name_key)
    Regular.objects.filter(name_key=account.name_key).delete()


@transaction.atomic
def opt_out(account: Account) -> None:
    forget_habits(account)
    OptOut.objects.get_or_create(account=account)


def opt_in(account: Account) -> None:
    OptOut.objects.filter(account=account).delete()


def _load_league_rates(league: League, new_histories: Iterable[list[Sample]] = ()) -> LeagueRates:
    histories = league.regulars.order_by("-updated_at").values_list("history", flat=True)[:LEAGUE_RATE_PLAYERS]
    return estimate_league_rates(sample for history in (*histories, *new_histories) for sample in history)


def _update_history(
    league: League, key: str, update: Callable[[list[Sample]], list[Sample]], rates: LeagueRates, is_account: bool
) -> None:
    """The habits are computed before the transaction, and again inside it only if the history changed meanwhile."""
    expected_history = update(league.regulars.filter(name_key=key).values_list("history", flat=True).first() or [])
    habits = notice_habits(expected_history, rates)
    with transaction.atomic():
        account = _lock_account(key)
        if has_opted_out(account) if account else is_account:
            return
        regular, _is_new = Regular.objects.select_for_update().get_or_create(league=league, name_key=key)
        regular.history = update(regular.history)
        regular.habits = habits if regular.history == expected_history else notice_habits(regular.history, rates)
        regular.save()


def _lock_account(name_key: str) -> Account | None:
    """Serializes storing with erasing."""
    return Account.objects.select_for_update(no_key=True).filter(name_key=name_key).first()
