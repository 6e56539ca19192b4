"""Service errors that several table modules raise."""

from django.utils.translation import gettext_lazy as _

from league.errors import Forbidden, NotFound


class GameNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("no_such_game", _("There is no such game."))


class NotSeated(Forbidden):
    def __init__(self) -> None:
        super().__init__("no_seat", _("You have no seat at this table."))


class NotHost(Forbidden):
    def __init__(self) -> None:
        super().__init__("not_host", _("Only the host can do that."))
