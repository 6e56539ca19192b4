"""Reserves the bots' names."""

from collections.abc import Iterable

from bidding.bot_names import BOT_NAMES
from league.accounts.reserved_names import reserve_names


@reserve_names
def list_bot_names() -> Iterable[str]:
    return BOT_NAMES.values()
