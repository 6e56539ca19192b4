"""The interface through which a game accepts entered results. Its app registers one in `entry_format.py`.

An entered game is a finished `Game` with no steps, and with a `kind` of its own. Code that selects a game type's
games, in order to replay, review, export or learn from them, therefore never receives one.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from league.tables.game_type_info import GAME_TYPE_INFO, GameTypeInfo
from league.tables.game_types import GameType

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class EntryFormat:
    game_type: GameType
    max_seat_count: int
    # The roles of the game in the downloadable CSV template.
    example_roles: Sequence[str]
    # Spellings that are accepted besides the keys, and the labels in each language.
    role_aliases: Mapping[str, str] = frozendict()
    side_aliases: Mapping[str, str] = frozendict()

    @property
    def kind(self) -> str:
        return f"{self.game_type.key}-entered"

    def get_variant_labels(self) -> Mapping[str, str]:
        raise NotImplementedError

    def get_side(self, role: str) -> str:
        raise NotImplementedError

    def resolve_variant(self, variant: object, roles: Sequence[str]) -> str:
        """Return the variant's key, inferred if `variant` is None. Raise `ServiceError` if `roles` do not fit it."""
        raise NotImplementedError


class EnteredGameInfo(GameTypeInfo):
    """Its label marks an entered game in every list."""

    table_route = replay_route = "result-detail"

    def __init__(self, entry_format: EntryFormat) -> None:
        self._game_type = entry_format.game_type
        self.key, self.sides = entry_format.kind, self._game_type.sides
        self.label = format_lazy("{} · {}", self._game_type.label, _("entered result"))

    @property
    def roles(self) -> Mapping[str, StrOrPromise]:  # type: ignore[override]
        return self._game_type.roles


# By `EntryFormat.kind`.
ENTRY_FORMATS: dict[str, EntryFormat] = {}


def register_entry_format(entry_format: EntryFormat) -> None:
    ENTRY_FORMATS[entry_format.kind] = entry_format
    GAME_TYPE_INFO[entry_format.kind] = EnteredGameInfo(entry_format)


def get_default_entry_format() -> EntryFormat:
    return next(iter(ENTRY_FORMATS.values()))
