"""Queries on games: visibility, the viewer's seat, snapshots and stored events."""

import time
from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db.models import IntegerField, Q, QuerySet, UUIDField

from league.accounts.models import Account, Player
from league.callers import current_caller
from league.leagues.models import League
from league.leagues.selectors import Visitor, can_play_in_league, can_view_league
from league.prepared_queries import prepare_query
from league.tables import step_log
from league.tables.errors import GameNotFound, NotSeated
from league.tables.game_types import GAME_TYPES, Match, get_game_type
from league.tables.live.command_processor import command_processor
from league.tables.live.game_session import apply_step_to_match
from league.tables.live.subscriptions import Subscription
from league.tables.models import Game, Seat
from league.tables.payloads import SPECTATOR, AddressedEvent
from league.tables.signals import game_access_requested
from league.tables.snapshot import Snapshot, load_stored_snapshot, redact_speech
from league.tables.step_log import StepRecord

MAX_FEATURED_IDLE_SECONDS = 120


@prepare_query(UUIDField())
def _find_game(game_id: UUID) -> QuerySet[Game]:
    return Game.objects.select_related("league").filter(pk=game_id)


@prepare_query(UUIDField(), IntegerField())
def _find_seat(game_id: UUID, player_id: int) -> QuerySet[Seat]:
    return Seat.objects.filter(game=game_id, player=player_id).only("number")


def get_visible_game(visitor: Visitor, game_id: UUID, kind: str | None = None) -> Game:
    """Raise the same `GameNotFound` whether the game does not exist or `visitor` may not see it."""
    game = _find_game(game_id)
    if game is None or kind not in (None, game.kind) or not can_view_game(visitor, game):
        raise GameNotFound
    return game


def can_view_game(visitor: Visitor, game: Game) -> bool:
    return can_view_league(visitor, game.league) or _has_game_access(visitor, game)


def can_play_game(visitor: Visitor, game: Game) -> bool:
    return can_play_in_league(visitor, game.league) or _has_game_access(visitor, game)


def has_outsider(league: League, accounts: Iterable[Account]) -> bool:
    """Whether one of `accounts` is a guest, or was admitted to a private league's room. Its game is then unrated."""
    return any(each.is_guest or (league.is_private and not can_play_in_league(each, league)) for each in accounts)


def _has_game_access(visitor: Visitor, game: Game) -> bool:
    if not (isinstance(visitor, Account) and visitor.is_active):
        return False
    return any(response for _receiver, response in game_access_requested.send(Game, account=visitor, game=game))


def get_seat_number(visitor: Visitor, game: Game) -> int:
    """Return `SPECTATOR` if `visitor` has no seat or is banned."""
    if not isinstance(visitor, Account):
        return SPECTATOR
    seat = _find_seat(game.pk, visitor.player.pk)
    return seat.number if seat and can_play_game(visitor, game) else SPECTATOR


def require_seat_number(visitor: Visitor, game: Game) -> int:
    if number := get_seat_number(visitor, game):
        return number
    raise NotSeated


def list_staked_seats(account: Account) -> QuerySet[Seat]:
    """Return the seats of `account`, its owner and every agent of that owner, deleted agents included."""
    return list_person_seats(account.person_id)


def list_person_seats(person_id: int) -> QuerySet[Seat]:
    players = Player.objects.filter(account__in=Account.objects.filter(Q(pk=person_id) | Q(owner=person_id)))
    return Seat.objects.filter(Q(owner=person_id) | Q(player__in=players))


def has_stake(account: Account, game: Game) -> bool:
    return list_staked_seats(account).filter(game=game).exists()


def get_snapshot(game: Game) -> Snapshot:
    """Return a snapshot whose version is at least `game.version`."""
    if game.status != Game.Status.RUNNING:
        return load_stored_snapshot(game)
    snapshot = command_processor.get_cached_snapshot(game.id)
    return snapshot if snapshot and snapshot.version >= game.version else command_processor.execute(game.id)


def create_subscription(visitor: Visitor, game_id: UUID, kind: str) -> Subscription:
    authorized_at = time.time()
    game = get_visible_game(visitor, game_id, kind)
    snapshot = get_snapshot(game)
    if not isinstance(visitor, Account):
        return Subscription(snapshot, SPECTATOR, None, game.league_id, authorized_at, current_caller.get())
    # The seat comes from the snapshot, so the two agree even if the seats are being rearranged.
    seat = snapshot.seats_by_player.get(visitor.player.pk)
    viewer = seat if seat and can_play_game(visitor, game) else SPECTATOR
    return Subscription(
        snapshot, viewer, visitor.pk, game.league_id, authorized_at, visitor.person_id, visitor.player.pk
    )


def read_stored_events(game: Game) -> list[AddressedEvent]:
    """Return every event with its audience, secret events included. Hidden speeches are redacted."""
    events = [event for step in step_log.read_steps(game) for event in step.events]
    for index in game.hidden:
        audience, speech = events[index]
        events[index] = (audience, redact_speech(speech))
    return events


def iterate_replay(game: Game, match: Match) -> Iterator[StepRecord]:
    """Replay the log into `match`, which must be new. Each step is yielded before it is applied."""
    for step in step_log.read_steps(game):
        yield step
        apply_step_to_match(match, step.action, step.seat, step.data)


def replay_match(game: Game) -> Match:
    """Return the match after its last step, secret state included."""
    match = get_game_type(game).create_match(game)
    for _step in iterate_replay(game, match):
        pass
    return match


def get_featured_game(kind: str | None = None) -> Game | None:
    """Return the game with the latest public event, or else the last to finish. `kind` defaults to the first type."""
    games = Game.objects.filter(kind=kind or next(iter(GAME_TYPES)), league__is_private=False).select_related("league")
    active_games = games.filter(
        status=Game.Status.RUNNING, fault="", moved_at__gt=time.time() - MAX_FEATURED_IDLE_SECONDS
    )
    return active_games.order_by("-moved_at", "pk").first() or (
        games.filter(status=Game.Status.FINISHED).order_by("-ended_at").first()
    )
