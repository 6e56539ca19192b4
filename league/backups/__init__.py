"""Backup and restore of a site's database, pictures and keys."""

from league.backups.archive import create_backup, create_dated_backup, restore_backup

__all__ = ["create_backup", "create_dated_backup", "restore_backup"]
