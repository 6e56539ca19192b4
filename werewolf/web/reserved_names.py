"""Reserves the names that a Werewolf table shows for AI players and seats."""

from django.utils.translation import gettext_noop

from league.accounts.reserved_names import reserve_names
from werewolf.llm.catalogue import list_enabled_models
from werewolf.web.nicknames import FIXED_PLAYER_NAMES, list_nicknames


@reserve_names
def list_table_names() -> list[str]:
    return [
        *(gettext_noop("League AI %s+"), gettext_noop("League AI"), gettext_noop("Seat %(seat)s")),
        *FIXED_PLAYER_NAMES.values(),
        *list_nicknames(),
        *(model.player_name for model in list_enabled_models().values()),
    ]
