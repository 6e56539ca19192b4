"""Adds real games to a generated league, and lists a URL for every route of the site."""

import time
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from django.contrib import admin
from django.test import Client
from django.urls import NoReverseMatch, URLPattern, URLResolver, get_resolver, reverse

from benchmarks.large_league import AI_KEY, HEAVY_PLAYER_NAME, LargeLeague
from bidding.services import create_match
from league.accounts.models import Account, Player
from league.accounts.services import create_account
from league.leagues.models import OPEN_SLUG, League
from league.ratings.entries.services import enter_result
from league.ratings.entries.validation import EntryValidator
from league.ratings.points.services import create_penalty, set_season_points
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.selectors import get_snapshot
from league.tables.services import submit_move
from werewolf.knowledge.models import Review
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.players import make_player
from werewolf.rules import DEFAULT_BOARD
from werewolf.web.entry_format import WEREWOLF_ENTRIES
from werewolf.web.game_type import WEREWOLF
from werewolf.web.services import create_table

OPERATOR_NAME = "Operator"
SAMPLE_GAME_COUNT = 6
# The query strings to request besides the empty one.
QUERY_STRINGS = {
    "league-standings": [
        "season=all&page={last_page}",
        "sort=-wolves&kind=person&established=true&page={last_page}",
        "sort=-ballots",
    ],
    "api-league-standings": ["game=werewolf&page={last_page}"],
    "league-points": ["page={last_page}"],
    "admin:autocomplete": ["app_label=leagues&model_name=ban&field_name=account&term=player"],
    "admin:tables_game_changelist": [
        *("show=finished", "show=all", "show=all&kind=bidding"),
        *("q=player+7", "q=player+0", "q=player+7&show=finished", "q=open"),
    ],
    "admin:accounts_account_changelist": ["q=player+7"],
}


class Page(NamedTuple):
    route: str
    query_string: str
    # The route's URL for each combination of sample arguments. Most combinations are not found.
    candidate_urls: list[str]


def populate_site(player_count: int, game_count: int) -> None:
    LargeLeague().insert_players_and_games(player_count, game_count)
    add_sample_games()


def add_sample_games() -> None:
    """Play `SAMPLE_GAME_COUNT` games through the services, so that the pages of a single game have a step log."""
    league, account = League.objects.get(slug=OPEN_SLUG), Account.objects.get(username=HEAVY_PLAYER_NAME)
    operator, season = create_account(OPERATOR_NAME, operator=True), league.seasons.get()
    set_season_points(season, operator, WEREWOLF, dict.fromkeys(WEREWOLF.sides, (Decimal(2), Decimal("0.5"))))
    create_penalty(season, operator, WEREWOLF, HEAVY_PLAYER_NAME, Decimal(1), "Late")
    names, roles = {seat: f"Player {seat}" for seat in DEFAULT_BOARD.seats}, dict(enumerate(DEFAULT_BOARD.deck, 1))
    enter_result(league, operator, EntryValidator(league, WEREWOLF_ENTRIES).validate_entry(names, roles, "village"))
    deal = {"roles": list(DEFAULT_BOARD.deck), "seed": "1"}
    _play_to_end(finished_game := create_table(account, deal=deal, human_seat=1), seat=1)
    _play_to_end(create_match(account, {"bot": "even"}), seat=None)
    process_due_reviews()
    # The coach reads the reports of the player's latest games.
    Review.objects.filter(game__host=account).update(packed=Review.objects.get(game=finished_game).packed)
    create_match(account, {"bot": "even"})
    create_table(account, open_seats=2)
    create_table(account, deal=deal, human_seat=1)


def _play_to_end(game: Game, seat: int | None) -> None:
    """A scripted player moves for `seat`. Any other person's turn times out."""
    player, last_event_number = make_player("textbook", 1), 0
    while not game.over:
        if seat and (view := get_snapshot(game).get_view(seat, last_event_number))["turn"]:
            last_event_number = view["n"]
            submit_move(game.pk, seat, {**player.act(view), "turn": view["turn"]["id"]})
        else:
            command_processor.process_due_games(max(game.due_at or 0, time.time()))
        game.refresh_from_db()


def create_clients() -> dict[str, Client]:
    clients = {visitor: Client(SERVER_NAME="localhost") for visitor in ("anonymous", "player", "operator")}
    clients["player"].force_login(Account.objects.get(username=HEAVY_PLAYER_NAME))
    clients["operator"].force_login(Account.objects.get(username=OPERATOR_NAME))
    return clients


def list_pages() -> list[Page]:
    routes = list(_iterate_routes(get_resolver().url_patterns))  # The URL configuration registers the admin's models.
    samples, pages = _get_sample_arguments(), []
    last_page = max(1, Account.objects.count() // 50)
    for route, pattern in routes:
        names = list(pattern.pattern.regex.groupindex)
        values = [samples.get(f"{route}.{name}") or samples.get(name, []) for name in names]
        urls = [url for row in product(*values) if (url := _build_url(route, dict(zip(names, row, strict=True))))]
        pages.append(Page(route, "", urls))
        for template in QUERY_STRINGS.get(route, []):
            query_string = template.format(last_page=last_page)
            pages.append(Page(route, query_string, [f"{url}?{query_string}" for url in urls]))
    return pages


def _iterate_routes(patterns: Sequence[URLPattern | URLResolver], prefix: str = "") -> Iterator[tuple[str, URLPattern]]:
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _iterate_routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix)
        elif pattern.name:
            yield prefix + pattern.name, pattern


def _build_url(route: str, arguments: dict[str, object]) -> str | None:
    try:
        return reverse(route, kwargs=arguments)
    except NoReverseMatch:
        return None


def _get_sample_arguments() -> dict[str, Sequence[object]]:
    """Return the values of each URL parameter. The key `ROUTE.PARAMETER` takes precedence over `PARAMETER`."""
    league, player = League.objects.get(slug=OPEN_SLUG), Player.objects.get(name=HEAVY_PLAYER_NAME)
    game_ids = list(Game.objects.order_by("-created_at").values_list("pk", flat=True)[:SAMPLE_GAME_COUNT])
    samples: dict[str, Sequence[object]] = {
        "slug": [OPEN_SLUG],
        "game_id": game_ids,
        "pk": [1],
        "kind": ["werewolf", "bidding"],
        "code": [League.objects.get(slug="club-0").invitation],
        "app_label": ["tables"],
        "player-detail.pk": [player.pk, Player.objects.get(key=AI_KEY).pk],
        "picture.kind": ["player"],
        "key": [player.pk],
        "size": [96],
    }
    for model in admin.site._registry:
        # The oldest account, player and league have the most related rows.
        rows = model._default_manager.order_by("pk").values_list("pk", flat=True)
        object_ids = game_ids if model is Game else [*rows[:2], *rows.reverse()[:1]]
        for view in ("change", "history", "delete"):
            samples[f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}.object_id"] = object_ids
    return samples | {"admin:knowledge-measured.pk": [league.pk]}
