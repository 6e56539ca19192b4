"""A wall clock that a test sets, so that two runs render the same timestamps."""

import datetime
import time
from types import SimpleNamespace

from django.db.models import Min

from league.tables.live.command_processor import command_processor
from league.tables.models import Game


class _DatetimeMetaclass(type):
    def __instancecheck__(cls, instance):
        return isinstance(instance, datetime.datetime)


class _FakeDatetime(datetime.datetime, metaclass=_DatetimeMetaclass):
    @classmethod
    def now(cls, tz=None):
        return datetime.datetime.fromtimestamp(time.time(), tz)


class FakeClock:
    """`second` is the time since construction. It changes only when it is assigned, or in `advance_to`."""

    def __init__(self, monkeypatch):
        self._epoch, self.second = int(time.time()), 0
        monkeypatch.setattr(time, "time", lambda: float(self._epoch + self.second))
        monkeypatch.setattr("django.utils.timezone.datetime", _FakeDatetime)
        monkeypatch.setattr("django.utils.timesince.datetime", SimpleNamespace(datetime=_FakeDatetime))

    def advance_to(self, second):
        """Run the scheduler at every due time up to `second`."""
        while (due_at := Game.objects.aggregate(at=Min("due_at"))["at"]) and due_at - self._epoch <= second:
            self.second = max(self.second, due_at - self._epoch)
            command_processor.process_due_games(time.time())
        self.second = second
