"""The environment in which a command runs a user's `python:` player."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path


@contextmanager
def allow_python_players() -> Iterator[None]:
    sys.path.append(str(Path.cwd()))  # The player's module is usually in the working directory.
    with redirect_stdout(sys.stderr):  # A player that prints must not corrupt the --json output.
        yield
