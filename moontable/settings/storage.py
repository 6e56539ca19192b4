"""The database, Redis and file storage."""

import warnings
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from moontable.settings.environment import DATA_DIR as DATA_DIR
from moontable.settings.environment import env

_SQLITE, _POSTGRES = "django.db.backends.sqlite3", "django.db.backends.postgresql"
SQLITE_OPTIONS = {
    # Each thread has its own page cache, which another thread's commit invalidates, so keep it small. `cache_spill`
    # lets a large batch exceed the cache without writing pages twice.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-256; PRAGMA cache_spill=2000",
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
}
# moontable/database/connections.py sets what depends on the version or cannot be a start-up parameter.
_OPTIONS: dict[str, dict[str, Any]] = {
    _SQLITE: SQLITE_OPTIONS,
    _POSTGRES: {
        # Detect an unreachable database host within 15 seconds.
        "connect_timeout": 10,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        "keepalives_count": 5,
        "tcp_user_timeout": 15_000,
    },
}


def _build_database_settings() -> dict[str, Any]:
    """Error messages never include `DATABASE_URL`, which contains a password."""
    url = env.str("DATABASE_URL", "").strip()
    database: Any
    try:
        with warnings.catch_warnings(action="ignore"):
            database = env.db_url_config(url) if url else {"ENGINE": _SQLITE, "NAME": DATA_DIR / "moontable.sqlite3"}
    except ValueError:
        database = {}
    if database.get("ENGINE") not in _OPTIONS or database["NAME"] in ("", ":memory:"):
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME")
    if database["ENGINE"] == _POSTGRES and not find_spec("psycopg"):
        raise ImproperlyConfigured("DATABASE_URL names PostgreSQL. Install Moontable with its `postgres` extra.")
    options = _OPTIONS[database["ENGINE"]] | database.get("OPTIONS", {})
    # One persistent connection for each thread. With a pool, requests that wait for the command processor could exhaust
    # it and block the processor.
    return {**database, "OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


DATABASES = {"default": _build_database_settings()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "").strip()
if REDIS_URL and urlsplit(REDIS_URL).scheme not in ("redis", "rediss", "unix"):
    raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379")

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
MEDIA_ROOT = DATA_DIR / "images"
