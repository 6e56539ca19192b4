"""The role registry. Each module in this package defines one role as `ROLE`, and is discovered on import."""

from importlib import import_module
from pkgutil import iter_modules

from league.errors import ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.role import Role

_roles_by_key: dict[str, Role] = {}


def register_role(role: Role) -> None:
    """Make `role` available to boards. Raise `ValueError` if its definition is invalid or its key is taken."""
    if role.key in _roles_by_key:
        raise ValueError(f"The role {role.key!r} is already registered.")
    if len(role.categories & {"wolf", "god", "villager"}) != 1:
        raise ValueError(f"`categories` of {role.key!r} must contain exactly one of wolf, god and villager.")
    if "en" not in role.text:
        raise ValueError(f"`text` of {role.key!r} must contain the language 'en'.")
    _roles_by_key[role.key] = role


def unregister_role(key: str) -> None:
    del _roles_by_key[key]


def get_role(key: str) -> Role:
    try:
        return _roles_by_key[key]
    except KeyError:
        known_keys = ", ".join(role.key for role in list_roles())
        detail = _("Unknown role %(role).40r. The roles are: %(roles)s.")
        raise ServiceError("bad_board", detail % {"role": key, "roles": known_keys}) from None


def list_roles() -> list[Role]:
    return sorted(_roles_by_key.values(), key=lambda role: (role.sort_order, role.key))


for _module in iter_modules(__path__):
    register_role(import_module(f"{__name__}.{_module.name}").ROLE)
