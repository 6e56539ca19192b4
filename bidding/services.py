"""Create, accept and cancel matches. Moves go through `league.tables.services`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bidding.bot_names import BOT_NAMES
from bidding.game_type import BIDDING, find_open_rematch_id
from bidding.league_settings import get_league_options
from bidding.rules.board import GUEST, HOST, OPPOSITE_SIDE, SEAT_BY_SIDE
from bidding.rules.options import OPTION_RANGES, Options, expand_profile
from league.accounts.models import Account
from league.accounts.services import get_or_create_ai_player
from league.errors import Conflict, Forbidden, ServiceError
from league.idempotency.keys import IdempotencyKey
from league.idempotency.services import find_result, run_once
from league.leagues.models import League
from league.leagues.selectors import can_play_in_league, get_default_table_language, get_visible_league
from league.tables.models import Game, Seat

# These import REST framework, NumPy and the command processor.
lazy from bidding.serializers import MatchRequestSerializer
lazy from bidding.strategies.strategy import Strategy
lazy from league.tables import services as tables
lazy from league.tables.selectors import require_seat_number

# The other bots are easy to beat, so a match against one would give away rating points.
RATED_BOT = "master"


def create_match(account: Account, fields: Any, key: IdempotencyKey | None = None) -> Game:
    """Create a bot match, a challenge or an open offer. `fields` is validated by `MatchRequestSerializer`."""
    return Game.objects.get(pk=find_result(key) or run_once(key, _prepare_match(account, fields)))


def _prepare_match(account: Account, fields: Any) -> Callable[[], UUID]:
    """Do the slow part outside any transaction. Return the function that creates the match and returns its id."""
    request = MatchRequestSerializer.read_fields(fields)
    league = get_visible_league(account, request["league"])
    default_options = get_league_options(league)
    requested_options = {name: request[name] for name in request.keys() & {"profile", *OPTION_RANGES}}
    rules = asdict(Options(**default_options | expand_profile(requested_options)))
    is_league_match = rules == asdict(Options(**default_options)) and request.get("bot", RATED_BOT) == RATED_BOT
    side = request.get("side", GUEST if "bot" in request else HOST)
    own_seat, opponent_seat = (
        Seat(number=SEAT_BY_SIDE[side], player=account.player),
        Seat(number=SEAT_BY_SIDE[OPPOSITE_SIDE[side]]),
    )
    if "bot" in request:
        _assign_bot(opponent_seat, request["bot"])
    challenged = _get_challenged_player_id(account, league, request["opponent"]) if "opponent" in request else None
    options = {"rules": rules, "challenged": challenged}
    rated, language = request["rated"] and is_league_match, get_default_table_language(league)

    def create_game() -> UUID:
        seats = [own_seat, opponent_seat]
        return tables.create_game(BIDDING, league, account, seats, rated=rated, language=language, options=options).id

    return create_game


def accept_match(account: Account, game: Game) -> None:
    if game.options["challenged"] not in (None, account.player.pk) and game.host_id != account.pk:
        raise Forbidden("not_challenged", _("This challenge is for someone else."))
    tables.join_game(account, game)


def cancel_offer(account: Account, game: Game) -> None:
    """Withdraw an offer that `account` created, or decline a challenge to `account`."""
    if game.host_id == account.pk:
        reason = gettext_noop("The offer was withdrawn.")
    elif game.options["challenged"] == account.player.pk:
        reason = gettext_noop("The challenge was declined.")
    else:
        raise Forbidden("not_yours", _("Only its maker, or whoever is challenged, can cancel an offer."))
    if not close_offer(game, reason):
        raise Conflict("already_started", _("This match has started. It can only be resigned."))


def close_offer(game: Game, reason: str) -> bool:
    """Abort a waiting match with `reason`. Return False if it has already started."""
    with tables.edit_game(game.id) as locked_game:
        if locked_game.status == Game.Status.WAITING:
            tables.mark_aborted(locked_game, reason)
    if locked_game.started_at is None:
        _clear_rematch_link(locked_game)
    return locked_game.started_at is None


def request_rematch(account: Account, game: Game, key: IdempotencyKey | None = None) -> Game:
    """The first request creates a challenge, and the opponent's request accepts it. A bot accepts immediately."""
    seat_number = require_seat_number(account, game)
    if not game.over or not game.started_at:
        raise Conflict("not_finished", _("This match has not been played to a result."))
    opponent_seat = game.seats.select_related("player__account").exclude(number=seat_number).get()
    opponent = {"bot": opponent_seat.bot} if opponent_seat.bot else {"opponent": str(opponent_seat.player)}
    create_rematch = _prepare_match(
        account, {"league": game.league.slug, "rated": game.rated, **game.options["rules"], **opponent}
    )

    def get_or_create_rematch() -> str:
        with tables.edit_game(game.id) as locked_game:
            locked_game.options["rematch"] = find_open_rematch_id(locked_game) or str(create_rematch())
        return locked_game.options["rematch"]

    rematch = Game.objects.get(pk=run_once(key, get_or_create_rematch))
    # Only after the commit: the writer thread locks games in id order, so holding both locks could deadlock with it.
    if rematch.status == Game.Status.WAITING:
        accept_match(account, rematch)
    return rematch


def _clear_rematch_link(offer: Game) -> None:
    """Remove `options["rematch"]` from the match that links to the closed `offer`."""
    for previous_match in Game.objects.filter(seats__player__account=offer.host_id, options__rematch=str(offer.id)):
        with tables.edit_game(previous_match.id) as locked_game:
            if locked_game.options.get("rematch") == str(offer.id):
                del locked_game.options["rematch"]


def _assign_bot(seat: Seat, strategy: str) -> None:
    name = Strategy.parse(strategy).name
    seat.player, seat.bot = get_or_create_ai_player(f"bidding:{name}", BOT_NAMES[name]), strategy


def _get_challenged_player_id(account: Account, league: League, name: str) -> int:
    try:
        opponent = Account.objects.get_by_natural_key(name)
    except Account.DoesNotExist:
        opponent = None
    if opponent is None or not can_play_in_league(opponent, league):
        raise ServiceError("no_such_opponent", _("Nobody of that name plays in this league."))
    if opponent == account:
        raise ServiceError("own_opponent", _("You cannot challenge yourself."))
    return opponent.player.pk
