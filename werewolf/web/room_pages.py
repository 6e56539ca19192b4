"""The page on which a host opens a room whose board follows the head count."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _

from league.idempotency.services import run_once
from league.leagues.selectors import Rank, get_default_table_language
from league.leagues.views.base import LeagueFormView
from werewolf.web.forms import TableForm
from werewolf.web.services import create_table


class RoomForm(forms.Form):
    language = TableForm.base_fields["language"]
    rules = forms.ChoiceField(
        label=_("Rules"),
        required=False,
        choices=[
            ("", _("The league's rules")),
            ("classic", _("Classic")),
            ("club", _("Club: tie speeches, last words and self-destruct")),
        ],
    )
    spoken = TableForm.base_fields["spoken"]
    watch = forms.BooleanField(label=_("I only watch"), required=False)


class RoomCreateView(LeagueFormView):
    form_class = RoomForm
    login_url = "sign-up"
    minimum_rank = Rank.NON_MEMBER
    title = _("Host a club night")
    description = _("You get a code. People join with it and a name, and the board follows the head count.")
    submit_label = _("Open the room")

    def get_initial(self) -> dict[str, Any]:
        return {"language": get_default_table_language(self.league), "spoken": True}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        fields = {**data, "rules": data["rules"] or None, "league": self.league.slug, "follow_head_count": True}
        fields["human_seat"] = 0 if fields.pop("watch") else 1
        game_id = run_once(self.idempotency_key, lambda: create_table(self.account, **fields).id)
        return redirect("room-detail", game_id)


urlpatterns = [path("leagues/<slug:slug>/werewolf/room/", RoomCreateView.as_view(), name="werewolf-new-room")]
