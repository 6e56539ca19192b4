"""Names that no new account may take, because the site shows them for something else.

An app declares its names with `@reserve_names`, in a module named `reserved_names`. That module may import only
the models of `settings.TOKEN_COMMAND_APPS`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from league.accounts.names import get_name_skeleton
from league.app_directories import list_app_directories
from league.errors import ServiceError

type NameSource = Callable[[], Iterable[object]]

DELETED_PLAYER_NAME = gettext_noop("Departed #%s")
_NUMBER_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]")
_NUMERALS = "0123456789〇零一二三四五六七八九十"
_SOURCES: list[NameSource] = []


def reserve_names(source: NameSource) -> NameSource:
    """Reserve the names that `source` returns, and their translations. A placeholder such as `%s` is any number."""
    _SOURCES.append(source)
    return source


def require_unreserved_name(name: str) -> None:
    """Raise ServiceError if `name` is confusable with a reserved name, ignoring case, spaces and punctuation."""
    skeletons = {_get_loose_skeleton(name), _get_loose_skeleton(name.casefold())}
    for reserved_name in _list_reserved_names():
        pattern = _build_pattern(reserved_name)
        # Compiling is slow, and only a pattern with a character class needs it.
        if any(re.fullmatch(pattern, each) if "[" in pattern else each in pattern.split("|") for each in skeletons):
            raise ServiceError(
                "name_reserved", gettext("That name is reserved: it looks like one that the site itself shows.")
            )


def _list_reserved_names() -> set[str]:
    for package, directory in list_app_directories().items():
        if (directory / "reserved_names.py").exists():
            import_module(f"{package}.reserved_names")
    with translation.override("en"):
        names = {"Moontable", DELETED_PLAYER_NAME, *(str(name) for source in _SOURCES for name in source())}
    translated_names = set()
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            translated_names |= {gettext(name) for name in names if name}
    return translated_names


@lru_cache(maxsize=1000)
def _build_pattern(reserved_name: str) -> str:
    """Match the skeleton of each case of `reserved_name`, since "I" is confusable with "l" and "i" is not."""
    number_pattern = f"[{_get_loose_skeleton(_NUMERALS)}]+"
    parts = _NUMBER_PLACEHOLDER.split(reserved_name)
    alternatives = (
        number_pattern.join(_get_loose_skeleton(change_case(part)) for part in parts)
        for change_case in (str, str.lower, str.upper)
    )
    return "|".join(filter(None, dict.fromkeys(alternatives)))


def _get_loose_skeleton(text: str) -> str:
    """The second pass maps the letters that case folding produced, such as "m" from "M"."""
    letters = "".join(str(unicodedata.decimal(character, character)) for character in text if character.isalnum())
    return "".join(filter(str.isalnum, get_name_skeleton(get_name_skeleton(letters))))
