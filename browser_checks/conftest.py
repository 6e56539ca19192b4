"""Browser checks that are too slow for the default suite. They share its fixtures."""

import os
from pathlib import Path

import pytest

from tests.conftest import _as_after_the_first_run, browser_type_launch_args, start_site, visit  # noqa: F401


@pytest.fixture
def screenshot_directory():
    """The directory that `SCREENSHOT_DIRECTORY` names, or None if no screenshots are requested."""
    if not (name := os.environ.get("SCREENSHOT_DIRECTORY")):
        return None
    Path(name).mkdir(parents=True, exist_ok=True)
    return Path(name)
