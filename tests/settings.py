"""The production settings with a temporary data directory."""

# ruff: noqa: E402

import atexit
import os
import shutil
import tempfile

os.environ["MOONTABLE_DATA"] = tempfile.mkdtemp(prefix="moontable-test-")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(shutil.rmtree, os.environ["MOONTABLE_DATA"], ignore_errors=True)

from moontable.settings import *  # noqa: F403
from moontable.settings import DATA_DIR, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
