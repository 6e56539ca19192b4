"""The admin for players' reviews and models' reasoning, which are public to a game's viewers and so need moderation."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import require_confirmation
from league.admin_lists import BoundedCountMixin
from league.moderation.admin.audit_log import OperatorReadOnlyAdmin
from league.moderation.services import require_hiding_permission
from league.tables.models import Game
from werewolf.knowledge.models import Remark


@admin.register(Remark)
class RemarkAdmin(BoundedCountMixin, OperatorReadOnlyAdmin):
    list_display = fields = ("game", "seat", "kind", "text")
    list_filter = ["kind"]
    list_select_related = ["game"]
    search_fields = ["text"]
    actions = ["hide"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Remark]:
        """Exclude the reasoning of unfinished games, which would reveal roles."""
        is_finished = Exists(Game.objects.filter(pk=OuterRef("game"), status=Game.Status.FINISHED))
        is_public = Q(kind=Remark.Kind.REVIEW) | is_finished
        return super().get_queryset(request).filter(is_public).exclude(text="")

    @admin.action(description=_("Hide the selected reviews and reasoning"))
    @require_confirmation(_("Their text is permanently erased."))
    def hide(self, request: Any, remarks: QuerySet[Remark]) -> None:
        def clear_text(remark: Remark) -> None:
            require_hiding_permission(request.user, remark.game)
            remark.text = ""  # Keep the row, so that the seat cannot submit another review.
            remark.save(update_fields=["text"])

        self.apply_service(request, remarks, clear_text, _("Hidden."))
