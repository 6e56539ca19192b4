from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext

from league.messages import set_translator
from moontable.database.connections import configure_connection
from moontable.logs import configure_logging


class MoontableConfig(AppConfig):
    name = "moontable"

    def ready(self) -> None:
        configure_logging()
        connection_created.connect(configure_connection)
        set_translator(gettext)
