"""Settings for a server process that has the archer plug-in."""

from moontable.settings import *  # noqa: F403
from tests.werewolf.web.archer_plugin import register_plugin

register_plugin()
