"""The secret and encryption keys, allowed hosts, TLS and the content security policy."""

import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from django.utils.csp import CSP
lazy from filelock import FileLock as _FileLock  # `import *` would load it under a public name.

from moontable.settings.environment import DATA_DIR, env


def _read_or_create_key(filename: str) -> str:
    path = DATA_DIR / filename

    def read_key() -> str:
        return path.read_text("ascii").strip() if path.exists() else ""

    if not read_key():
        with _FileLock(DATA_DIR / ".secret_key.lock"):  # Concurrent first runs must create one key.
            if not read_key():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50), "ascii")
    return read_key()


def _normalize_origin(url: str) -> str:
    """Return `url` in the form of a browser's `Origin` header."""
    with suppress(ValueError):
        parts = urlsplit(url.lower())
        default_port = {"http": 80, "https": 443}.get(parts.scheme)
        if default_port and parts.hostname and not parts.path.strip("/") and not parts.username:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, default_port) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}"
    raise ImproperlyConfigured("MOONTABLE_URL must look like https://HOST or http://HOST:PORT, with no path.")


SECRET_KEY = env.str("MOONTABLE_SECRET_KEY", "") or _read_or_create_key("secret_key")
# Encrypts providers' API keys. Unlike `secret_key`, this file is left out of backups.
ENCRYPTION_KEY = env.str("MOONTABLE_ENCRYPTION_KEY", "").strip() or _read_or_create_key("encryption_key")

# The public URLs of the site, such as http://192.168.1.20:8000 on a local network, or https://wolves.example.org behind
# a TLS-terminating proxy.
SITE_URLS = [_normalize_origin(url.strip()) for url in env.list("MOONTABLE_URL", default=[]) if url.strip()]
_LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*_LOOPBACK_HOSTS, *(split_domain_port(urlsplit(url).netloc)[0] for url in SITE_URLS)]
CSRF_TRUSTED_ORIGINS = SITE_URLS

BEHIND_TLS = any(url.startswith("https:") for url in SITE_URLS)
# On a local network `serve` listens on all interfaces; behind a proxy, on loopback only.
_serves_local_network = not BEHIND_TLS and set(ALLOWED_HOSTS) != set(_LOOPBACK_HOSTS)
DEFAULT_HOST = "0.0.0.0" if _serves_local_network else "127.0.0.1"
DEFAULT_PORT = (_serves_local_network and urlsplit(SITE_URLS[0]).port) or 8000
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
