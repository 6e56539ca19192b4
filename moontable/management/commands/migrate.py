from typing import Any

from django.core.management.commands import migrate

from league.backups import create_dated_backup


class Command(migrate.Command):
    """Django's `migrate`, preceded by a backup. Other commands call it when migrations are pending."""

    def migration_progress_callback(self, action: str, *args: Any) -> None:
        if action in ("apply_start", "unapply_start") and not hasattr(self, "_backup"):
            self._backup = create_dated_backup("before-upgrade")
            if self._backup:
                self.stderr.write(f"Migrating the database. It was first backed up to {self._backup}", str)
        super().migration_progress_callback(action, *args)
