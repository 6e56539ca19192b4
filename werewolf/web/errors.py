"""Errors that more than one Werewolf module raises."""

from django.utils.translation import gettext as _

from league.errors import ServiceError


class InstantWithPeople(ServiceError):
    def __init__(self) -> None:
        detail = _(
            "Instant `pace` is for one person alone, or for agents: people could time each other's secret turns."
        )
        super().__init__("instant_with_people", detail)
