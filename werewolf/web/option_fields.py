"""Form fields for the rule options whose default depends on the board."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from werewolf.rules.options import OPTION_VALUES

_LABELS = {
    "witch_self_save": (
        _("The witch may save herself"),
        [_("On the first night only"), _("Never"), _("On any night")],
    ),
    "protected_and_saved_dies": (_("A victim who is both protected and saved"), [_("Dies"), _("Lives")]),
    "win_condition": (
        _("The wolves win by killing"),
        [_("All the gods or all the villagers"), _("Everyone who is not a wolf")],
    ),
}
BOARD_OPTION_NAMES = tuple(_LABELS)


def create_option_field(name: str) -> forms.ChoiceField:
    """The empty choice leaves the option `name` at its default."""
    label, value_labels = _LABELS[name]
    choices = [("", _("As the board has it")), *zip(_get_values_by_choice(name), value_labels, strict=True)]
    return forms.ChoiceField(label=label, choices=choices, initial="", required=False)


def read_option_fields(data: Mapping[str, Any]) -> dict[str, bool | str]:
    """Return the options that the cleaned `data` overrides."""
    return {name: _get_values_by_choice(name)[data[name]] for name in BOARD_OPTION_NAMES if data[name]}


def _get_values_by_choice(name: str) -> dict[str, bool | str]:
    return {str(value).lower(): value for value in OPTION_VALUES[name]}
