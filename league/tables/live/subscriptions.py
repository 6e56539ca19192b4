"""This process's WebSocket and long-poll subscriptions to games. Modify them only on the event loop's thread."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from league.callers import Caller
from league.tables.models import Revocation
from league.tables.snapshot import Snapshot

# `Revocation.at` precedes its commit, so a subscription authorized slightly later may have used the old permissions.
REVOCATION_MARGIN_SECONDS = 1


class AutoResetEvent:
    """An event for one waiter that clears when `wait` returns. It uses less memory than `asyncio.Event`."""

    __slots__ = ("_is_set", "_waiter")

    def __init__(self) -> None:
        self._is_set = False
        self._waiter: asyncio.Future[None] | None = None

    def set(self) -> None:
        self._is_set = True
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def wait(self) -> None:
        if not self._is_set:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        self._is_set = False


@dataclass(eq=False, slots=True)
class Subscription:
    """Holds only the latest snapshot, so a slow client skips versions and needs no queue."""

    snapshot: Snapshot
    viewer: int
    account_id: int | None
    league_id: int
    authorized_at: float
    caller: Caller = None
    player_id: int | None = None
    is_revoked: bool = False
    wakeup: AutoResetEvent = field(default_factory=AutoResetEvent)
    # Called when the view has changed. If it returns True, it has handled the change, and `wakeup` is not set.
    try_push: Callable[[], bool] | None = None

    def update_snapshot(self, snapshot: Snapshot) -> None:
        """Keep `snapshot` if it is newer, and notify the subscriber if `viewer` can see a difference."""
        previous, seats = self.snapshot, snapshot.seats_by_player
        if snapshot.version <= previous.version:
            return
        if seats is not previous.seats_by_player and (
            seats.get(self.player_id) != previous.seats_by_player.get(self.player_id)
        ):
            self.is_revoked = True  # `viewer` may now be another player's seat.
            self.wakeup.set()
            return
        self.snapshot = snapshot
        if snapshot.differs_from(previous, self.viewer) and not (self.try_push and self.try_push()):
            self.wakeup.set()

    def is_revoked_by(self, revocation: Revocation) -> bool:
        is_targeted = revocation.league_id == self.league_id or (
            self.account_id is not None and revocation.account_id == self.account_id
        )
        # `authorized_at` is in the future if the system clock has been set back.
        return is_targeted and not revocation.at + REVOCATION_MARGIN_SECONDS <= self.authorized_at <= time.time()


class SubscriptionRegistry:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self._by_game: dict[UUID, set[Subscription]] = {}
        # The oldest version that any subscription to a game holds. The writer thread reads a copy.
        self.versions: dict[UUID, int] = {}

    def add(self, subscription: Subscription) -> None:
        self.loop = asyncio.get_running_loop()
        game_id, version = subscription.snapshot.game_id, subscription.snapshot.version
        self._by_game.setdefault(game_id, set()).add(subscription)
        self.versions[game_id] = min(version, self.versions.get(game_id, version))

    def remove(self, subscription: Subscription) -> None:
        game_id = subscription.snapshot.game_id
        self._by_game[game_id].remove(subscription)
        if not self._by_game[game_id]:
            del self._by_game[game_id], self.versions[game_id]

    def deliver_snapshots(self, snapshots: Iterable[Snapshot]) -> None:
        for snapshot in snapshots:
            if game_subscriptions := self._by_game.get(snapshot.game_id):
                self.versions[snapshot.game_id] = max(snapshot.version, self.versions[snapshot.game_id])
                for subscription in game_subscriptions:
                    subscription.update_snapshot(snapshot)

    def revoke_matching(self, revocations: Sequence[Revocation], deleted_game_ids: Iterable[UUID] = ()) -> None:
        deleted_ids = set(deleted_game_ids)
        for game_id, game_subscriptions in self._by_game.items():
            for subscription in game_subscriptions:
                if game_id in deleted_ids or any(map(subscription.is_revoked_by, revocations)):
                    subscription.is_revoked = True
                    subscription.wakeup.set()


subscriptions = SubscriptionRegistry()
