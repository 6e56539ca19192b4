"""A league's settings pages: one for the league, and one for each game type."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.forms import Form, model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.leagues import services
from league.leagues.forms import SettingsForm
from league.leagues.selectors import Rank
from league.leagues.views.base import LeagueFormView
from league.tables.game_types import GAME_TYPES, GameType


class BaseSettingsView(LeagueFormView):
    template_name = "leagues/settings.html"
    minimum_rank = Rank.OWNER
    title = _("Settings")
    submit_label = _("Save")
    extra_context = {"game_types": GAME_TYPES.values()}

    def redirect_after_save(self) -> HttpResponse:
        messages.success(self.request, _("Saved. Games already under way keep their settings."))
        return redirect(self.request.path)


class LeagueSettingsView(BaseSettingsView):
    form_class = SettingsForm

    def get_initial(self) -> dict[str, Any]:
        return model_to_dict(self.league)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.update_league(self.league, self.account, **data)
        return self.redirect_after_save()


class GameSettingsView(BaseSettingsView):
    @cached_property
    def game_type(self) -> GameType:
        if self.kwargs["kind"] not in GAME_TYPES:
            raise Http404
        return GAME_TYPES[self.kwargs["kind"]]

    def get_form_class(self) -> type[Form]:
        return self.game_type.settings_form

    def get_initial(self) -> dict[str, Any]:
        return self.league.game_settings.get(self.game_type.key, {})

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.update_game_settings(self.league, self.account, self.game_type.key, data)
        return self.redirect_after_save()
