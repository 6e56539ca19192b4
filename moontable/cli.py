"""The `moontable` command: Django's management entry."""

import gc
import io
import os
import signal
import sys

lazy import django
lazy from django.conf import settings
lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.core.management import execute_from_command_line
lazy from django.db import connection

from moontable import __version__
from moontable.lazy_imports import defer_imports, hide_module
lazy from league.database_setup import is_schema_current

# Static, because Django would load every app to list the commands.
HELP = """\
usage: moontable COMMAND [options]

  serve      Run the site: the server, the game scheduler and a worker
  worker     Run background work on its own
  token      Print a new API token
  doctor     Check the installation
  backup     Write the site to one file
  restore    Replace the site with a backup
  duel       Play two Werewolf players against each other
  evolve     Train a league's AI
  knowledge  Import, export and learn a league's lessons
  records    Check and export game records
  bid        Host or join one match of Weak Wins All
  media      Draw and inspect pictures

`moontable COMMAND --help` describes one command, and `moontable help` also lists Django's."""


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would print its own version.
        print(f"Moontable {__version__}")
        return
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(HELP)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moontable.settings")
    # The AI's arrays are small, so BLAS threads cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):  # Names and speeches may be in any script, whatever the locale.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.disable()  # Start-up creates many objects and almost no garbage.
    with defer_imports():
        _load_settings()
        if sys.argv[1] == "token":
            _omit_unused_apps()
        django.setup()
    gc.freeze()  # Later collections, including the one at exit, skip these objects.
    gc.set_threshold(20_000, 20, 50)
    gc.enable()
    try:
        # No model has its fields, but REST framework would import it, and psycopg with it, even on SQLite.
        with hide_module("django.contrib.postgres"):
            execute_from_command_line(["moontable", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _omit_unused_apps() -> None:
    """Creating or migrating the database needs every app."""
    if is_schema_current():
        settings.OMITTED_APPS = [app for app in settings.INSTALLED_APPS if app not in settings.TOKEN_COMMAND_APPS]
        settings.INSTALLED_APPS = settings.TOKEN_COMMAND_APPS
    connection.close()  # The apps' `connection_created` receivers have not seen it.


def _load_settings() -> None:
    """Exit with one line for an invalid setting, where Django would print a traceback or "Unknown command"."""
    try:
        settings.INSTALLED_APPS  # noqa: B018
    except (ImproperlyConfigured, ValueError) as error:
        sys.exit(f"Moontable cannot start: {error}")
    except OSError as error:
        sys.exit(f"Moontable cannot use its data directory, which MOONTABLE_DATA sets: {error}")
