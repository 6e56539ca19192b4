"""The static description of a game type. It is separate from `game_types` so that `models` can import it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.forms import Form
    from django_stubs_ext import StrOrPromise


class GameTypeInfo:
    # The value of `Game.kind`.
    key: str
    label: StrOrPromise
    # Labels by the values of `Seat.side` and `Seat.role`.
    sides: Mapping[str, StrOrPromise]
    roles: Mapping[str, StrOrPromise] = frozendict()
    # Names of URL patterns that take a `game_id`.
    table_route: str
    replay_route: str
    # Included in a league's lobby, with `league` in its context.
    lobby_template: str
    # Included in a room's page, with `game` and `is_host` in its context.
    room_links_template = ""
    # Its cleaned data is stored in `League.game_settings[key]`.
    settings_form: type[Form]
    # Whether an operator with the `view_secrets` permission may see the secret events of a running game.
    allows_secret_review = False
    # Tells that operator what those events reveal.
    secrets_description: StrOrPromise = ""
    # Roles that the admin's identity table emphasises.
    highlighted_roles: frozenset[str] = frozenset()


# Filled by `register_game_type`.
GAME_TYPE_INFO: dict[str, GameTypeInfo] = {}
