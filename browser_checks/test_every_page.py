"""Every page in Chromium: for each kind of visitor, in both languages, on a phone and on a desktop."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import NoReverseMatch, get_resolver, reverse
from django.utils.text import slugify

from league.accounts.models import MAX_NAME_LENGTH
from league.accounts.services import create_account
from league.leagues.models import League
from league.leagues.services import join_league
from tests.league.moderation.test_route_permissions import iterate_route_names
from tests.moontable.translations.test_pages import crawl_setup, crawl_site  # noqa: F401
from tests.tables import create_finished_game, open_table
from tests.werewolf.web.driver import FIND_SERIOUS_VIOLATIONS_SCRIPT
from werewolf.llm.models import LanguageModel

VIEWPORTS = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 800}}
# A script renders these pages, from their socket or from the REST API.
READY_SELECTORS = {"werewolf-table": ".seat", "werewolf-screen": ".seat", "api-docs": ".opblock"}
FIND_FORM_FAULTS_SCRIPT = Path(__file__).with_name("find_form_faults.js").read_text()
GET_OVERFLOW_SCRIPT = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def list_urls_without_arguments():
    for route_name in iterate_route_names(get_resolver().url_patterns):
        try:
            yield reverse(route_name)
        except NoReverseMatch:
            continue


def list_pages(account, start_urls):
    """Return `(route_name, url)` for each of `start_urls`, and for one URL of every other page that `account` gets."""
    all_start_urls = list(dict.fromkeys([*start_urls, *list_urls_without_arguments()]))
    pages, route_names = [], set()
    for route_name, url, parsed_page in crawl_site(account, all_start_urls):
        is_new = route_name not in route_names or (url in start_urls and route_name not in ("sign-in", "login"))
        if parsed_page.texts and is_new:
            route_names.add(route_name)
            pages.append((route_name or "error", url))
    return pages


def find_sign_in_faults(page):
    """A signed-out visitor must get the sign-in form, or a link to it that returns to this page."""
    path = urlsplit(page.url).path
    links = [link.get_attribute("href") for link in page.locator(f"a[href^='{reverse('sign-in')}']:visible").all()]
    return_paths = {urlsplit(url).path for link in links for url in parse_qs(urlsplit(link).query).get("next", ["/"])}
    return [] if path in return_paths or page.locator("[type=password]").count() else ["No sign-in link returns here"]


@pytest.fixture
def visitors_and_urls(crawl_setup):  # noqa: F811
    """Add what the translation crawl lacks: the widest possible name, a spoken table and a model."""
    (_anonymous, player, operator), start_urls = crawl_setup
    widest = create_account("W" * MAX_NAME_LENGTH)
    league = League.objects.get(is_private=True)
    join_league(league, widest, league.invitation)
    create_finished_game(widest)
    LanguageModel.objects.create(name="flash", provider="zhipu")
    spoken_table = open_table(player, spoken=True)
    start_urls = [*start_urls, spoken_table.get_absolute_url(), reverse("werewolf-screen", args=[spoken_table.pk])]
    return {"anonymous": None, "player": player, "operator": operator, "admin": operator}, start_urls


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
@pytest.mark.parametrize("visitor", ["anonymous", "player", "operator", "admin"])
def test_pages_pass_layout_accessibility_and_form_checks(
    visitors_and_urls, start_site, visit, screenshot_directory, visitor, locale
):
    accounts, start_urls = visitors_and_urls
    pages = list_pages(accounts[visitor], start_urls)
    if accounts[visitor] and accounts[visitor].is_staff:  # The operator's pages are split between two tests.
        pages = [(name, url) for name, url in pages if url.startswith("/admin/") == (visitor == "admin")]
    page = visit(start_site(), "about:blank", accounts[visitor], locale=locale, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    axe_script, faults = Axe().axe_script, []
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error.stack}"))

    for index, (route_name, url) in enumerate(pages):
        assert page.goto(url).status < 500, url
        page.wait_for_selector(READY_SELECTORS.get(route_name, "body"), state="attached")
        page.evaluate(axe_script)
        page_faults = []
        for device, viewport in VIEWPORTS.items():
            page.set_viewport_size(viewport)
            if (overflow := page.evaluate(GET_OVERFLOW_SCRIPT)) > 0:
                page_faults.append(f"{device}: {overflow} px too wide")
            violations = page.evaluate(FIND_SERIOUS_VIOLATIONS_SCRIPT)
            page_faults += [f"{device}: {rule} in {len(nodes)} nodes, {nodes[:3]}" for rule, nodes in violations]
            if screenshot_directory:
                name = f"{device}-{visitor}-{locale}-{index:03}-{slugify(route_name)}.jpg"
                page.screenshot(path=screenshot_directory / name, full_page=True)
        if visitor == "anonymous" and route_name != "werewolf-screen":  # The shared screen is always a spectator.
            page_faults += find_sign_in_faults(page)
        page_faults += page.evaluate(FIND_FORM_FAULTS_SCRIPT)
        faults += [f"{url} ({route_name}): {fault}" for fault in page_faults]

    print(f"Checked {len(pages)} pages.")
    assert pages
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
