"""Settings, one module for each subject. docs/operating.md lists the environment variables."""

# ruff: noqa: F403
from moontable.settings.accounts import *
from moontable.settings.api import *
from moontable.settings.core import *
from moontable.settings.limits import *
from moontable.settings.llm import *
from moontable.settings.media import *
from moontable.settings.security import *
from moontable.settings.storage import *
