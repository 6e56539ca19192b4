"""The rule options that a board, a league or a table may set."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from league.errors import ServiceError
from league.messages import gettext_lazy as _

OPTION_VALUES: frozendict[str, tuple[bool | str, ...]] = frozendict(
    sheriff=(True, False),
    tied_players_vote=(True, False),
    tie_speeches=(True, False),
    last_words=(True, False),
    self_destruct=(True, False),
    wolves_win_on_majority=(True, False),
    witch_self_save=("first_night", "never", "always"),
    protected_and_saved_dies=(True, False),
    win_condition=("side", "all"),
)
# What each preset changes in a board's default options.
PRESET_OVERRIDES: frozendict[str, dict[str, Any]] = frozendict(
    classic={},
    club={"tied_players_vote": False, "tie_speeches": True, "last_words": True, "self_destruct": True},
)


@dataclass(frozen=True)
class Options:
    """The field defaults are those of `standard-9`; `Board.parse_options` starts from another board's."""

    sheriff: bool = True
    tied_players_vote: bool = True
    tie_speeches: bool = False
    last_words: bool = False
    self_destruct: bool = False
    wolves_win_on_majority: bool = False
    witch_self_save: Literal["first_night", "never", "always"] = "first_night"
    protected_and_saved_dies: bool = True
    win_condition: Literal["side", "all"] = "side"

    @classmethod
    def parse(cls, rules: object, base: Options | None = None) -> Options:
        """Parse a preset name, or a dict of overrides for `base`. Raise `ServiceError` for anything else."""
        if isinstance(rules, str) and rules in PRESETS:
            return PRESETS[rules]
        if not isinstance(rules, dict):
            detail = _("`rules` must be an object of options, or one of: %(presets)s.")
            raise ServiceError("bad_rules", detail % {"presets": ", ".join(PRESETS)})
        for name, value in rules.items():
            _validate_option(name, value)
        return replace(base or cls(), **rules)

    def to_dict(self) -> dict[str, bool | str]:
        return vars(self).copy()


def _validate_option(name: str, value: object) -> None:
    if name not in OPTION_VALUES:
        detail = _("Unknown option %(name).40r. The options are: %(options)s.")
        raise ServiceError("bad_rules", detail % {"name": name, "options": ", ".join(OPTION_VALUES)})
    allowed_values = OPTION_VALUES[name]
    if type(value) is not type(allowed_values[0]) or value not in allowed_values:
        *others, last = (str(allowed).lower() for allowed in allowed_values)
        detail = _("The option %(name)s must be %(others)s or %(last)s; got %(value).40r.")
        raise ServiceError(
            "bad_rules", detail % {"name": name, "others": ", ".join(others), "last": last, "value": value}
        )


PRESETS = {name: Options(**overrides) for name, overrides in PRESET_OVERRIDES.items()}
