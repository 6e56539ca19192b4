"""The admin pages for games. `Seat` and `Step` are not registered: their pages would show secrets unaudited."""

from django.contrib import admin

from league.moderation.admin import (
    audit_log,  # noqa: F401
    games,  # noqa: F401
)

admin.site.index_template = "moderation/index.html"
