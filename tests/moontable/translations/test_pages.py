"""Crawls the site in Chinese. All user content is Chinese, so any English found is an untranslated message."""

import re
from collections import Counter
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import get_resolver, resolve, reverse
from django.utils import translation

from bidding.rules.messages import seal_bid
from bidding.services import create_match
from league.accounts.services import create_account, create_agent, create_reset_link, create_sign_up_link, create_token
from league.leagues.models import League
from league.leagues.services import create_league, join_league, set_membership_role
from league.ratings.points.services import create_penalty, set_season_points
from league.ratings.services import create_season
from league.tables.services import submit_move
from tests.bidding.helpers import NONCE
from tests.league.ratings.entries import enter_game
from tests.moontable.translations.page_text import PageTextParser
from tests.tables import create_finished_game, get_view, open_table
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.web.game_type import WEREWOLF

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9"}
# Routes that accept only POST or do not return HTML.
NON_PAGE_ROUTES = {
    *("sign-out", "account-language", "league-join", "league-member-change"),
    *("league-ban-lift", "werewolf-play", "werewolf-rating", "league-tables"),
    *("room-by-code-with-slash", "room-by-code", "room-qr-code", "room-rematch", "room-state", "room-commands"),
    *("werewolf-questions", "werewolf-learned", "werewolf-play-generation"),
    *("healthz", "bundle", "javascript-catalog", "api-schema", "api-unknown", "picture"),
}
MAX_VISITS_PER_ROUTE = 3
# Untranslated text, all of it in the admin.
TASK_QUEUE_PAGES = "/admin/django_tasks_database/"
ALLOWED_ENGLISH = re.compile(
    r"""
    \|\ Can\ \w+ | ^(Search|True|False)$             # Django never translates permissions, nor these labels.
    | ^(open|builtin|blank|textbook|random)$ | 、builtin、 | ^OpenAI-compatible$  # Names that settings take.
    """,
    re.VERBOSE,
)


def play_bidding_rounds(account, bids):
    game = create_match(account, {"bot": "even"})
    for number, bid in enumerate(bids):
        for message in seal_bid(number, bid, NONCE["guest"]):
            submit_move(game.id, 2, {**message, "turn": get_view(game, 2)["turn"]["id"]})
    return game


@pytest.fixture
@translation.override("zh-hans")
def crawl_setup(transactional_db):
    """Return the accounts that crawl, and the start URLs: the home page and pages that nothing links to."""
    player, operator = create_account("小月"), create_account("老村长", operator=True)
    league = create_league("2027", "周五局", owner=operator, language="zh", is_private=True)
    join_league(league, player, league.invitation)
    set_membership_role(league, player, "moderator", operator)
    season = create_season(League.objects.get(slug="open"), operator, "春季赛")
    set_season_points(season, operator, WEREWOLF, {"village": (3, 1), "wolves": (4, 1)})
    enter_game(season.league, operator, "甲 乙 丙 丁 戊 小月", "wolves")
    create_penalty(season, operator, WEREWOLF, "甲", 1, "贴脸")
    create_token(create_agent(player, "小助手"), "笔记本")
    games = [
        create_finished_game(player, human_seat=4, language="zh"),
        open_table(player, human_seat=5, language="zh"),
        open_table(player, open_seats=2, language="zh"),
        play_bidding_rounds(player, [30, 10, 25, 5, 30]),
        play_bidding_rounds(player, [20]),
        create_match(player, {"opponent": "老村长"}),
    ]
    process_due_reviews()
    start_urls = [
        *(
            "/",
            "/no-such-page/",
            "/admin/",
            "/r/",
            "/r/0",
            reverse("api-docs"),
            reverse("habits-on"),
            reverse("league-restore", args=[league.slug]),
            reverse("league-invitation", args=[league.invitation]),
        ),
        *(create_sign_up_link(), create_reset_link(player, operator), reverse("werewolf-models", args=[games[0].pk])),
        *(game.get_absolute_url() for game in games),
    ]
    return [None, player, operator], start_urls


def crawl_site(account, start_urls):
    """Yield each page's route name, URL and parsed text."""
    browser = Client(headers=CHINESE)
    if account:
        browser.force_login(account)
    queue, seen, visits = list(start_urls), set(start_urls), Counter()
    for url in queue:
        response = browser.get(url, follow=True)
        is_page = response["Content-Type"].startswith("text/html")
        page = PageTextParser(response.text if is_page else "")
        yield response.status_code == 200 and response.resolver_match.url_name, url, page
        for link in (urlsplit(urljoin(url, href)) for href in page.links):
            target = link._replace(fragment="").geturl()
            if link.netloc or target in seen or target.startswith(TASK_QUEUE_PAGES):
                continue
            seen.add(target)
            kind = (resolve(link.path).route, *sorted(parse_qs(link.query)))
            visits[kind] += 1
            if visits[kind] <= (1 if link.query else MAX_VISITS_PER_ROUTE):
                queue.append(target)


@pytest.mark.slow
def test_no_page_shows_english(crawl_setup):
    visitors, start_urls = crawl_setup
    english, reached = {}, set()
    for account in visitors:
        for route, url, page in crawl_site(account, start_urls):
            reached.add(route)
            english |= dict.fromkeys(page.find_english() - english.keys(), url)

    routes = {getattr(pattern, "name", None) for pattern in get_resolver().url_patterns}
    assert routes - NON_PAGE_ROUTES - {None} - reached == set()
    assert {text: url for text, url in english.items() if not ALLOWED_ENGLISH.search(text)} == {}


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "500"])
def test_error_pages_are_translated(name):
    with translation.override("zh-hans"):
        assert PageTextParser(render_to_string(f"{name}.html")).find_english() == set()
    with translation.override("en"):
        assert "Back to the village" in PageTextParser(render_to_string(f"{name}.html")).find_english()
