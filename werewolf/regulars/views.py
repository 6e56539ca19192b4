"""The pages on which a player resets the AI's memory of them, and turns it off or on."""

from typing import Any

from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.accounts.authentication import get_request_account
from league.accounts.views.base import ConfirmationView
from werewolf.regulars import services


class ResetHabitsView(LoginRequiredMixin, ConfirmationView):
    title = submit_label = _("Forget my habits")
    description = _("Every league's AI forgets what it has noticed about you, and starts again with your next game.")
    service = staticmethod(services.forget_habits)

    def get_cancel_url(self) -> str:
        return get_request_account(self.request).player.get_absolute_url()

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        self.service(get_request_account(self.request))
        return redirect(self.get_cancel_url())


class OptOutView(ResetHabitsView):
    title = submit_label = _("Stop remembering me")
    description = _(
        "Every league's AI forgets what it has noticed about you, and treats you as a stranger from now on."
    )
    service = staticmethod(services.opt_out)


class OptInView(ResetHabitsView):
    title = submit_label = _("Remember me again")
    description = _(
        "Each league's AI learns your habits from your next rated games, and may mention them at the table."
    )
    service = staticmethod(services.opt_in)
    is_destructive = False
