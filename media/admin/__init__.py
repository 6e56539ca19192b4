"""Admin pages for pictures: select slots, request candidates, then compare and accept them."""

from django.apps import apps
from django.utils.translation import gettext_lazy as _

from media.admin import pictures, slot_lists  # noqa: F401

# The library's own name for its app is not translatable.
apps.get_app_config("django_tasks_database").verbose_name = _("Task queue")
