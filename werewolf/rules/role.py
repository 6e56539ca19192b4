"""The interface between the engine and a role. A role is stateless: it reads a `RoleContext` and returns effects."""

from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple, Protocol

from league.messages import gettext_lazy as _
from werewolf.rules.effects import Cause, Effects
from werewolf.rules.events import Side
from werewolf.rules.options import Options
from werewolf.rules.payloads import Actions

# Each role has exactly one of the first three, which the win condition counts.
type Category = Literal["wolf", "god", "villager", "shooter"]


class RoleText(NamedTuple):
    """A role's text in one language."""

    name: str
    rules: str
    night_phase: str = ""  # The display name of `Role.night_phase`.
    actions: Mapping[str, str] = frozendict()  # A button label for each of the role's actions.
    interactions: Mapping[str, str] = frozendict()  # By role key, a sentence that applies if that role is on the board.


class RoleContext(Protocol):
    """The game state that a role may read. It must not modify it."""

    options: Options
    day: int
    phase: str
    alive: list[int]
    pack: list[int]  # Every wolf's seat, dead or alive.
    victim: int  # The pack's target tonight, once the pack's stage has ended; otherwise 0.
    memory: dict[tuple[int, str], Hashable]  # The values stored by `Remember`, by seat and key.


class Role:
    """The defaults describe a role with no power. Subclass it, and pass an instance to `register_role`."""

    key: str
    categories: frozenset[Category]
    text: Mapping[str, RoleText]  # By language; `en` is required.
    sort_order = 50  # The position in a board's role list.
    is_unique = True  # Whether a board may have at most one.
    claim_kinds: tuple[str, ...] = ()  # The claims that report this role's actions.
    option_names: tuple[str, ...] = ()  # Options that apply only if every role that lists them is on the board.
    action_fields: Mapping[str, tuple[str, ...]] = frozendict()  # The move fields that each action defines.
    day_actions: tuple[str, ...] = ()  # The keys of `action_fields` that are played out of turn.

    night_phase: str | None = None  # The phase name of its night turn; None if it has none.
    acts_after_pack = False  # On a custom board, whether its turn follows the pack's stage or runs during it.
    blocks_next_stage = True  # If False, the next night stage may start while its turn is open.

    @property
    def side(self) -> Side:
        return "wolves" if "wolf" in self.categories else "village"

    def get_text(self, language: str) -> RoleText:
        return self.text.get(language[:2]) or self.text["en"]

    def get_night_actions(self, context: RoleContext, seat: int) -> Actions:
        """Return the actions of tonight's turn; if empty, the seat has no turn."""
        return {}

    def resolve_night_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        """Return the effects of a legal night move. Not called on a timeout."""
        return ()

    def can_see_victim(self, context: RoleContext, seat: int) -> bool:
        """Whether the seat receives tonight's `wolf_target` event, in addition to the pack. Needs a `night_phase`."""
        return False

    def get_implied_target(self, context: RoleContext, action: str) -> int:
        """Return the `target` that a move may state although `action` offers no choice of targets."""
        return 0

    def get_day_actions(self, context: RoleContext, seat: int) -> Actions:
        """Return the out-of-turn actions available to the living `seat`. Called only during a speech."""
        return {}

    def describe_day_action_limits(self, options: Options) -> str:
        """Return the error message for a day action that is not available."""
        return _(
            "Only a living player with that power may use it, during a speech, and if this table's rules allow it."
        )

    def resolve_day_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        """Return the effects of a legal out-of-turn move."""
        return ()

    def prevent_exile(self, context: RoleContext, seat: int) -> Effects:
        """Return effects that replace the seat's exile; if empty, the seat dies."""
        return ()

    def can_shoot(self, cause: Cause) -> bool:
        """Whether the `hunter` turn after a death by `cause` offers targets."""
        return False


def list_other_seats(context: RoleContext, seat: int) -> list[int]:
    """Return the living seats except `seat`."""
    return [other for other in context.alive if other != seat]
