"""Registers the `llm:` player source and the model seats' signal receivers."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from werewolf.players import register_source


class ModelSeatsConfig(AppConfig):
    name = "werewolf.llm"
    verbose_name = _("Model seats")

    def ready(self) -> None:
        # These import models, so they need a populated app registry.
        from werewolf.llm import player_source, receivers  # noqa: F401

        register_source("llm", player_source.create_player_factory)
