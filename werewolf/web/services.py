"""Services that create Werewolf tables and submit actions to them."""

from functools import partial
from random import SystemRandom
from typing import Any, cast

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import ValidationError

from league.accounts.models import Account
from league.callers import current_caller
from league.cpu_budget import cpu_budget
from league.error_responses import flatten_validation_errors
from league.errors import ServiceError
from league.leagues.models import League
from league.leagues.selectors import get_visible_league
from league.rooms.services.lifecycle import open_room
from league.tables.live.command_processor import command_processor
from league.tables.live.game_session import GameSession
from league.tables.models import Game, Seat
from league.tables.payloads import Move
from league.tables.selectors import require_seat_number
from league.tables.services import create_game, parse_move, submit_move
from werewolf.knowledge.services.generations import get_current_generation_number, require_playable_generation
from werewolf.rules import Board, Options, list_boards, load_board
from werewolf.web import lineup
from werewolf.web.auxiliary_actions import AUXILIARY_ACTIONS
from werewolf.web.errors import InstantWithPeople
from werewolf.web.game_type import WEREWOLF
from werewolf.web.league_settings import (
    CLOCK_SETTING_NAMES,
    PAUSE_SETTING_NAMES,
    get_league_rule_options,
    get_league_settings,
    has_league_rules,
    parse_lineup,
)
from werewolf.web.payloads import ActionReply, Deal, Pace, TableOptions, TableParameters
from werewolf.web.serializers import TableRequest

# The writer thread cannot pause while it loads or ends a game, and instant games can follow each other with no limit.
INSTANT_GAME_CPU_CHARGE_SECONDS = 0.1


def create_table(
    account: Account | None, /, *, deal: Deal | None = None, generation: int | None = None, **fields: Any
) -> Game:
    """Create a table from the `fields` of `TableRequest`.

    If `account` is None, the game has no host. `deal` fixes the `roles` or the `seed`, and must never come from a
    client. With `generation`, that generation of the league's AI has the AI seats, and the game is unrated.
    """
    try:
        parameters = cast(TableParameters, TableRequest.read_fields(fields))
    except ValidationError as error:
        raise ServiceError("invalid", " ".join(flatten_validation_errors(error.detail))) from error
    league = get_visible_league(account, parameters["league"])
    follows_head_count = parameters["follow_head_count"]
    board = load_board(parameters.get("board", list_boards()[0] if follows_head_count else None))
    if follows_head_count:
        parameters["open_seats"] = len(board.seats) - (parameters.get("human_seat") != 0)
    seats, bot_seats = _allocate_seats(account, board, parameters)
    own_seat = next((seat for seat in seats if seat.player_id), None)
    is_shared = len(seats) - len(bot_seats) > 1
    if parameters["pace"] == "instant" and is_shared and own_seat and account and not account.is_agent:
        raise InstantWithPeople
    if "role" in parameters:
        deal = {**(deal or {}), **_validate_chosen_role(parameters["role"], own_seat, board)}
    rules = _parse_table_rules(league, board, parameters.get("rules", {}))
    options = _build_table_options(league, board, rules, parameters["pace"])
    options["spoken"] = parameters["spoken"]
    if generation is not None:
        require_playable_generation(league, generation)
        options["generation"], options["lineup"], parameters["rated"] = generation, [lineup.LEAGUE_AI], False
    lineup.assign_bots(league, options["generation"], bot_seats, options["lineup"], used_personalities=set())
    rated = (
        parameters["rated"]
        and "role" not in parameters
        and (parameters["pace"] == "normal" or (league.rates_instant and not is_shared))
        and has_league_rules(league, board, rules)
        and has_league_lineup(parameters, seats)
    )
    language = parameters.get("language", league.language)
    create = partial(
        create_game, WEREWOLF, league, account, seats, rated=rated, language=language, options=options, deal=deal
    )
    if parameters["pace"] == "instant":
        cpu_budget.charge_caller(current_caller.get(), INSTANT_GAME_CPU_CHARGE_SECONDS)
    if all(seat.player_id for seat in seats):
        return create()
    with transaction.atomic():
        game = create()
        # If the board changes, the new one may be rated although this one is not.
        is_rated = parameters["rated"] and parameters["pace"] == "normal" if follows_head_count else rated
        is_board_chosen = "board" in parameters
        open_room(game, is_rated=is_rated, follows_head_count=follows_head_count, is_variant_chosen=is_board_chosen)
    return game


def has_league_lineup(parameters: TableParameters, seats: list[Seat]) -> bool:
    return not parameters.get("players") and lineup.can_rate_lineup(seats)


def submit_action(account: Account, game: Game, move: Any) -> ActionReply:
    """Submit a move or an auxiliary action, and return the reply after it is committed."""
    seat, move = require_seat_number(account, game), parse_move(move)
    reply = build_acknowledgement(move)
    if handler := AUXILIARY_ACTIONS.get(move["action"]):
        return {**reply, **handler(account, game, seat, move)}
    submit_move(game.id, seat, move)
    return reply


def build_acknowledgement(move: Move) -> ActionReply:
    return {"ack": {"turn": move.get("turn"), "action": move["action"]}}


def skip_to_end(account: Account, game: Game) -> None:
    require_seat_number(account, game)
    command_processor.execute(game.id, _start_fast_forward)


def _start_fast_forward(session: GameSession, now: float) -> None:
    if session.human_seats.intersection(session.match.get_public_summary()["alive"]):
        raise ServiceError("people_alive", gettext_lazy("The game can be skipped only once no person in it is alive."))
    if not session.is_fast_forwarding:
        session.apply_step("hurry", now)


def _allocate_seats(
    account: Account | None, board: Board, parameters: TableParameters
) -> tuple[list[Seat], list[Seat]]:
    """Return all seats, and the subset that bots will fill."""
    bot_names, caller_seat = parameters.get("players", {}), parameters.get("human_seat")
    seat_count = len(board.seats)
    for field, number in (("human_seat", caller_seat or 0), ("players", max(bot_names, default=0))):
        if number > seat_count:
            detail = _("`%(field)s` names seat %(seat)d; this board has %(count)d seats.")
            raise ServiceError("invalid", detail % {"field": field, "seat": number, "count": seat_count})
    seats = {number: Seat(number=number, bot=bot_names.get(number, "")) for number in board.seats}
    free_seats = [number for number in board.seats if number not in bot_names]
    SystemRandom().shuffle(free_seats)
    if caller_seat in bot_names or parameters["open_seats"] + (caller_seat != 0) > len(free_seats):
        detail = _("This board has %(count)d seats, and each can go to only one player.") % {"count": seat_count}
        raise ServiceError("too_many_seats", detail)
    if account and caller_seat != 0:
        caller_seat = caller_seat or free_seats[0]
        free_seats.remove(caller_seat)
        seats[caller_seat].player = account.player
    return list(seats.values()), [seats[number] for number in (*bot_names, *free_seats[parameters["open_seats"] :])]


def _validate_chosen_role(role: str, own_seat: Seat | None, board: Board) -> Deal:
    if own_seat is None:
        raise ServiceError("bad_role", _("You can choose a role only if you take a seat."))
    if role not in board.counts:
        detail = _("This board has no %(role)s. Its roles are: %(roles)s.")
        raise ServiceError("bad_role", detail % {"role": role, "roles": ", ".join(board.counts)})
    return {"chosen_role": (own_seat.number, role), "chooser": own_seat.player_id}


def _parse_table_rules(league: League, board: Board, rules: object) -> Options:
    """A preset name replaces the league's rules; an object overrides some of them."""
    if isinstance(rules, str):
        return board.parse_options(rules)
    return Options.parse(rules, get_league_rule_options(league, board))


def _build_table_options(league: League, board: Board, rules: Options, pace: Pace) -> TableOptions:
    settings = get_league_settings(league)
    if pace == "instant":
        settings |= dict.fromkeys([*PAUSE_SETTING_NAMES, "bot_delay"], 0)
    return {
        "board": board.to_dict(),
        "rules": rules.to_dict(),
        "pace": pace,
        "clocks": {name: settings[name] for name in CLOCK_SETTING_NAMES},
        "pauses": {name: settings[name] for name in PAUSE_SETTING_NAMES},
        "lineup": parse_lineup(settings["lineup"]),
        "generation": get_current_generation_number(league),
    }
