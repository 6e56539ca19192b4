"""Pages for entering, correcting and importing results."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.idempotency.services import run_once
from league.leagues.views.base import LeagueFormView
from league.ratings.entries import results_file, services
from league.ratings.entries.formats import ENTRY_FORMATS, get_default_entry_format
from league.ratings.entries.forms import CorrectionForm, EntryForm, ImportForm
from league.ratings.entries.members import list_member_names
from league.ratings.entries.selectors import build_correction_validator, get_entered_game
from league.ratings.entries.validation import Entry, EntryValidator
from league.tables.models import Game


def _report_new_names(request: HttpRequest, entries: Iterable[Entry]) -> None:
    """A misspelt name creates a member, so the moderator is told of each one."""
    if names := sorted({seat.name for entry in entries for seat in entry.seats if seat.player is None}):
        notice = _("New members with no account: %(names)s. If a name is misspelt, correct the result.")
        messages.info(request, notice % {"names": ", ".join(names)})


class BaseEntryView(LeagueFormView):
    template_name = "ratings/entry_form.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(member_names=list_member_names(self.league), **context)


class EntryCreateView(BaseEntryView):
    form_class = EntryForm
    title = submit_label = _("Enter a result")
    description = _("For a game played with cards. A player needs no account. Leave the unused seats empty.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "entry_format": get_default_entry_format()}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        entry = EntryValidator(self.league, get_default_entry_format()).validate_entry(
            data["players"], data["roles"], data["winner"], board=data["board"] or None, played_on=data["played_on"]
        )
        game_id = run_once(self.idempotency_key, lambda: services.enter_result(self.league, self.account, entry).pk)
        _report_new_names(self.request, [entry])
        return redirect("result-detail", game_id)


class EntryCorrectView(BaseEntryView):
    form_class = CorrectionForm
    title = submit_label = _("Correct this result")
    description = _("Ratings and points are worked out again. The earlier version stays in the result's history.")

    @cached_property
    def game(self) -> Game:
        return get_entered_game(self.league, self.kwargs["game_id"])

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "entry_format": ENTRY_FORMATS[self.game.kind]}

    def get_initial(self) -> dict[str, Any]:
        initial = {"winner": self.game.winner, "board": self.game.options["variant"]}
        for seat in self.game.seats.select_related("player"):
            initial |= {f"name_{seat.number}": str(seat.player), f"role_{seat.number}": seat.role}
        return initial

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        entry = build_correction_validator(self.game).validate_entry(
            data["players"], data["roles"], data["winner"], board=data["board"] or None
        )
        services.correct_result(self.game, self.account, entry, data["reason"])
        _report_new_names(self.request, [entry])
        return redirect(self.game)


class ResultsImportView(LeagueFormView):
    template_name = "ratings/import_form.html"
    form_class = ImportForm
    title = submit_label = _("Import results")
    description = _(
        "One row for each seat. If any row is wrong, nothing is imported. Games that were imported before are skipped."
    )

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        content = data["file"].read(results_file.MAX_FILE_BYTES + 1)
        entries = results_file.read_results_file(content, self.league, get_default_entry_format(), data["date_order"])
        entered_count = services.import_results(self.league, self.account, entries)
        counts = {"entered": entered_count, "skipped": len(entries) - entered_count}
        messages.success(self.request, _("Games entered: %(entered)d. Skipped as already here: %(skipped)d.") % counts)
        _report_new_names(self.request, entries)
        return redirect("league-results", self.league.slug)


@require_safe
def download_template(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        results_file.write_template(get_default_entry_format()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="results.csv"'},
    )
