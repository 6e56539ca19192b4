"""Services that create, join, start, play, leave and cancel games."""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.accounts.models import Account, Player
from league.errors import Conflict, Forbidden, ServiceError, TooManyRequests
from league.leagues.models import League
from league.leagues.selectors import can_play_in_league, require_active_league
from league.tables import step_log
from league.tables.errors import NotHost
from league.tables.game_types import GameType, get_game_type
from league.tables.live import commands
from league.tables.live.command_processor import command_processor
from league.tables.live.game_session import GameSession
from league.tables.live.persistence import save_sessions
from league.tables.models import Game, Seat
from league.tables.payloads import Move
from league.tables.request_pool import request_pool, run_in_thread
from league.tables.selectors import can_play_game, has_outsider, replay_match, require_seat_number
from league.tables.snapshot import Snapshot

logger = logging.getLogger(__name__)

MAX_REASON_LENGTH = 300


def create_game(
    game_type: GameType,
    league: League,
    host: Account | None,
    seats: Sequence[Seat],
    *,
    rated: bool,
    language: str,
    options: Mapping[str, Any],
    deal: Mapping[str, Any] | None = None,
) -> Game:
    """Create a game with the unsaved `seats`. It starts when all are taken. `deal` overrides keys of `Game.deal`."""
    if host:
        _require_can_play(host, league)
        require_table_quota(host)
    game = Game(kind=game_type.key, league=league, host=host, rated=rated, language=language, options=options)
    game.deal = deal or {}
    return save_new_game(game, seats)


def require_table_quota(host: Account) -> None:
    hosts = Account.objects.filter(Q(pk=host.person_id) | Q(owner=host.person_id))
    if Game.objects.filter(host__in=hosts, status__in=Game.UNFINISHED).count() >= settings.TABLES_PER_ACCOUNT:
        detail = _("You already host %(count)d unfinished tables.") % {"count": settings.TABLES_PER_ACCOUNT}
        raise TooManyRequests("too_many_tables", detail)


def save_new_game(game: Game, seats: Sequence[Seat]) -> Game:
    """Insert `game` and `seats`, and start it if all are taken. The caller must have authorized this."""
    with transaction.atomic():
        game.save(force_insert=True)
        for seat in seats:
            seat.game = game
        Seat.objects.bulk_create(seats)
        if all(seat.player_id for seat in seats):
            _deal_and_start(game)
            game.save()
    command_processor.notify_changed(game.id)
    return game


def join_game(account: Account, game: Game) -> int:
    """Take an open seat, and return its number. Joining again returns the same seat."""
    with edit_game(game.id) as game:
        number = take_open_seat(account, game)
        if game.status == Game.Status.WAITING and not game.seats.filter(player=None).exists():
            _deal_and_start(game)
    return number


def take_open_seat(account: Account, game: Game) -> int:
    """Seat `account` at the locked `game`: in the seat reserved for it, or else in a random unreserved one."""
    require_can_join(account, game)
    seats, player_id = list(game.seats.all()), account.player.pk
    if own_seat := next((seat for seat in seats if seat.player_id == player_id), None):
        return own_seat.number
    open_seats = [seat for seat in seats if seat.reserved_for_id == player_id] or [
        seat for seat in seats if not seat.holder_id
    ]
    if game.status != Game.Status.WAITING or not open_seats:
        raise Conflict("no_open_seat", _("This table has no open seat."))
    get_game_type(game).validate_join(game, account, seats)
    seat = secrets.choice(open_seats)
    seat.player, seat.reserved_for = account.player, None
    seat.save(update_fields=["player", "reserved_for"])
    return seat.number


def start_game(account: Account, game: Game) -> None:
    """Start now, with the AI in the seats that are still open."""
    with edit_game(game.id) as game:
        if game.host_id != account.pk:
            raise Forbidden("not_host", _("Only the host can start this table."))
        require_can_join(account, game)
        if game.status == Game.Status.WAITING:
            fill_and_start(game)


def fill_and_start(game: Game) -> None:
    """Start the locked, waiting `game`, with the AI in its open seats."""
    if open_seats := list(game.seats.filter(player=None)):
        get_game_type(game).fill_seats_with_bots(game, open_seats)
        Seat.objects.bulk_update(open_seats, ["player", "bot", "personality"])
        game.seats.update(reserved_for=None)
    _deal_and_start(game)


def leave_game(account: Account, game: Game) -> None:
    """Before the start, free the seat. After it, give the seat to the substitute."""
    if game.status == Game.Status.WAITING:
        with edit_game(game.id) as locked_game:
            if locked_game.status == Game.Status.WAITING:
                if locked_game.host_id != account.pk:
                    require_seat_number(account, game)
                vacate_seat(account, locked_game)
                return
    command_processor.execute(game.id, partial(commands.assign_substitute, seat=require_seat_number(account, game)))


def vacate_seat(account: Account, game: Game) -> None:
    """Remove `account` from the locked, waiting `game`. Its host is succeeded by a person, or else it is aborted."""
    seats = game.seats.filter(Q(player=account.player) | Q(reserved_for=account.player))
    if game.host_id == account.pk:
        people = Account.objects.filter(is_agent=False).exclude(pk=account.pk).order_by("is_guest", "pk")
        successor = (
            people.filter(player__in=game.seats.values("player")).first()
            or people.filter(player__in=game.seats.values("reserved_for")).first()
        )
        if successor is None:
            mark_aborted(game, gettext_noop("The host closed the table."))
            return
        game.host = successor
    seats.update(player=None, reserved_for=None)


def set_paused(account: Account, game: Game, *, is_paused: bool) -> None:
    if game.host_id != account.pk or not can_play_game(account, game):
        raise NotHost
    command_processor.execute(game.id, commands.suspend_game if is_paused else commands.continue_game)


def parse_move(move: Any) -> Move:
    if not isinstance(move, dict) or not isinstance(move.get("action"), str):
        raise ServiceError("bad_move", _("A move must be a JSON object that names its `action`."))
    if move.get("turn") is not None and type(move["turn"]) is not int:
        raise ServiceError("bad_move", _("A move's `turn` must be a whole number."))
    if move.get("sequence") is not None and type(move["sequence"]) is not int:
        raise ServiceError("bad_move", _("A move's `sequence` must be a whole number."))
    return cast("Move", move)


def submit_move(game_id: UUID, seat: int, move: Move) -> Snapshot:
    """Commit `move`, a result of `parse_move`. The caller must have authorized the use of `seat`."""
    try:
        return _prepare_and_apply_move(game_id, seat, move)
    except Conflict as error:
        if error.code == "game_over" and (move["action"] == "alive" or _is_duplicate_move(game_id, seat, move)):
            return command_processor.execute(game_id)
        raise


async def submit_move_async(snapshot: Snapshot, seat: int, move: Move) -> Snapshot:
    """`submit_move` for the event loop. `snapshot` is the latest that the caller has."""
    game_id = snapshot.game_id
    if is_prepared := snapshot.needs_preparation(seat, move):
        if snapshot.is_preparation_slow(seat, move):
            move = await asyncio.wrap_future(request_pool.submit(snapshot.prepare_move, seat, move))
        else:
            move = snapshot.prepare_move(seat, move)
    command = partial(commands.apply_move, seat=seat, move=move, is_prepared=is_prepared)
    try:
        return await command_processor.execute_async(game_id, command)
    except ServiceError as error:
        if error.code != "game_over" and not isinstance(error, commands.UnpreparedMove):
            raise
        # `submit_move` prepares a move, and accepts a resent one even after the end.
        return await run_in_thread(submit_move)(game_id, seat, move)


def cancel_game(game_id: UUID, reason: str) -> None:
    """End a game with no result. The caller must have authorized this."""
    if len(reason) > MAX_REASON_LENGTH or not reason.isprintable():
        detail = _("`reason` must be one line of at most %(limit)d printable characters; its length is %(length)d.")
        raise ServiceError("bad_reason", detail % {"limit": MAX_REASON_LENGTH, "length": len(reason)})
    with edit_game(game_id) as game:
        if game.status == Game.Status.FINISHED:
            raise Conflict("game_over", _("This game is over."))
        if game.status != Game.Status.ABORTED:
            mark_aborted(game, reason)


@contextmanager
def edit_game(game_id: UUID) -> Iterator[Game]:
    """Lock a game for a change outside the step log. On exit, increment `revision`, save and notify processes."""
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=game_id)
        yield game
        game.revision += 1
        game.save()
    command_processor.notify_changed(game_id)


def _prepare_and_apply_move(game_id: UUID, seat: int, move: Move) -> Snapshot:
    snapshot = command_processor.get_cached_snapshot(game_id)
    if snapshot is None or not snapshot.needs_preparation(seat, move):
        try:
            return command_processor.execute(game_id, partial(commands.apply_move, seat=seat, move=move))
        except commands.UnpreparedMove:  # The cached snapshot was missing or outdated.
            snapshot = command_processor.execute(game_id)
    move = snapshot.prepare_move(seat, move)
    return command_processor.execute(game_id, partial(commands.apply_move, seat=seat, move=move, is_prepared=True))


def require_can_join(account: Account, game: Game) -> None:
    if not can_play_game(account, game):
        raise Forbidden("may_not_play", _("You may not play in this league."))
    require_active_league(game.league)


def _require_can_play(account: Account, league: League) -> None:
    if not can_play_in_league(account, league):
        raise Forbidden("may_not_play", _("You may not play in this league."))
    require_active_league(league)


def _deal_and_start(game: Game) -> None:
    seats = list(game.seats.filter(player__account__isnull=False).select_related("player__account"))
    for seat in seats:
        seat.owner_id = seat.player.account.person_id  # type: ignore[union-attr]
        seat.save(update_fields=["owner"])
    accounts = [cast("Account", cast("Player", seat.player).account) for seat in seats]
    game.rated &= len({seat.owner_id for seat in seats}) == len(seats) and not has_outsider(game.league, accounts)
    game.status, game.started_at = Game.Status.RUNNING, timezone.now()
    game.deal = {"seed": secrets.token_hex(32), **get_game_type(game).create_deal(game), **game.deal}
    session, now = GameSession(game), time.time()
    session.apply_step("start", now)
    save_sessions([session], now)


def mark_aborted(game: Game, reason: str) -> None:
    game.status, game.abort_reason, game.ended_at, game.due_at = Game.Status.ABORTED, reason, timezone.now(), None
    if not game.step_count:
        return
    try:
        match = replay_match(game)
        summaries = [_clear_open_actions(match.get_summary(viewer)) for viewer in range(game.seats.count() + 1)]
    except Exception:  # Operators must be able to abort a game whose replay raises.
        logger.exception("Could not replay %s", game)
        return
    game.step_count += 1
    step_log.append_steps([(game, [step_log.StepRecord(game.step_count, time.time(), "end", 0, summaries, [])])])


def _clear_open_actions(summary: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**summary, "waiting_for": [], **({"out_of_turn": {}} if "out_of_turn" in summary else {})}


def _is_duplicate_move(game_id: UUID, seat: int, move: Move) -> bool:
    """Whether `move` was already accepted in a game that has ended, and so has no cached session."""
    game = Game.objects.get(pk=game_id)
    if game.fault or not game.step_count:  # No session can be built.
        return False
    return commands.is_duplicate_move(GameSession(game), seat, move)
