"""The base class of `moontable` commands: database setup, progress on stderr and `--json`."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django import db
from django.core.management.base import BaseCommand, CommandError, CommandParser
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from league.database_setup import prepare_database
from league.errors import ServiceError


class Command(BaseCommand):
    """Subclasses implement `run`, and may override `describe` to format the result as text."""

    needs_database = True
    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
        return parser

    def add_subcommand(self, subparsers: Any, name: str, summary: str) -> CommandParser:
        """Add a subcommand to `subparsers` that accepts `--json` after its name."""
        parser = subparsers.add_parser(name, help=summary, description=summary)
        parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS)
        return parser

    def run(self, **options: Any) -> dict[str, Any] | None:
        """Return the result. A command that runs until it is stopped calls `report` instead."""
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        return "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in result.items())

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_database:
                prepare_database()
            result = self.run(**options)
        except ServiceError as error:
            raise CommandError(str(error)) from error
        except db.Error as error:
            cause = str(error).partition("\n")[0]  # PostgreSQL's later lines quote row data.
            raise CommandError(f"The database operation failed: {cause}.") from error
        except OSError as error:
            raise CommandError(f"A file or network operation failed: {error}.") from error
        if result is not None:
            self.report(result, as_json=options["json"])

    def report(self, result: dict[str, Any], *, as_json: bool) -> None:
        self.stdout.write(json.dumps(result, ensure_ascii=False) if as_json else self.describe(result))
        self.stdout.flush()


def show_spinner(title: str) -> AbstractContextManager[Any]:
    """Show a spinner on stderr, for work of unknown length."""
    return Console(stderr=True).status(title)


@contextmanager
def show_progress(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar on stderr. The yielded function advances it by a count."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.advance(task, done)
