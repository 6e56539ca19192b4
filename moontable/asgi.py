"""The ASGI application. Importing this module starts the process's command processor."""

# ruff: noqa: E402
import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moontable.settings")
django.setup(set_prefix=False)

from league.tables.live.command_processor import command_processor
from moontable.http import PooledHandler
from moontable.routing import build_router

application = build_router(PooledHandler())
command_processor.start()
