"""Match options: the sizes (points and rounds) and the time limits."""

from dataclasses import dataclass
from typing import Any, Final

from league.errors import ServiceError
from league.messages import gettext_lazy as _

OPTION_RANGES = {
    "total_points": range(10, 1001),
    "total_rounds": range(2, 51),
    "min_think_seconds": range(61),
    "max_think_seconds": range(1, 601),
}
SIZE_OPTIONS: Final = ("total_points", "total_rounds")
CLOCK_OPTIONS: Final = ("min_think_seconds", "max_think_seconds")
PROFILES = {
    "standard": {"total_points": 100, "total_rounds": 5},
    "quick": {"total_points": 50, "total_rounds": 5},
}


@dataclass(frozen=True)
class Options:
    """The defaults are those of `bid host`. The time limits are local to each peer and are never transmitted."""

    total_points: int = 25
    total_rounds: int = 5
    min_think_seconds: int = 0
    max_think_seconds: int = 60

    def __post_init__(self) -> None:
        for name, allowed in OPTION_RANGES.items():
            value = getattr(self, name)
            if type(value) is not int or value not in allowed:
                detail = _("%(name)s is %(value).40r; it must be an integer from %(min)d to %(max)d.")
                values = {"name": name, "value": value, "min": allowed[0], "max": allowed[-1]}
                raise ServiceError("bad_options", detail % values)
        if self.min_think_seconds > self.max_think_seconds:
            detail = _("min_think_seconds (%(min)d) must not exceed max_think_seconds (%(max)d).")
            raise ServiceError("bad_options", detail % {"min": self.min_think_seconds, "max": self.max_think_seconds})


def expand_profile(options: Any) -> dict[str, int]:
    """Return `options` with `profile` replaced by its sizes. An explicit size overrides the profile's."""
    if not isinstance(options, dict):
        raise ServiceError("bad_options", _("The options must be a JSON object."))
    if unknown_names := sorted(options.keys() - {"profile", *OPTION_RANGES}):
        detail = _("Unknown option %(name).40r. Valid options: profile, %(options)s.")
        raise ServiceError("bad_options", detail % {"name": unknown_names[0], "options": ", ".join(OPTION_RANGES)})
    explicit_options = {name: value for name, value in options.items() if name != "profile"}
    if "profile" not in options:
        return explicit_options
    if options["profile"] not in tuple(PROFILES):  # A tuple, because the value may be unhashable.
        detail = _("profile must be one of: %(profiles)s.")
        raise ServiceError("bad_options", detail % {"profiles": ", ".join(PROFILES)})
    return PROFILES[options["profile"]] | explicit_options
