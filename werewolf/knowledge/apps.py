"""Registers the `league:` player source and the knowledge base's signal receivers."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from werewolf.players import register_source


class KnowledgeConfig(AppConfig):
    name = "werewolf.knowledge"
    verbose_name = _("Knowledge")

    def ready(self) -> None:
        # These import models, so they need a populated app registry.
        from werewolf.knowledge import receivers  # noqa: F401
        from werewolf.knowledge.services import players

        register_source("league", players.create_player_factory)
