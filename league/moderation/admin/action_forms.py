"""The forms on a game's admin page. Each validates its input and calls one moderation service."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.accounts.models import Account
from league.errors import Conflict, ServiceError
from league.moderation import services
from league.ratings.forms import VoidForm
from league.ratings.services import void_game
from league.tables.models import Game
from league.tables.services import MAX_REASON_LENGTH


class ActionForm(forms.Form):
    def apply_action(self, account: Account, game: Game) -> str:
        """Apply the action to `game`, and return the success message."""
        raise NotImplementedError


class AbortForm(ActionForm):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("Every seat and spectator sees it at once."),
        max_length=MAX_REASON_LENGTH,
    )

    def apply_action(self, account: Account, game: Game) -> str:
        services.require_uninvolved_operator(account, game)
        if game.over:
            raise Conflict("game_over", gettext("This game is over."))
        services.abort_game(account, game, self.cleaned_data["reason"])
        return gettext("Aborted.")


class VoidResultForm(ActionForm, VoidForm):
    def apply_action(self, account: Account, game: Game) -> str:
        void_game(game, account, self.cleaned_data["reason"])
        services.write_audit_entry(account, game, gettext("Voided: %(reason)s") % self.cleaned_data)
        return gettext("Voided.")


class RetryForm(ActionForm):
    def apply_action(self, account: Account, game: Game) -> str:
        services.retry_game(account, game)
        return gettext("The game has resumed. If the fault recurs, it will stop again.")


class SkipTurnsForm(ActionForm):
    expected_event_count = forms.IntegerField(min_value=0)

    def apply_action(self, account: Account, game: Game) -> str:
        services.skip_turns(account, game, self.cleaned_data["expected_event_count"])
        return gettext("Skipped.")


class SubstituteForm(ActionForm):
    seat = forms.IntegerField(min_value=1)

    def apply_action(self, account: Account, game: Game) -> str:
        services.assign_substitute(account, game, self.cleaned_data["seat"])
        return gettext("The AI now plays seat %(seat)d.") % self.cleaned_data


class HideSpeechForm(ActionForm):
    """`speech_index` indexes the events that the page showed: an index in the full list would count secret events."""

    speech_index = forms.IntegerField(min_value=0)
    includes_secrets = forms.BooleanField(required=False)

    def apply_action(self, account: Account, game: Game) -> str:
        includes_secrets = self.cleaned_data["includes_secrets"]
        if includes_secrets and not game.over:
            services.require_secret_access(account, game)
        read_events = services.read_reviewable_events if includes_secrets else services.read_public_events
        event_indexes = list(read_events(game))
        if self.cleaned_data["speech_index"] >= len(event_indexes):
            raise ServiceError("no_such_speech", gettext("There is no such speech."))
        services.hide_speech(account, game, event_indexes[self.cleaned_data["speech_index"]])
        return gettext("The speech is hidden from everyone.")


class HideMessageForm(ActionForm):
    message_id = forms.IntegerField(min_value=1, max_value=2**63 - 1)

    def apply_action(self, account: Account, game: Game) -> str:
        services.hide_message(account, game, self.cleaned_data["message_id"])
        return gettext("The message is hidden from everyone.")


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "abort": AbortForm,
    "void": VoidResultForm,
    "retry": RetryForm,
    "skip": SkipTurnsForm,
    "substitute": SubstituteForm,
    "hide": HideSpeechForm,
    "hide_message": HideMessageForm,
}
