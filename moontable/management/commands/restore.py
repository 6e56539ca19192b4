from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from league.backups import restore_backup
from league.backups.api_keys import IMAGE_CONFIG_FILENAME, is_image_key_missing
from league.commands import Command as BaseCommand
from league.commands import show_spinner
from league.database_setup import prepare_database
from league.tables.models import Game
from moontable.restarts import write_restore_marker
from werewolf.llm.catalogue import list_models_with_lost_keys


class Command(BaseCommand):
    help = "Replace the site with a backup. What it replaces is backed up first, and running servers restart."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        with show_spinner("Restoring"):
            replaced = restore_backup(options["file"])
            write_restore_marker()
            prepare_database()
        lost_keys = [*map(str, list_models_with_lost_keys()), *[IMAGE_CONFIG_FILENAME] * is_image_key_missing()]
        return {"games": Game.objects.count(), "replaced_site_kept_in": replaced, "keys_to_enter_again": lost_keys}
