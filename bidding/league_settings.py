"""A league's default profile and time limits for Weak Wins All."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bidding.rules.options import CLOCK_OPTIONS, OPTION_RANGES, PROFILES, Options
from league.leagues.models import League

PROFILE_CHOICES = [("standard", _("Standard: 100 points, 5 rounds")), ("quick", _("Quick: 50 points, 5 rounds"))]


def create_option_field(name: str, label: Any, **field_options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=OPTION_RANGES[name][0], max_value=OPTION_RANGES[name][-1], **field_options
    )


class LeagueSettingsForm(forms.Form):
    profile = forms.ChoiceField(label=_("Usual match"), choices=PROFILE_CHOICES, initial="standard")
    min_think_seconds = create_option_field(
        "min_think_seconds",
        _("Shortest round, in seconds"),
        initial=Options.min_think_seconds,
        help_text=_("No bid is opened sooner than this."),
    )
    max_think_seconds = create_option_field(
        "max_think_seconds",
        _("Seconds for a bid"),
        initial=Options.max_think_seconds,
        help_text=_("A player who is silent for longer forfeits the match."),
    )

    def clean(self) -> dict[str, Any]:
        min_seconds, max_seconds = (self.cleaned_data.get(name) for name in CLOCK_OPTIONS)
        if min_seconds and max_seconds and min_seconds > max_seconds:
            raise forms.ValidationError(_("The shortest round cannot be longer than the time for a bid."))
        return self.cleaned_data


def get_league_settings(league: League) -> dict[str, Any]:
    defaults = {name: field.initial for name, field in LeagueSettingsForm.base_fields.items()}
    return defaults | league.game_settings.get("bidding", {})


def get_league_options(league: League) -> dict[str, int]:
    league_settings = get_league_settings(league)
    return PROFILES[league_settings["profile"]] | {name: league_settings[name] for name in CLOCK_OPTIONS}
