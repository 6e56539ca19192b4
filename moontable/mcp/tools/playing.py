"""Tools to create, join, wait for, act in and abort a game."""

import time
from functools import partial
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import Field, WithJsonSchema

from league.accounts.authentication import get_request_account
from league.errors import ServiceError
from league.idempotency.keys import create_key
from league.idempotency.services import run_once
from league.leagues.models import OPEN_SLUG
from league.moderation.services import abort_game
from league.rooms.services.membership import join_table
from league.tables.live.subscriptions import Subscription
from league.tables.long_polling import wait_for_update
from league.tables.payloads import JsonObject, View
from league.tables.request_pool import run_in_thread
from league.tables.selectors import create_subscription
from league.tables.short_calls import MoveEndpoint, ShortCall
from moontable.mcp import schemas
from moontable.mcp.arguments import ACCEPT_JSON_STRING, Arguments, GameId, LeagueSlug, Number
from moontable.mcp.guides import describe_next_step, get_host_guide
from moontable.mcp.registry import build_public_url, register_short_call, register_tool
from werewolf.rules import list_boards
from werewolf.web import services
from werewolf.web.auxiliary_actions import AUXILIARY_ACTIONS
from werewolf.web.game_type import WEREWOLF
from werewolf.web.payloads import ActionReply
from werewolf.web.selectors import get_visible_table

MAX_WAIT_SECONDS = 45  # Clients commonly time out after 60 seconds.
BOARD_IDS = ", ".join(board.id for board in list_boards())


def get_full_view(request: HttpRequest, game_id: UUID, *, with_guide: bool = False) -> JsonObject:
    subscription = create_subscription(get_request_account(request), game_id, WEREWOLF.key)
    view: View = subscription.snapshot.get_view(subscription.viewer)
    return {
        **view,
        "panelUrl": build_public_url(request, reverse(WEREWOLF.table_route, args=[game_id])),
        "next": describe_next_step(view),
        **({"hostGuide": get_host_guide(view)} if with_guide else {}),
    }


class GameArguments(Arguments):
    game_id: GameId


class StartArguments(Arguments):
    for_person: bool = Field(False, description="Host for a person: you take no seat, and one is kept open for them.")
    board: Annotated[dict[str, Any] | str | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.BOARD)] = Field(
        None,
        description=f"An id, which ends in its seat count: {BOARD_IDS}. Default: standard-9. Or custom counts for "
        'practice, such as {"roles":{"wolf":2,"seer":1,"knight":1,"villager":3}}.',
    )
    role: str | None = Field(None, description="The role that you want for your own seat. The table is then unrated.")
    human_seat: Number | None = Field(
        None, description="YOUR OWN seat, from 1. Left out: a random one. 0: you take none, so only AI players play."
    )
    open_seats: Number | None = Field(None, description="Seats kept for other people or agents. AI fill the rest.")
    league: LeagueSlug = OPEN_SLUG
    language: str | None = Field(None, description="What the table speaks: `en` or `zh`. Default: the league's.")
    rules: Annotated[dict[str, bool | str] | str | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.RULES)] = Field(
        None, description="`classic`, `club`, or an object of options."
    )
    rated: bool = Field(True, description="False for practice. Only an unrated table can be aborted by its host.")
    pace: Literal["normal", "instant"] = Field(
        "normal",
        description="`instant` drops all pauses. One person at most; unrated with several agents.",
    )
    players: Annotated[dict[str, str] | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.PLAYERS)] = Field(
        None, description='AI players for particular seats, such as {"3": "textbook"}. The table is then unrated.'
    )
    idempotency_key: str | None = Field(
        None, description="Any unique string. Repeating the call with it returns the same table instead of a second."
    )


@register_tool()
def werewolf_start(request: HttpRequest, arguments: StartArguments) -> JsonObject:
    """Start a game of Werewolf for 6 to 12 seats. The server runs it, and AI players fill the seats that nobody takes.

    - To play yourself, pass nothing (or pace="instant" for no pauses).
    - For a person to play, pass for_person=true and give them `panelUrl`, where they take the open seat.
    - To watch AI players, pass human_seat=0.
    Returns your view of the game (its `id` is the `game_id` of the other tools), `panelUrl` and `hostGuide`.
    Read `hostGuide` and follow it.
    """
    fields = arguments.model_dump(exclude={"for_person", "idempotency_key"}, exclude_none=True)
    if arguments.for_person:
        if arguments.human_seat:
            detail = _("human_seat is your own seat, so leave it out. To play beside a person, pass only open_seats=1.")
            raise ServiceError("invalid", detail)
        fields |= {"human_seat": 0, "open_seats": arguments.open_seats or 1}
    account, key_value = get_request_account(request), arguments.idempotency_key
    key = None if key_value is None else create_key(account.pk, key_value, ["werewolf_start", fields])
    game_id = run_once(key, lambda: services.create_table(account, **fields).id)
    return get_full_view(request, UUID(game_id), with_guide=True)


@register_tool()
def werewolf_join(request: HttpRequest, arguments: GameArguments) -> JsonObject:
    """Take an open seat at a waiting table, to play it yourself. Joining again returns the same seat.

    The game starts when the last open seat is taken. Returns your view, and in `hostGuide` how to play.
    """
    join_table(get_request_account(request), get_visible_table(request.user, arguments.game_id))
    return get_full_view(request, arguments.game_id, with_guide=True)


class WaitArguments(GameArguments):
    synonyms = Arguments.synonyms | dict.fromkeys(["seconds", "timeout", "timeout_seconds", "wait_seconds"], "wait")

    after: Number = Field(0, ge=0, description="The `n` of the last reply. Only later events are returned.")
    wait: float = Field(MAX_WAIT_SECONDS, ge=0, description=f"Seconds; at most {MAX_WAIT_SECONDS} count.")
    until: Literal["news", "turn"] = Field(
        "news", description="`news` returns at the first new event. `turn` gathers events until your turn or the end."
    )


@register_tool(read_only=True)
async def werewolf_wait(request: HttpRequest, arguments: WaitArguments) -> JsonObject:
    """Wait up to 45 seconds for a new event, your turn or the end of the game, and return your view.

    The view has `status`, your `seat` and `role`, `phase`, `day`, the seats `alive`, the `sheriff`, the `winner`, the
    `events` past `after`, and `n`, which you pass as `after` next time. `turn` is null unless you must act; then it has
    an `id`, a `deadline` and the legal `actions` with their `targets`. `out_of_turn` has the actions that you may send
    now without one. If nothing has happened, call again. With no seat you get the spectator's view.
    """
    subscription = await run_in_thread(create_subscription)(
        get_request_account(request), arguments.game_id, WEREWOLF.key
    )
    return await _wait_for_view(arguments, subscription)


async def _wait_for_view(arguments: WaitArguments, subscription: Subscription) -> JsonObject:
    last_event_number, deadline = arguments.after, time.monotonic() + min(arguments.wait, MAX_WAIT_SECONDS)
    while True:
        await wait_for_update(subscription, last_event_number, deadline - time.monotonic())
        view: View = subscription.snapshot.get_view(subscription.viewer, arguments.after)
        if arguments.until == "news" or view["turn"] or view["n"] <= last_event_number or subscription.snapshot.is_over:
            return {**view, "next": describe_next_step(view)}
        last_event_number = view["n"]


@register_short_call(werewolf_wait)
def _plan_wait(arguments: WaitArguments) -> ShortCall:
    return ShortCall(arguments.game_id, WEREWOLF.key, partial(_wait_for_view, arguments), is_move=False)


class ActArguments(GameArguments):
    synonyms = Arguments.synonyms | {"turn_id": "turn"}

    action: str = Field(description="A key of `turn.actions`, or one of the actions that need no turn.")
    turn: Number | None = Field(None, description="`turn.id` from your view.")
    sequence: Number | None = Field(None, description="For a kill with no `turn`: `sequence` from your view. Optional.")
    target: Number | None = Field(None, description="One of the action's `targets`. 0 is nobody: abstain, hold fire.")
    text: str | None = Field(None, description="What you say, in at most 2,000 characters.")
    claims: Annotated[list[dict[str, Any]] | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.CLAIMS)] = Field(
        None,
        description="What a speech asserts, true or not. Left out, they are read from the text. Each is "
        '{"kind":"role","role":"seer"}, {"kind":"check","target":3,"wolf":true}, or {"kind":K,"target":3} with K one '
        "of saved, poisoned, protected, suspect, trust, vote.",
    )
    questions: Annotated[list[dict[str, Any]] | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.QUESTIONS)] = Field(
        None,
        description='What a speech asks. Left out, they are read from the text. Each is {"target":4,"topic":T} with T '
        'one of role, vote, check; or opinion or reason, which add "about":SEAT.',
    )
    answers: Annotated[list[dict[str, Any]] | None, ACCEPT_JSON_STRING, WithJsonSchema(schemas.ANSWERS)] = Field(
        None, description='The questions that a speech replies to, each {"seat":ASKER,"topic":T}. Optional.'
    )

    @classmethod
    def parse(cls, arguments: JsonObject) -> Self:
        """Also accept the move's fields nested under `move`."""
        if isinstance(move := arguments.get("move"), dict):
            arguments = {name: value for name, value in arguments.items() if name != "move"} | move
        return super().parse(arguments)

    def to_move(self) -> JsonObject:
        return self.model_dump(exclude={"game_id"}, exclude_none=True)


def _add_next_step(reply: ActionReply) -> JsonObject:
    return {**reply, "next": "Call werewolf_wait, with the `n` of your last view as `after`."}


_MOVE_ENDPOINT = MoveEndpoint(
    WEREWOLF.key, lambda _snapshot, _seat, move: _add_next_step(services.build_acknowledgement(move)), AUXILIARY_ACTIONS
)


@register_tool()
def werewolf_act(request: HttpRequest, arguments: ActArguments) -> JsonObject:
    """Make your move: `turn` is the open turn's id, and `action` one of its `actions`. Sending it twice is harmless.

    With `target`: kill (a wolf's pick; `text` is heard by the pack), seer (check a seat), protect (the guard),
    witch_poison, hunter (shoot; whoever dies gets this turn, and 0 just leaves), sheriff_vote, vote (exile),
    pass_sheriff (0 tears the badge).
    With `text`: speech (everyone hears it), direction (`left` or `right`).
    With neither: witch_save, witch_none, sheriff_run, sheriff_not, sheriff_stay, sheriff_quit.
    These need no `turn`: alive (more time to think); knowledge (no text lists the titles of your role's lessons, and
    one or two ids as `text` gives them in full, twice a game); knowledge_skip; review (after the end, with what you
    learned as `text`); and whatever your view's `out_of_turn` lists: self_destruct (a wolf; the white wolf king adds
    `target`), duel (the knight, with `target`), kill (a wolf changes its pick or says more during the night's window).
    """
    game = get_visible_table(request.user, arguments.game_id)
    return _add_next_step(services.submit_action(get_request_account(request), game, arguments.to_move()))


@register_short_call(werewolf_act)
def _plan_act(arguments: ActArguments) -> ShortCall | None:
    return _MOVE_ENDPOINT.plan_move(arguments.game_id, arguments.to_move())


class AbortArguments(GameArguments):
    reason: str = Field("", description="One line, which everyone at the table sees.")


@register_tool(destructive=True)
def werewolf_abort(request: HttpRequest, arguments: AbortArguments) -> JsonObject:
    """End a game for everyone, with no result. It cannot be undone.

    Only for the host of an unrated table, and for operators who have no seat at it.
    """
    abort_game(get_request_account(request), get_visible_table(request.user, arguments.game_id), arguments.reason)
    return get_full_view(request, arguments.game_id)
