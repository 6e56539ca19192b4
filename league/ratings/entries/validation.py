"""Validates an entered result, whichever of the form, REST and CSV it came from. Nothing here writes."""

import hashlib
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from league.accounts.models import Player
from league.accounts.names import get_name_key, normalize_name
from league.errors import ServiceError
from league.json_codec import encode_json
from league.leagues.models import League
from league.ratings.entries.formats import EntryFormat
from league.ratings.entries.members import find_player

MIN_DATE = date(2000, 1, 1)
MAX_QUOTED_LENGTH = 40


class SeatError(ServiceError):
    """An error in one seat. A file's reader reports `cause` with that seat's row."""

    def __init__(self, seat_number: int, cause: ServiceError) -> None:
        super().__init__(cause.code, _("Seat %(seat)d: %(problem)s") % {"seat": seat_number, "problem": cause})
        self.seat_number, self.cause = seat_number, cause


@dataclass(frozen=True)
class EntrySeat:
    name: str
    player: Player | None  # None for a name that is new to the league.
    role: str
    side: str
    is_best: bool


@dataclass(frozen=True)
class Entry:
    entry_format: EntryFormat
    variant: str
    seats: Sequence[EntrySeat]
    winner: str
    played_on: date | None
    label: str  # Tells apart the games of one day in a file.

    @cached_property
    def digest(self) -> str:
        lineup = [(get_name_key(seat.name), seat.role) for seat in self.seats]
        return hashlib.sha256(encode_json([str(self.played_on), self.label, lineup, self.winner])).hexdigest()


def fold_word(text: str) -> str:
    """Ignore case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


class Vocabulary:
    """Maps a key, its label in any language, or an alias to that key."""

    def __init__(
        self, code: str, get_labels: Callable[[], Mapping[str, object]], aliases: Mapping[str, str] = frozendict()
    ) -> None:
        self._code, self._get_labels = code, get_labels
        self._keys = {fold_word(alias): key for alias, key in aliases.items()}
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                self._keys |= {
                    fold_word(str(word)): key for key, label in get_labels().items() for word in (key, label)
                }

    def find_key(self, word: str) -> str | None:
        return self._keys.get(fold_word(word))

    def parse_word(self, word: str) -> str:
        if key := self.find_key(word):
            return key
        allowed = ", ".join(map(str, self._get_labels().values()))
        detail = _("“%(value)s” is not one of: %(allowed)s.") % {"value": word[:MAX_QUOTED_LENGTH], "allowed": allowed}
        raise ServiceError(self._code, detail)


class EntryValidator:
    def __init__(self, league: League, entry_format: EntryFormat, former_players: Collection[Player] = ()) -> None:
        """`former_players` are those of the game being corrected: they stay valid after a ban or a deletion."""
        self._league, self._format, game_type = league, entry_format, entry_format.game_type
        self._players: dict[str, Player | None] = {
            get_name_key(str(player)): player for player in former_players if not player.is_unregistered
        }
        self.roles = Vocabulary("bad_role", lambda: game_type.roles, entry_format.role_aliases)
        self.sides = Vocabulary("bad_winner", lambda: game_type.sides, entry_format.side_aliases)
        self.variants = Vocabulary("bad_board", entry_format.get_variant_labels)

    def validate_entry(
        self,
        players: Mapping[int, str],
        roles: Mapping[int, str],
        winner: str,
        *,
        board: object = None,
        played_on: date | None = None,
        best_players: Collection[int] = (),
        label: str = "",
    ) -> Entry:
        seat_numbers = {*players, *roles, *best_players}
        if len(seat_numbers) > self._format.max_seat_count or not seat_numbers:
            detail = _("A game has at most %(limit)d seats; this one has %(count)d.")
            raise ServiceError("bad_seats", detail % {"limit": self._format.max_seat_count, "count": len(seat_numbers)})
        seats: list[EntrySeat] = []
        for number in range(1, len(seat_numbers) + 1):
            try:
                seats.append(self._parse_seat(players.get(number), roles.get(number), number in best_players, seats))
            except ServiceError as error:
                raise SeatError(number, error) from None
        if played_on and not MIN_DATE <= played_on <= timezone.localdate():
            raise ServiceError(
                "bad_date", _("The date %(date)s is in the future, or before 2000.") % {"date": played_on}
            )
        board = self.variants.parse_word(board) if isinstance(board, str) else board
        variant = self._format.resolve_variant(board, [seat.role for seat in seats])
        return Entry(self._format, variant, seats, self.sides.parse_word(winner), played_on, label)

    def _parse_seat(self, name: str | None, role: str | None, is_best: bool, seats: Sequence[EntrySeat]) -> EntrySeat:
        if not name or not role:
            raise ServiceError("bad_seats", _("Each seat, counting from 1, needs a name and a role."))
        name_key, role = get_name_key(name), self.roles.parse_word(role)
        side = self._format.get_side(role)
        if any(get_name_key(seat.name) == name_key for seat in seats):
            raise ServiceError("bad_seats", _("%(name)s already has a seat in this game.") % {"name": name})
        if is_best and any(seat.is_best and seat.side == side for seat in seats):
            raise ServiceError("bad_seats", _("This side already has a best player."))
        if name_key not in self._players:
            self._players[name_key] = find_player(self._league, name)
        return EntrySeat(normalize_name(name), self._players[name_key], role, side, is_best)
