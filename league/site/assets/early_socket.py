"""The one inline script, which opens a game's WebSocket a round trip sooner than a linked script could."""

import base64
import hashlib
from typing import Any

from django.conf import settings
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override

from league.site.assets.bundling import read_minified_script

EARLY_SOCKET_SCRIPT = read_minified_script("site/early-socket.js")
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(EARLY_SOCKET_SCRIPT.encode()).digest()).decode()
_POLICY: dict[str, Any] = {**settings.SECURE_CSP, "script-src": [CSP.SELF, f"'sha256-{_SCRIPT_HASH}'"]}

# Decorates a view whose template has `{% early_socket %}`.
allow_early_socket = csp_override(_POLICY)
