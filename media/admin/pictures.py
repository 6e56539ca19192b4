"""Admin views that generate, review and describe pictures."""

from collections.abc import Callable
from typing import Any, TypedDict

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.idempotency.services import run_once
from media import prompts, selectors, services
from media.admin import operations
from media.admin.forms import DescribeForm, GenerateForm
from media.admin.slot_lists import REVIEW_ROUTE, SlotAdmin, build_slots_url
from media.models import Picture
from media.slots import PICTURE_SIZES, Slot
from media.views import read_uploaded_file
from media.zhipu.config import load_config

MAX_BATCH_SIZE = SlotAdmin.list_per_page
SLOTS_PER_PAGE = 20
NO_SLOT = Slot("", "")


class SlotRow(TypedDict):
    """The template context for one slot on the review page."""

    slot: Slot
    name: str
    size: str
    has_icon: bool
    current: Picture | None
    bulk_candidate: Picture | None
    pictures: QuerySet[Picture]


@admin.register(Picture)
class PictureAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[Any]:
        return [
            path("", self._wrap_view(self.review_view), name="media_picture_changelist"),
            path("generate/", self._wrap_view(self.generate_view), name="media_generate"),
            path("look/", self._wrap_view(self.describe_view), name="media_look"),
            path("discard/", self._wrap_view(self.discard_view), name="media_discard"),
            path("<uuid:picture_id>/file/<slug:size>/", self._wrap_view(self.file_view), name="media_file"),
        ]

    def _wrap_view(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        """Require the change permission, and show a `ServiceError` as an admin message."""

        def wrapped_view(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not self.has_change_permission(request):
                raise PermissionDenied
            try:
                return view(request, **arguments)
            except ServiceError as error:
                messages.error(request, error.detail)
                return redirect(request.get_full_path() if request.method == "POST" else REVIEW_ROUTE)

        return self.admin_site.admin_view(wrapped_view)

    def _render_page(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        try:
            setup_error = load_config().key_error
        except ServiceError as error:
            setup_error = str(error)
        context |= {**self.admin_site.each_context(request), "title": title, "setup_error": setup_error}
        return TemplateResponse(request, f"media/admin/{template}.html", context)

    def review_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            return _handle_review_post(request)
        selected = list(_get_selected_slots(request))
        paginator = Paginator(
            selected or selectors.list_slots_with_pictures(), MAX_BATCH_SIZE if selected else SLOTS_PER_PAGE
        )
        page = paginator.get_page(request.GET.get("page"))
        rows = [_build_slot_row(slot) for slot in page]
        pending_count = sum(picture.is_pending for row in rows for picture in row["pictures"])
        return self._render_page(request, "review", _("Pictures"), rows=rows, page=page, pending_count=pending_count)

    def generate_view(self, request: HttpRequest) -> HttpResponse:
        if not (slot_names := _get_selected_slots(request)):
            raise ServiceError(
                "no_slots", _("First choose players, personalities, roles or backdrops from their lists.")
            )
        form = GenerateForm(slot_names, request.POST or None)
        if form.is_valid():
            try:
                slot_prompts, candidates = form.get_slot_prompts(), form.cleaned_data["candidates"]
                run_once(read_form_key(request), lambda: _request_pictures(request, slot_prompts, candidates))
                return redirect(build_slots_url(REVIEW_ROUTE, slot_names))
            except ServiceError as error:
                form.add_error(None, error.detail)
        return self._render_page(request, "generate", _("Generate avatar"), form=form)

    def discard_view(self, request: HttpRequest) -> HttpResponse:
        """Ask for confirmation. The query string has `picture`, and the review page's parameters to return to."""
        query = request.GET.copy()
        picture_id = query.pop("picture", [""])[0]
        review_url = reverse(REVIEW_ROUTE, query=query)
        if request.method == "POST":
            operations.apply_operation(request, "discard", [picture_id])
            return redirect(review_url)
        picture = selectors.get_picture(picture_id)
        context = {"picture": picture, "slot_label": operations.get_slot_label(picture.slot), "review_url": review_url}
        return self._render_page(request, "discard", _("Discard this picture?"), **context)

    def describe_view(self, request: HttpRequest) -> HttpResponse:
        form = DescribeForm(request.POST or None, request.FILES or None, label_suffix="")
        answer, as_style = "", "as_style" in request.POST
        if form.is_valid():
            question = prompts.STYLE_QUESTION if as_style else form.cleaned_data["question"]
            try:
                answer = services.describe_picture(read_uploaded_file(request), question)
            except ServiceError as error:
                form.add_error(None, error.detail)
        return self._render_page(
            request, "describe", _("Look at a picture"), form=form, answer=answer, as_style=as_style
        )

    def file_view(self, request: HttpRequest, picture_id: str, size: str) -> HttpResponse:
        picture = selectors.get_picture(picture_id)
        if size in PICTURE_SIZES.get(picture.kind, ()):
            return HttpResponse(selectors.read_picture_file(picture, size), content_type="image/webp")
        return HttpResponse(selectors.read_picture_file(picture), content_type="image/jpeg")


def _handle_review_post(request: HttpRequest) -> HttpResponse:
    operation = request.POST.get("operation", "")
    if operation == "discard":
        query = request.GET.copy()
        query["picture"] = request.POST.get("picture", "")
        return redirect(reverse("admin:media_discard", query=query))
    if operation == "upload":
        operations.upload_candidate(request, _parse_slot(request.POST.get("slot", "")))
    else:
        operations.apply_operation(request, operation, request.POST.getlist("picture"))
    return redirect(request.get_full_path())


def _request_pictures(request: HttpRequest, slot_prompts: dict[Slot, str], candidate_count: int) -> None:
    services.request_pictures(slot_prompts, candidate_count)
    for slot in slot_prompts:
        operations.write_log_entry(request, slot, _("Requested a drawing."))


def _parse_slot(text: str) -> Slot:
    kind, _colon, key = text.partition(":")
    return Slot(kind, key)


def _get_selected_slots(request: HttpRequest) -> dict[Slot, str]:
    selected = request.GET.getlist("slot")
    if len(selected) > MAX_BATCH_SIZE:
        raise ServiceError("batch_too_large", _("Choose at most %(limit)d at a time.") % {"limit": MAX_BATCH_SIZE})
    return {slot: selectors.get_slot_name(slot) for slot in map(_parse_slot, selected)}


def _build_slot_row(slot: Slot) -> SlotRow:
    sizes = list(PICTURE_SIZES.get(slot.kind, ["original"]))
    return {
        "slot": slot,
        "name": _("Drawn by command or tool") if slot == NO_SLOT else selectors.get_slot_name(slot),
        "size": sizes[-1],
        "has_icon": "40" in sizes,
        "current": selectors.get_current_picture(slot),
        "bulk_candidate": selectors.find_bulk_candidate(slot),
        "pictures": selectors.list_slot_pictures(slot).order_by("-created_at")[:MAX_BATCH_SIZE],
    }
