from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class MediaConfig(AppConfig):
    name = "media"
    verbose_name = _("Pictures")

    def ready(self) -> None:
        from media import signal_handlers  # noqa: F401 (the import connects the receivers)
