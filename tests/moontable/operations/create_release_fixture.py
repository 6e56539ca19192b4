"""Stores a backup of a sample site in this release's format, for later releases to test against.

python -m tests.moontable.operations.create_release_fixture
"""

import os
import tomllib
from pathlib import Path

from django.conf import settings

from benchmarks.load.site import create_temporary_site
lazy from league.backups import create_backup
lazy from tests.moontable.operations.sample_site import populate_site

RELEASE_DIRECTORY = Path(__file__).with_name("releases")

if __name__ == "__main__":
    # With the key in the environment, none is written to the data directory or the backup.
    os.environ |= {"MOONTABLE_SECRET_KEY": "not kept", "DATABASE_URL": ""}
    with create_temporary_site():
        populate_site()
        version = tomllib.loads((settings.BASE_DIR / "pyproject.toml").read_text("utf-8"))["project"]["version"]
        (RELEASE_DIRECTORY / version).mkdir()
        create_backup(RELEASE_DIRECTORY / version / "small-backup.zip")
