"""The admin's import and export of `knowledge.json`."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import ServiceAdmin
from league.errors import ServiceError
from league.leagues.models import League
from werewolf.knowledge.services import import_export


class ExportForm(forms.Form):
    league = forms.ModelChoiceField(League.objects.order_by("name"), label=_("League"))


class ImportForm(ExportForm):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A knowledge.json of up to 32 MB; the command line takes larger ones. A bad file changes nothing."),
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )


def import_file(lesson_admin: ServiceAdmin, request: HttpRequest) -> HttpResponse:
    """A repeated submission is harmless: its entries are merged."""
    if not lesson_admin.has_add_permission(request):
        raise PermissionDenied
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        league, file = form.cleaned_data["league"], form.cleaned_data["file"]
        try:
            counts = import_export.import_lessons(league, import_export.read_entries(file, file.name))
        except ServiceError as error:
            form.add_error("file", error.detail)
        else:
            summary = _("Added: %(added)d. Merged: %(merged)d. Waiting for room: %(waiting)d.") % counts
            lesson_admin.log_change(request, league, f"{file.name}: {summary}")
            messages.success(request, f"{league}: {summary}")
            return redirect("admin:knowledge-import")
    return lesson_admin.render_page(request, "knowledge/admin_file.html", _("Import lessons"), form=form, method="post")


def export_file(lesson_admin: ServiceAdmin, request: HttpRequest) -> HttpResponse:
    if not lesson_admin.has_view_permission(request):
        raise PermissionDenied
    form = ExportForm(request.GET or None)
    if not form.is_valid():
        return lesson_admin.render_page(
            request, "knowledge/admin_file.html", _("Export lessons"), form=form, method="get"
        )
    return HttpResponse(
        import_export.encode_document(import_export.export_lessons(form.cleaned_data["league"])),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="knowledge.json"'},
    )
