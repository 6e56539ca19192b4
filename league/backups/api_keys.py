"""Keeps providers' API keys out of backups: they are archived only in encrypted form."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from league.encryption import ENCRYPTED_PREFIX, decrypt_secret, encrypt_if_plaintext

IMAGE_CONFIG_FILENAME = "image-config.json"
_KEY_FIELD = "apiKey"


def encrypt_legacy_keys(database_copy: Path) -> None:
    """Encrypt the keys in a copy of a database whose schema predates encryption. Other databases are unchanged."""

    def encrypt_within_limit(key: str, max_length: int) -> str:
        """A key that outgrows its column is stored as unrecoverable, so that the admin asks for it again."""
        return encrypted if len(encrypted := encrypt_if_plaintext(key)) <= max_length else ENCRYPTED_PREFIX

    with closing(sqlite3.connect(database_copy, autocommit=True)) as database:
        database.create_function("encrypt", 2, encrypt_within_limit)
        for table, column, max_length in settings.LEGACY_PLAINTEXT_COLUMNS:
            if database.execute("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", (table, column)).fetchall():
                database.execute(f'UPDATE "{table}" SET "{column}" = encrypt("{column}", ?)', (max_length,))
                database.execute("VACUUM")  # Free pages can hold replaced and deleted keys.


def _read_image_config(path: Path) -> dict[str, Any] | None:
    with suppress(FileNotFoundError, ValueError, RecursionError):
        config = json.loads(path.read_text("utf-8-sig"))
        if isinstance(config, dict) and isinstance(config.get(_KEY_FIELD) or "", str):
            return config
    return None


def encrypt_image_config(path: Path) -> str | None:
    """Return the file with its key encrypted, or None if it is missing or too malformed to locate the key in it."""
    config = _read_image_config(path)
    if config and config.get(_KEY_FIELD):
        config[_KEY_FIELD] = encrypt_if_plaintext(config[_KEY_FIELD])
    return None if config is None else json.dumps(config, indent=2)


def decrypt_image_config(extracted: Path, current: Path) -> None:
    """Decrypt the key in `extracted`. If that fails, use the key in `current` for the same `baseURL`, or none."""
    config = _read_image_config(extracted)
    if config is None or not (config.get(_KEY_FIELD) or "").startswith(ENCRYPTED_PREFIX):
        return
    current_config = _read_image_config(current) or {}
    current_key = current_config.get(_KEY_FIELD) if current_config.get("baseURL") == config.get("baseURL") else None
    config[_KEY_FIELD] = decrypt_secret(config[_KEY_FIELD]) or current_key or ""
    extracted.write_text(json.dumps(config, indent=2) + "\n", "utf-8")


def is_image_key_missing() -> bool:
    """Return whether the data directory's image-config.json has an empty key that the environment does not replace."""
    config = _read_image_config(settings.DATA_DIR / IMAGE_CONFIG_FILENAME) or {}
    return config.get(_KEY_FIELD) == "" and _KEY_FIELD not in settings.ZHIPU
