"""Settings for a server process whose pages record their script errors."""

from moontable.settings import *  # noqa: F403
from moontable.settings import MIDDLEWARE

MIDDLEWARE = [*MIDDLEWARE, "browser_checks.error_recorder.inject_error_recorder"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # As in the test process.
