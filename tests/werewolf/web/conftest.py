import json
from functools import partial

import pytest

from tests.tables import NO_PAUSES, set_league_settings
from tests.werewolf.web.driver import PHONE


@pytest.fixture
def browse(site, browse_site):
    """`browse(path, account)` opens a page of the shared server."""
    return partial(browse_site, site)


@pytest.fixture
def browse_site(transactional_db, visit):
    """Opens a phone-sized page of `site`. A console error or a third-party request fails the test."""
    set_league_settings(**NO_PAUSES, lineup="textbook")
    errors = []

    def record_console_error(message):
        # Chromium also logs the page's own HTTP error status, and connection attempts while a test is offline.
        is_expected = message.location["url"] == message.page.url or "ERR_INTERNET_DISCONNECTED" in message.text
        if message.type == "error" and not (is_expected and message.text.startswith(("Failed to load", "WebSocket"))):
            errors.append(message.text)

    def open_page(
        site, path, account=None, speed="instant", device=PHONE, init_script="", has_fake_clock=False, **options
    ):
        page = visit(site, "about:blank", account, **{"reduced_motion": "reduce", **device, **options})
        page.on("console", record_console_error)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("request", lambda request: request.url.startswith(site.url) or errors.append(request.url))
        stored_preferences = json.dumps({"preferences": {"speed": speed}})
        page.context.add_init_script(f"localStorage.moontable ??= {json.dumps(stored_preferences)};{init_script}")
        if has_fake_clock:
            page.clock.install()
        page.goto(path)
        return page

    yield open_page
    assert errors == []
