from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class BiddingConfig(AppConfig):
    name = "bidding"
    verbose_name = _("Weak Wins All")

    def ready(self) -> None:
        # These modules import models, so they cannot be imported before the app registry is ready.
        from bidding.game_type import BIDDING
        from league.tables.game_types import register_game_type

        register_game_type(BIDDING)
