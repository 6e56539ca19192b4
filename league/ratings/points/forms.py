"""Forms for a season's points, penalties and best players."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.accounts.forms import NameField
from league.ratings.services import MAX_REASON_LENGTH
from league.tables.game_type_info import GameTypeInfo
from league.tables.models import Seat

MAX_POINTS = 100


def _create_points_field(label: Any, initial: int, minimum: Decimal = Decimal(0)) -> forms.DecimalField:
    return forms.DecimalField(label=label, initial=initial, min_value=minimum, max_value=MAX_POINTS, decimal_places=2)


class SeasonPointsForm(forms.Form):
    def __init__(self, game_type: GameTypeInfo, **options: Any) -> None:
        super().__init__(**options)
        for side, label in game_type.sides.items():
            self.fields[f"{side}_win"] = _create_points_field(_("%(side)s: a win") % {"side": label}, 3)
            self.fields[f"{side}_best"] = _create_points_field(_("%(side)s: best player") % {"side": label}, 1)


class PenaltyForm(forms.Form):
    name = NameField(autocomplete="off", list="member-names")
    points = _create_points_field(_("Points to take away"), 1, Decimal("0.01"))
    reason = forms.CharField(label=_("Reason"), help_text=_("The league sees it."), max_length=MAX_REASON_LENGTH)


class BestPlayersForm(forms.Form):
    """One optional choice among `seats` for each side."""

    def __init__(self, game_type: GameTypeInfo, seats: Sequence[Seat], **options: Any) -> None:
        super().__init__(**options)
        for side, label in game_type.sides.items():
            choices = [(seat.number, f"{seat.number} · {seat.player}") for seat in seats if seat.side == side]
            self.fields[side] = forms.TypedChoiceField(
                label=_("%(side)s: best player") % {"side": label},
                choices=[("", "–"), *choices],
                coerce=int,
                required=False,
            )

    def list_seat_numbers(self) -> list[int]:
        return [number for number in self.cleaned_data.values() if number]
