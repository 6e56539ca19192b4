"""Checks each address in `MOONTABLE_URL` from outside, through the proxy if there is one."""

from collections.abc import Iterator
from uuid import UUID

import requests
from django.conf import settings
from django.urls import reverse

from moontable.doctor.findings import Finding

TIMEOUT_SECONDS = 10
UPLOAD_BYTES = 2 * 2**20  # Above nginx's default limit of 1 MB.
# The server accepts a socket for an unknown game, then closes it with a code.
SOCKET_PATH = f"/ws/werewolf/{UUID(int=0)}/"
HANDSHAKE_HEADERS = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def check_site_urls() -> Iterator[Finding]:
    if not settings.SITE_URLS:
        yield Finding("off", "MOONTABLE_URL is not set, so the site serves only this machine.")
    for url in settings.SITE_URLS:
        if settings.BEHIND_TLS and url.startswith("http:"):
            detail = f"{url} is listed beside an https address, so it is redirected to TLS and cannot sign anyone in."
            yield Finding("failed", detail, "List only https addresses in MOONTABLE_URL, or only http ones.")
            continue
        try:
            yield from list(_list_problems(url)) or [Finding("ok", f"{url} serves pages, sockets and uploads.")]
        except requests.exceptions.SSLError:
            fix = "Give the proxy an unexpired certificate for this name, with its whole chain."
            yield Finding("failed", f"The TLS handshake with {url} failed.", fix)
        except requests.RequestException as error:
            fix = "Start `moontable serve` and any proxy, then check the name, the port and the firewall."
            yield Finding("failed", f"{url} does not answer ({type(error).__name__}).", fix)


def _list_problems(url: str) -> Iterator[Finding]:
    def request_status(path: str, headers: dict[str, str] | None = None, body: bytes = b"") -> int:
        method = "POST" if body else "GET"
        with requests.request(
            method, url + path, headers=headers, data=body, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
        ) as response:
            return response.status_code

    if (status := request_status("/healthz")) != 200:
        fix = "Start `moontable serve`, and point the proxy's upstream at its port."
        if status == 503:
            fix = "Read the server's log: it may be unable to store moves."
        yield Finding("failed", f"{url}/healthz answers HTTP {status}.", fix)
        return
    # The proxy must replace this header, so sending it changes nothing.
    status = request_status(reverse(settings.LOGIN_URL), {"X-Forwarded-Proto": "http"})
    if status != 200:
        fixes = {
            400: "Pass the Host header (`proxy_set_header Host $http_host`), and give the server this MOONTABLE_URL.",
            301: "Make the proxy replace X-Forwarded-Proto (`proxy_set_header X-Forwarded-Proto $scheme`).",
        }
        fix = fixes.get(status, "Read the server's log, and compare the proxy with deploy/nginx.conf.")
        yield Finding("failed", f"The sign-in page at {url} answers HTTP {status}.", fix)
        return
    if (status := request_status(SOCKET_PATH, HANDSHAKE_HEADERS | {"Origin": url})) != 101:
        fix = "Make the proxy use HTTP/1.1 and pass the Upgrade and Connection headers, as deploy/nginx.conf does."
        yield Finding("failed", f"A WebSocket handshake with {url} gets HTTP {status}.", fix)
    if request_status("/api/v1/", body=bytes(UPLOAD_BYTES)) == 413:
        fix = "Set the proxy's limit to 32 MB (`client_max_body_size 32m`)."
        yield Finding("warning", f"{url} refuses a 2 MB upload, such as a photo.", fix)
