from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class RatingsConfig(AppConfig):
    name = "league.ratings"
    verbose_name = _("Ratings")

    def ready(self) -> None:
        autodiscover_modules("leaderboard_statistics")
        autodiscover_modules("entry_format")
