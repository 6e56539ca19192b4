"""Account names: RFC 8266 nickname normalisation and Unicode UTS 39 confusable detection."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import confusable_homoglyphs
import msgspec
import precis_i18n
from django.utils.translation import gettext as _

from league.errors import ServiceError

MAX_NAME_LENGTH = 50
_NICKNAME_PROFILE = precis_i18n.get_profile("NicknameCasePreserved")
_LEFT_TO_RIGHT_MARK = "\u200e"
_BRAILLE_BLANK = "\u2800"


def normalize_name(name: str) -> str:
    """Return the stored form of `name`. Raises ServiceError for a bad length or non-printable characters."""
    length_error = _("A name needs 1 to %(limit)d characters, with a letter or a digit among them.") % {
        "limit": MAX_NAME_LENGTH
    }
    if len(name) > 4 * MAX_NAME_LENGTH or not name.strip():  # Normalisation shortens a name at most fourfold.
        raise ServiceError("bad_name", length_error)
    try:
        name = _NICKNAME_PROFILE.enforce(name.replace(_BRAILLE_BLANK, " ").strip())
    except UnicodeEncodeError:
        raise ServiceError("bad_name", _("A name cannot hold invisible or control characters.")) from None
    if len(name) > MAX_NAME_LENGTH or not any(character.isalnum() for character in name):
        raise ServiceError("bad_name", length_error)
    return name


def get_name_key(name: str) -> str:
    """Return the lookup key, which is equal for names that differ only in case, width or spacing."""
    return normalize_name(name).casefold()


def get_name_skeleton(name: str) -> str:
    """Return the UTS 39 skeleton, which is equal for confusable names such as Alice and AIice."""
    letters = (c for c in unicodedata.normalize("NFD", name) if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFD", "".join(map(_get_prototype, letters))).casefold()


def are_names_confusable(first: str, second: str) -> bool:
    return get_name_key(first) == get_name_key(second) or get_name_skeleton(first) == get_name_skeleton(second)


@cache
def _load_homoglyph_table() -> dict[str, msgspec.Raw]:
    """Leave the entries undecoded: importing the library's own module would decode all 10,000 of them."""
    content = Path(confusable_homoglyphs.__file__).with_name("confusables.json").read_bytes()
    return msgspec.json.decode(content, type=dict[str, msgspec.Raw])


def _list_homoglyphs(glyph: str) -> list[str]:
    entry = _load_homoglyph_table().get(glyph)
    return [homoglyph["c"] for homoglyph in msgspec.json.decode(entry)] if entry else []


@lru_cache(maxsize=4096)
def _get_prototype(character: str) -> str:
    """Return the UTS 39 prototype. The table lists each pair in both directions, and pads right-to-left letters."""
    for glyph in (character, f"{_LEFT_TO_RIGHT_MARK}{character}{_LEFT_TO_RIGHT_MARK}"):
        match _list_homoglyphs(glyph):
            case [candidate] if (len(_list_homoglyphs(candidate)), len(candidate), glyph) > (1, len(glyph), candidate):
                return candidate.strip(_LEFT_TO_RIGHT_MARK)
    return character
