"""Form fields for choosing a model for each seat of a new table."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from werewolf.llm.catalogue import list_enabled_models
from werewolf.rules import MAX_SEATS

SEAT_NUMBERS = range(1, MAX_SEATS + 1)


def build_seat_fields() -> dict[str, forms.Field]:
    """Return a field for each seat of the largest board, or none if no model is enabled."""
    models = [(name, model.player_name) for name, model in list_enabled_models().items()]
    choices = [("", _("Anyone")), *models]
    return {
        f"seat_{seat}": forms.ChoiceField(label=_("Seat %(seat)d") % {"seat": seat}, choices=choices, required=False)
        for seat in (SEAT_NUMBERS if models else ())
    }


def get_chosen_players(cleaned_data: dict[str, Any]) -> dict[str, str]:
    """Return the `players` argument for a new table."""
    return {str(seat): name for seat in SEAT_NUMBERS if (name := cleaned_data.get(f"seat_{seat}"))}
