"""Forms for entering, correcting and importing results."""

from typing import Any, cast

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.accounts.names import MAX_NAME_LENGTH
from league.ratings.entries.formats import EntryFormat
from league.ratings.services import MAX_REASON_LENGTH

_BLANK_CHOICE = ("", "–")


class BaseEntryForm(forms.Form):
    winner = forms.ChoiceField(label=_("Winning side"))
    board = forms.ChoiceField(label=_("Board"), required=False)

    def __init__(self, entry_format: EntryFormat, **options: Any) -> None:
        super().__init__(**options)
        game_type, fields = entry_format.game_type, cast("dict[str, Any]", self.fields)
        fields["winner"].choices = [_BLANK_CHOICE, *game_type.sides.items()]
        fields["board"].choices = [("", _("Whichever has these roles")), *entry_format.get_variant_labels().items()]
        self.general_field_names = list(fields)
        self.seat_numbers = range(1, entry_format.max_seat_count + 1)
        role_choices = [_BLANK_CHOICE, *game_type.roles.items()]
        for number in self.seat_numbers:
            name_attributes = {"aria-label": _("Name in seat %(seat)d") % {"seat": number}, "list": "member-names"}
            fields[f"name_{number}"] = forms.CharField(
                required=False, max_length=MAX_NAME_LENGTH, widget=forms.TextInput(name_attributes)
            )
            role_widget = forms.Select({"aria-label": _("Role in seat %(seat)d") % {"seat": number}})
            fields[f"role_{number}"] = forms.ChoiceField(required=False, choices=role_choices, widget=role_widget)

    def list_general_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.general_field_names]

    def list_seat_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{number}"], self[f"role_{number}"]) for number in self.seat_numbers]

    def clean(self) -> dict[str, Any]:
        """Add `players` and `roles`, by seat number, as the REST call has them."""
        data = self.cleaned_data
        for key, prefix in (("players", "name"), ("roles", "role")):
            data[key] = {number: value for number in self.seat_numbers if (value := data.get(f"{prefix}_{number}"))}
        return data


class EntryForm(BaseEntryForm):
    played_on = forms.DateField(
        label=_("Played on"), initial=timezone.localdate, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


class CorrectionForm(BaseEntryForm):
    reason = forms.CharField(label=_("Reason"), help_text=_("The league sees it."), max_length=MAX_REASON_LENGTH)


class ImportForm(forms.Form):
    file = forms.FileField(label=_("CSV file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}))
    date_order = forms.ChoiceField(
        label=_("In a date such as 1/2/2027"),
        required=False,
        choices=[("", _("Ask if it matters")), ("day", _("The day is first")), ("month", _("The month is first"))],
    )
