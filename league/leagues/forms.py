"""Forms of the league pages."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.accounts.forms import NameField
from league.accounts.models import Account
from league.leagues.models import League

SettingsForm = forms.modelform_factory(
    League, fields=["name", "description", "language", "is_private", "rates_instant"]
)


class LeagueCreateForm(forms.ModelForm):
    is_blank = forms.BooleanField(
        label=_("Start its AI with no knowledge"),
        help_text=_("It begins with only the basics, and you can watch it learn from your games."),
        required=False,
    )

    class Meta:
        model = League
        fields = ["name", "language", "is_private"]


class BanForm(forms.Form):
    name = NameField(autocomplete="off")
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)
    renew_invitation = forms.BooleanField(
        label=_("Replace the invitation link"),
        help_text=_("The old link shows this league to anyone who has it, and admits a new account of theirs."),
        initial=True,
        required=False,
    )

    def __init__(self, league: League, **options: Any) -> None:
        super().__init__(**options)
        if not league.is_private:
            del self.fields["renew_invitation"]

    def clean_name(self) -> Account:
        try:
            return Account.objects.get_by_natural_key(self.cleaned_data["name"])
        except Account.DoesNotExist:
            raise forms.ValidationError(_("No account has that name.")) from None


class LeagueDeletionForm(forms.Form):
    name = forms.CharField(
        label=_("Type the league's name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, league: League, **options: Any) -> None:
        super().__init__(**options)
        self._league = league

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold() not in (str(self._league).casefold(), self._league.slug):
            raise forms.ValidationError(_("This league's name is “%(name)s”.") % {"name": self._league})
        return self.cleaned_data["name"]
