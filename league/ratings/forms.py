"""Forms for creating a season and voiding a result."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.ratings.services import MAX_REASON_LENGTH

_DATE_FIELD_OPTIONS: dict[str, Any] = {
    "required": False,
    "widget": forms.DateInput({"type": "date"}),
    "validators": [MinValueValidator(timezone.localdate), MaxValueValidator(date(2999, 12, 31))],
}


class SeasonForm(forms.Form):
    """Accepts dates in the site's time zone, and cleans them to the season's start and end datetimes."""

    name = forms.CharField(label=_("Name"), max_length=60)
    starts_at = forms.DateField(
        label=_("First day"), help_text=_("Leave it empty to open the season now."), **_DATE_FIELD_OPTIONS
    )
    ends_at = forms.DateField(
        label=_("Last day"), help_text=_("Leave it empty to close the season by hand."), **_DATE_FIELD_OPTIONS
    )

    def clean_starts_at(self) -> datetime | None:
        day = self.cleaned_data["starts_at"]
        return day and timezone.make_aware(datetime.combine(day, time()))

    def clean_ends_at(self) -> datetime | None:
        day = self.cleaned_data["ends_at"]
        return day and timezone.make_aware(datetime.combine(day + timedelta(days=1), time()))


class VoidForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), help_text=_("The league sees it."), max_length=MAX_REASON_LENGTH)
