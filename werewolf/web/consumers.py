"""Werewolf's WebSocket consumer."""

from typing import Any

from league.accounts.models import Account
from league.tables.consumers import TableConsumer
from league.tables.payloads import SPECTATOR, Move
from league.tables.request_pool import run_in_thread
from league.tables.services import parse_move
from werewolf.web.auxiliary_actions import AUXILIARY_ACTIONS
from werewolf.web.game_type import WEREWOLF
from werewolf.web.payloads import ActionReply
from werewolf.web.selectors import get_visible_table
from werewolf.web.services import submit_action


class WerewolfConsumer(TableConsumer):
    game_type_key = WEREWOLF.key

    async def handle_frame(self, frame: Any) -> None:
        if parse_move(frame)["action"] in AUXILIARY_ACTIONS:
            self.require_seat()
            await self.send_view(**await run_in_thread(self._submit_auxiliary_action)(frame))
        else:
            await super().handle_frame(frame)

    def _submit_auxiliary_action(self, move: Move) -> ActionReply:
        account = Account.objects.get(pk=self.subscription.account_id or 0)
        return submit_action(account, get_visible_table(account, self.subscription.snapshot.game_id), move)


class SharedScreenConsumer(WerewolfConsumer):
    """Sends the spectator's view and rejects moves, even if the account has a seat."""

    def _authorize_connection(self) -> None:
        super()._authorize_connection()
        self.subscription.viewer = SPECTATOR
