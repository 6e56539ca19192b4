"""HTTP reads with size and time limits, and SSRF-safe download of an untrusted URL."""

import time
from typing import Any, Literal
from urllib.parse import urlsplit

import requests
import requests_hardened
import urllib3
from django.conf import settings
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address

from media.images import MAX_FILE_BYTES
from media.zhipu.errors import ZhipuError

Network = Literal["public", "loopback", "private"]

NETWORK_ERRORS = (OSError, urllib3.exceptions.HTTPError)
CONNECT_TIMEOUT_SECONDS = 10
DOWNLOAD_TIMEOUT_SECONDS = 60
MAX_REDIRECTS = 3
MAX_NOT_FOUND_ATTEMPTS = 4


def read_body(response: requests.Response, max_bytes: int, deadline: float) -> bytes:
    """Read at most `max_bytes` by `deadline`. The socket timeout resets on every byte, so it cannot bound the total."""
    content_length = response.raw.length_remaining or 0
    body = bytearray()
    while max(content_length, len(body)) <= max_bytes:
        if time.monotonic() > deadline:
            raise TimeoutError
        if not (chunk := response.raw.read1(65536, decode_content=True)):
            return bytes(body)
        body += chunk
    raise ZhipuError("too_large")


def drop_redirect_body(response: requests.Response, **_options: Any) -> None:
    """`requests` reads the whole body of a redirect, however long, unless it is closed first."""
    if response.is_redirect:
        response.close()


def classify_network(base_url: str) -> Network:
    """Classify the host of `base_url`. A gateway on a private network may return links to private addresses."""
    try:
        address, _port = get_ip_address(urlsplit(base_url).hostname or "", 0, allow_loopback=True)
    except InvalidIPAddress:
        return "private"
    except OSError:
        return "public"
    return "loopback" if address.is_loopback else "public"


def download_file(link: str, network: Network) -> bytes:
    """Download `link` without the API key. Each redirect hop connects to the IP address that passed the filter."""
    session_config = requests_hardened.Config(
        ip_filter_enable=network != "private",
        ip_filter_allow_loopback_ips=network == "loopback",
        never_redirect=False,
        default_timeout=(CONNECT_TIMEOUT_SECONDS, DOWNLOAD_TIMEOUT_SECONDS),
    )
    with requests_hardened.HTTPSession(session_config) as session:
        session.max_redirects = MAX_REDIRECTS
        for _ in range(MAX_NOT_FOUND_ATTEMPTS - 1):
            if (body := _fetch_body(session, link)) is not None:
                return body
            time.sleep(settings.PICTURE_FIRST_RETRY_SECONDS)
        if (body := _fetch_body(session, link)) is None:
            raise ZhipuError("dead_link", "HTTP 404")
        return body


def _fetch_body(session: requests.Session, link: str) -> bytes | None:
    """Return None for HTTP 404, which a newly created link may return briefly."""
    deadline = time.monotonic() + DOWNLOAD_TIMEOUT_SECONDS
    try:
        with session.get(link, stream=True, hooks={"response": drop_redirect_body}) as response:
            if response.status_code == 200:
                return read_body(response, MAX_FILE_BYTES, deadline)
    except InvalidIPAddress, ValueError:  # `requests` raises ValueErrors for malformed links and other schemes.
        raise ZhipuError("unsafe_link") from None
    except requests.TooManyRedirects:
        raise ZhipuError("dead_link", "TooManyRedirects") from None
    except NETWORK_ERRORS as error:
        raise ZhipuError("link_unreachable", type(error).__name__) from None
    if response.status_code == 404:
        return None
    is_transient = response.status_code >= 500 or response.status_code == 429
    raise ZhipuError("link_unreachable" if is_transient else "dead_link", f"HTTP {response.status_code}")
