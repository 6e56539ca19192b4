"""Runs CPU-bound bots in a child process, so that they use another core and never hold the server's GIL."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import IO, Any, cast

from league.callers import current_caller
from league.cpu_budget import cpu_budget
from league.json_codec import encode_json
from league.tables.game_types import Bot
from league.tables.live import bot_host

logger = logging.getLogger(__name__)

type BotFactory = Callable[..., Bot]
# A move, the traceback of an exception, and CPU seconds.
type _Reply = tuple[Any, str | None, float]


class BotProcessUnavailable(Exception):
    """The process has exited or cannot start. Its bots must be created again, and given all of their events."""


class RemoteBotError(Exception):
    """A bot raised an exception. The message is its traceback."""


class BotProcess:
    """The process starts with the first move, and again after it has exited."""

    def __init__(self) -> None:
        self.is_enabled = False
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._object_ids = count()
        self._released_ids: deque[int] = deque()

    def offload_factory(self, factory: BotFactory) -> BotFactory:
        """`factory`, its arguments and its moves must be picklable, and need no Django."""
        return _RemoteFactory(self, factory) if self.is_enabled else factory

    def allocate_id(self, proxy: object) -> int:
        """The child frees its object once `proxy` has been garbage collected."""
        object_id = next(self._object_ids)
        weakref.finalize(proxy, self._released_ids.append, object_id)
        return object_id

    def compute_move(self, bot: _RemoteBot, view: Any) -> Any:
        with self._lock:
            if bot.child not in (None, self._child):
                raise BotProcessUnavailable
            try:
                move, formatted_traceback, cpu_seconds = self._exchange_messages(bot, view)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                logger.error("The bot process failed with %s, and will be restarted.", type(error).__name__)
                self.stop_child()
                raise BotProcessUnavailable from error
        cpu_budget.charge_caller(current_caller.get(), cpu_seconds)
        if formatted_traceback:
            raise RemoteBotError(formatted_traceback)
        return move

    def stop_child(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()

    def _exchange_messages(self, bot: _RemoteBot, view: Any) -> _Reply:
        child = self._child = self._child or _start_child()
        remote_factory = bot.remote_factory
        factory = None if remote_factory.child is child else remote_factory.factory
        released_ids = [self._released_ids.popleft() for _index in range(len(self._released_ids))]
        message = pickle.dumps((released_ids, (remote_factory.id, factory, bot.id, bot.arguments, encode_json(view))))
        bot.child = remote_factory.child = child
        requests, replies = cast("tuple[IO[bytes], IO[bytes]]", (child.stdin, child.stdout))
        requests.write(message)
        requests.flush()
        return cast("_Reply", pickle.load(replies))


class _RemoteFactory:
    def __init__(self, process: BotProcess, factory: BotFactory) -> None:
        self.process, self.factory, self.id = process, factory, process.allocate_id(self)
        # The process that has a copy of `factory`.
        self.child: subprocess.Popen[bytes] | None = None

    def __call__(self, *arguments: Any) -> _RemoteBot:
        return _RemoteBot(self, arguments)


class _RemoteBot:
    def __init__(self, remote_factory: _RemoteFactory, arguments: tuple[Any, ...]) -> None:
        self.remote_factory, self.arguments = remote_factory, arguments
        self.id = remote_factory.process.allocate_id(self)
        # The process that has this bot's state.
        self.child: subprocess.Popen[bytes] | None = None

    def act(self, view: Any, /) -> Any:
        return self.remote_factory.process.compute_move(self, view)


def _start_child() -> subprocess.Popen[bytes]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", bot_host.__name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


bot_process = BotProcess()
