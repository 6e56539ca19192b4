"""Registers the signal receivers of the memory of regulars."""

from django.apps import AppConfig


class RegularsConfig(AppConfig):
    name = "werewolf.regulars"

    def ready(self) -> None:
        from werewolf.regulars import receivers  # noqa: F401
