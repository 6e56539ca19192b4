"""The form that creates a match."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bidding.league_settings import PROFILE_CHOICES, create_option_field, get_league_settings
from bidding.rules.options import SIZE_OPTIONS
from league.leagues.models import League

BOT_CHOICES = [
    ("master", _("Master: learns your habits")),
    ("even", _("Even: splits its points equally")),
    ("random", _("Random: anything goes")),
    ("percent", _("Percent: a quarter of what it has left")),
    ("fixed", _("Fixed: always 10")),
    ("sequence", _("Sequence: 30, 10, 25, 5")),
]


class MatchForm(forms.Form):
    against = forms.ChoiceField(
        label=_("Opponent"),
        initial="anyone",
        widget=forms.RadioSelect,
        choices=[("anyone", _("Anyone in the lobby")), ("member", _("A member")), ("bot", _("A bot"))],
    )
    opponent = forms.CharField(
        label=_("Their name"), required=False, max_length=150, widget=forms.TextInput({"list": "members"})
    )
    bot = forms.ChoiceField(label=_("Bot"), choices=BOT_CHOICES, required=False)
    profile = forms.ChoiceField(
        label=_("Size"),
        choices=[*PROFILE_CHOICES, ("other", _("Another size"))],
        widget=forms.RadioSelect,
        required=False,
    )
    total_points = create_option_field("total_points", _("Points"), initial=200, required=False)
    total_rounds = create_option_field("total_rounds", _("Rounds"), initial=8, required=False)
    rated = forms.BooleanField(
        label=_("Rated"),
        help_text=_("Only at the league's usual size, against a player or the Master."),
        initial=True,
        required=False,
    )

    def __init__(self, league: League, data: Any, initial: dict[str, str]) -> None:
        super().__init__(data, label_suffix="", initial={"profile": get_league_settings(league)["profile"], **initial})
        self.league = league

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("against") == "member" and not self.cleaned_data.get("opponent"):
            self.add_error("opponent", _("Name the member whom you challenge."))
        if self.cleaned_data.get("profile") != "other":  # The size fields are hidden, so ignore their errors.
            for name in SIZE_OPTIONS:
                self.errors.pop(name, None)
        return self.cleaned_data

    def get_match_fields(self) -> dict[str, Any]:
        """Return the `fields` argument for `services.create_match`."""
        data = self.cleaned_data
        opponent_fields = {"member": {"opponent": data["opponent"]}, "bot": {"bot": data["bot"] or "master"}}
        size_names = SIZE_OPTIONS if data["profile"] == "other" else ("profile",)
        return {
            "league": self.league.slug,
            "rated": data["rated"],
            **opponent_fields.get(data["against"], {}),
            **{name: data[name] for name in size_names if data[name]},
        }
