"""The calls that an agent makes for each move, in a form that runs on the event loop. See `moontable.short_path`.

A function here returns None for any case but the usual one. The ordinary view or tool then answers the request.
"""

import re
import time
from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple
from uuid import UUID

from django.db.models import CharField, F, IntegerField, QuerySet, UUIDField
from django.http import QueryDict

from league.accounts.hashing import hash_secret
from league.accounts.selectors import list_token_accounts
from league.json_codec import decode_json
from league.leagues.selectors import list_playable_leagues
from league.tables.live.command_processor import command_processor
from league.tables.live.subscriptions import Subscription
from league.tables.long_polling import LongPollQuery
from league.tables.models import Game
from league.tables.payloads import SPECTATOR, Move
from league.tables.row_queries import prepare_row_query
from league.tables.services import parse_move, submit_move_async
from league.tables.snapshot import Snapshot

_POLL_QUERY_PATTERN = re.compile(rb"((after=\d{1,9}|wait=\d{1,9}(\.\d{1,20})?)(&|\Z)){0,2}")


class TokenHolder(NamedTuple):
    account_id: int
    person_id: int
    player_id: int
    language: str


class ShortCall(NamedTuple):
    game_id: UUID
    game_type_key: str
    # Returns the reply, or its JSON.
    run: Callable[[Subscription], Awaitable[Mapping[str, Any] | bytes]]
    # A move needs a seat. Any other call is a long poll.
    is_move: bool


@dataclass(frozen=True, eq=False)
class PollEndpoint:
    """The `short_endpoint` of a REST view that returns a `LongPollResponse`."""

    method: ClassVar[str] = "GET"
    game_type_key: str

    def plan_call(self, game_id: UUID, query_string: bytes, body: bytes) -> ShortCall | None:
        if body or not _POLL_QUERY_PATTERN.fullmatch(query_string):
            return None
        return ShortCall(game_id, self.game_type_key, _parse_poll_query(query_string).wait_for_view, is_move=False)


@dataclass(frozen=True, eq=False)
class MoveEndpoint:
    """The `short_endpoint` of a REST view that submits a move."""

    method: ClassVar[str] = "POST"
    game_type_key: str
    # Takes the committed snapshot, the seat and the move.
    build_reply: Callable[[Snapshot, int, Move], Mapping[str, Any]]
    # The actions that the view handles with no `submit_move`.
    excluded_actions: Container[str] = ()

    def plan_call(self, game_id: UUID, query_string: bytes, body: bytes) -> ShortCall | None:
        return None if query_string else self.plan_move(game_id, decode_json(body))

    def plan_move(self, game_id: UUID, fields: Any) -> ShortCall | None:
        move = parse_move(fields)

        async def submit_move(subscription: Subscription) -> Mapping[str, Any]:
            seat = subscription.viewer
            return self.build_reply(await submit_move_async(subscription.snapshot, seat, move), seat, move)

        is_excluded = move["action"] in self.excluded_actions
        return None if is_excluded else ShortCall(game_id, self.game_type_key, submit_move, is_move=True)


async def find_token_holder(token: str) -> TokenHolder | None:
    if row := await _query_token_holder(hash_secret(token)):
        account_id, owner_id, player_id, language = row
        return TokenHolder(account_id, owner_id or account_id, player_id, language)
    return None


async def find_subscription(holder: TokenHolder, call: ShortCall) -> Subscription | None:
    """Return what `create_subscription` would, if the game is running and `holder` may play in its league."""
    authorized_at = time.time()
    row = await _query_running_game(call.game_id, call.game_type_key, holder.account_id, holder.person_id)
    if row is None:
        return None
    league_id, version = row
    snapshot = command_processor.get_cached_snapshot(call.game_id)
    if snapshot is None or snapshot.version < version:
        snapshot = await command_processor.execute_async(call.game_id)
    viewer = snapshot.seats_by_player.get(holder.player_id, SPECTATOR)
    return Subscription(
        snapshot, viewer, holder.account_id, league_id, authorized_at, holder.person_id, holder.player_id
    )


@lru_cache(maxsize=1024)
def _parse_poll_query(query_string: bytes) -> LongPollQuery:
    return LongPollQuery.from_query_parameters(QueryDict(query_string))


@prepare_row_query(CharField())
def _query_token_holder(token_digest: str) -> QuerySet[Any, Any]:
    accounts = list_token_accounts(token_digest).filter(is_guest=False, player__isnull=False)
    return accounts.values_list("pk", "owner", "player", "language")


@prepare_row_query(UUIDField(), CharField(), IntegerField(), IntegerField())
def _query_running_game(game_id: UUID, kind: str, account_id: int, person_id: int) -> QuerySet[Any, Any]:
    leagues = list_playable_leagues(account_id, person_id)
    leagues = leagues.filter(games=game_id, games__kind=kind, games__status=Game.Status.RUNNING.value)
    return leagues.values_list("pk", F("games__step_count") + F("games__revision"))
