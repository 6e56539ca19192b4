"""The receiver of `connection_created`."""

from pathlib import Path
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

from moontable.database import wal

IDLE_TRANSACTION_SETTING = "idle_in_transaction_session_timeout"


def configure_connection(connection: BaseDatabaseWrapper, **_arguments: Any) -> None:
    if connection.vendor == "sqlite":
        if wal.has_wal_reset_bug():
            wal.replace_automatic_checkpoints(connection.connection, Path(connection.settings_dict["NAME"]).resolve())
    elif IDLE_TRANSACTION_SETTING not in connection.settings_dict["OPTIONS"].get("options", ""):
        # A hung process must not hold a game's row lock indefinitely. PgBouncer rejects this as a start-up parameter.
        connection.connection.execute(f"SET {IDLE_TRANSACTION_SETTING} = '15s'")
