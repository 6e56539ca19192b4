from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from league.backups import create_backup, create_dated_backup
from league.commands import Command as BaseCommand
from league.commands import show_spinner
from league.errors import ServiceError


class Command(BaseCommand):
    help = "Write the database, pictures and settings to one file. Games may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="Default: a dated file in the backups directory.")

    def run(self, **options: Any) -> dict[str, Any]:
        target = options["file"]
        if target and target.exists():
            raise ServiceError("exists", f"{target} already exists. Name a new file.")
        with show_spinner("Backing up"):
            if target:
                create_backup(target)
            else:
                target = create_dated_backup("backup")
        return {"path": str(target.resolve()), "bytes": target.stat().st_size}
