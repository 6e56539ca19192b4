"""Selects the tests whose `requires_env` variables are set, and lists the variables that would select the others."""

import os

import pytest

_MISSING_VARIABLES = pytest.StashKey[set[str]]()


def pytest_configure(config):
    config.addinivalue_line("markers", "requires_env(*names): run only if these environment variables are set")


def list_missing_variables(item):
    return [name for marker in item.iter_markers("requires_env") for name in marker.args if not os.environ.get(name)]


def pytest_collection_modifyitems(config, items):
    deselected = [item for item in items if list_missing_variables(item)]
    config.stash[_MISSING_VARIABLES] = {" and ".join(list_missing_variables(item)) for item in deselected}
    config.hook.pytest_deselected(items=deselected)
    items[:] = [item for item in items if item not in deselected]


def pytest_terminal_summary(terminalreporter, config):
    for names in sorted(config.stash.get(_MISSING_VARIABLES, ())):
        terminalreporter.write_line(f"Not run: the tests that need {names}.")
