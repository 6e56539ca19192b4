"""Admin changelists of slots, with the action that opens the generate form."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from league.accounts.models import Player
from league.admin_lists import PlainCheckboxMixin
from media.models import Artwork, PlayerAvatar, Style
from media.slots import PICTURE_SIZES, Slot, get_player_slot

REVIEW_ROUTE = "admin:media_picture_changelist"


def build_slots_url(route: str, slots: Iterable[Slot]) -> str:
    return f"{reverse(route)}?{urlencode({'slot': [':'.join(slot) for slot in slots]}, doseq=True)}"


def _get_row_slot(row: Artwork | Player) -> Slot:
    return get_player_slot(row) if isinstance(row, Player) else row.slot


@admin.action(description=_("Generate avatar"), permissions=["change"])
def generate_avatar(_admin: admin.ModelAdmin, _request: HttpRequest, rows: QuerySet) -> HttpResponse:
    # One row over the batch limit is enough for the next page to reject the selection, and bounds the URL length.
    return redirect(build_slots_url("admin:media_generate", map(_get_row_slot, rows[: SlotAdmin.list_per_page + 1])))


_player_admin = admin.site.get_model_admin(Player)
_player_admin.actions = [*(_player_admin.actions or ()), generate_avatar]


class SlotAdmin(PlainCheckboxMixin, admin.ModelAdmin):
    list_display = ["thumbnail", "review_link", "kind"]
    list_display_links = None
    list_filter = ["kind"]
    list_per_page = 100
    show_facets = admin.ShowFacets.NEVER
    actions = [generate_avatar]

    class Media:
        css = {"all": ["media/admin.css"]}

    @admin.display(description=_("picture"))
    def thumbnail(self, row: Artwork | Player) -> str:
        slot = _get_row_slot(row)
        size = "96" if "96" in PICTURE_SIZES[slot.kind] else "large"
        return format_html(
            '<img class="thumbnail" src="{}" alt="" loading="lazy">', reverse("picture", args=[*slot, size])
        )

    @admin.display(description=_("name"))
    def review_link(self, row: Artwork | Player) -> str:
        return format_html('<a href="{}">{}</a>', build_slots_url(REVIEW_ROUTE, [_get_row_slot(row)]), row)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[Any]:
        """Expose only the changelist, because these rows have no editable fields."""
        return [url for url in super().get_urls() if url.name and url.name.endswith("_changelist")]


@admin.register(PlayerAvatar)
class PlayerAvatarAdmin(SlotAdmin):
    search_fields = ["name"]
    ordering = ["name"]


@admin.register(Artwork)
class ArtworkAdmin(SlotAdmin):
    ordering = ["pk"]


@admin.register(Style)
class StyleAdmin(admin.ModelAdmin):
    list_display = ["name", "prompt"]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Redirect a repeated submission to the list, instead of reporting that its name is taken."""
        name, prompt = (request.POST.get(field, "").strip() for field in ("name", "prompt"))
        if self.has_add_permission(request) and (name, prompt) in Style.objects.values_list("name", "prompt"):
            return redirect("admin:media_style_changelist")
        return super().add_view(request, form_url, extra_context)
