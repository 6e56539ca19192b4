from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class WerewolfConfig(AppConfig):
    name = "werewolf.web"
    label = "werewolf"
    verbose_name = _("Werewolf")

    def ready(self) -> None:
        from league.tables.game_types import register_game_type
        from werewolf.web.game_type import WEREWOLF

        register_game_type(WEREWOLF)
