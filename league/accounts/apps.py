from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "league.accounts"
    verbose_name = _("Accounts")

    def ready(self) -> None:
        # Lower layers reach higher ones through signals, which each app handles in its `receivers` module.
        autodiscover_modules("receivers")
