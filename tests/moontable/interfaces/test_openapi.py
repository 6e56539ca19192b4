"""The OpenAPI document matches the server's behaviour."""

from itertools import count

import pytest
from django.core.management import call_command
from jsonschema import validate

from bidding.rules.messages import seal_bid
from league.leagues.models import League
from league.moderation.services import hide_speech
from league.ratings.points.services import set_season_points
from league.ratings.services import create_season
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from moontable.urls import url_modules
from tests.league.ratings.entries import build_result_fields
from tests.moontable.interfaces.openapi_validation import (
    get_body_schema,
    get_document,
    get_operations,
    validate_response,
)
from tests.tables import NO_PAUSES, get_view, open_table, play_game, run_clock, set_league_settings
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.players import make_player
from werewolf.rules import list_roles
from werewolf.rules.options import OPTION_VALUES
from werewolf.rules.text import get_phase_names
from werewolf.web.game_type import WEREWOLF


class ValidatingClient:
    """Calls operations by `operationId`, and validates each request and response against the document."""

    def __init__(self, client, called_operations):
        self.client, self.called_operations = client, called_operations

    def __call__(self, name, game=None, status=200, **fields):
        method, path, _operation = get_operations()[name]
        path = path.format(game_id=game, slug="open")
        if get_body_schema(name):
            validate(fields, get_body_schema(name))
        options = {"content_type": "application/json"} if method == "post" else {}
        response = getattr(self.client, method)(path, fields, **options)
        assert response.status_code == status, response.content
        self.called_operations.add(name)
        return validate_response(name, response)


def test_document_is_valid_and_covers_every_route(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert len(get_document()["paths"]) == sum(len(getattr(app, "api_urlpatterns", [])) for app in url_modules)
    assert all(call["summary"] and {"bearer": []} in call["security"] for _, _, call in get_operations().values())
    schemas = get_document()["components"]["schemas"]
    assert schemas["WerewolfRole"]["enum"] == [role.key for role in list_roles()]
    assert schemas["WerewolfRules"]["required"] == list(OPTION_VALUES)
    assert set(schemas["WerewolfView"]["properties"]["phase"]["enum"]) == set(get_phase_names("en"))


def play_werewolf(host, guest):
    set_league_settings(**NO_PAUSES)
    game = host("werewolf_create", status=201, open_seats=2, rated=False, rules={"last_words": True})["id"]
    guest("werewolf_join", game)
    guest("werewolf_seats", game)
    guest("werewolf_leave", game)
    host("werewolf_start", game)
    host("werewolf_skip", game, status=400)
    guest("werewolf_act", game, status=403, action="alive")
    lessons = host("werewolf_act", game, action="knowledge")["lessons"]
    host("werewolf_act", game, action="knowledge", text=" ".join(lesson["id"] for lesson in lessons[:1]))
    host("werewolf_review", game, status=409)
    assert host("werewolf_pause", game)["paused_until"]
    host("werewolf_resume", game)
    host("werewolf_abort", game, reason="Dinner")
    host("werewolf_rematch", game)

    game, player, view = host("werewolf_create", status=201, pace="instant")["id"], make_player("textbook"), {"n": 0}
    while (view := host("werewolf_view", game, after=view["n"] if view.get("turn") else 0))["status"] == "running":
        if view["turn"]:
            host("werewolf_act", game, **player.act(view) | {"turn": view["turn"]["id"]})
        else:
            run_clock(Game.objects.get(pk=game))
    host("werewolf_act", game, action="review", text="Count the seer claims before you vote.")
    process_due_reviews()
    host("werewolf_review", game, status=200 if view["winner"] else 409)
    assert host("werewolf_claims", text="I am the seer, and seat 3 is a wolf.", seat=1)["claims"]
    assert "猎人" in host("werewolf_rules", preset="club", language="zh")["text"]
    assert host("werewolf_table_rules", game, role="女巫")["role"] == "witch"


def play_bidding(host, guest):
    host("bidding_cancel", host("bidding_create", status=201)["id"])
    host("bidding_abort", host("bidding_create", status=201, bot="master", rated=False)["id"])
    game = host("bidding_create", status=201, opponent="bob")["id"]
    guest("bidding_list", mine=True)
    guest("bidding_join", game)
    host("bidding_transcript", game, status=409)
    for number in range(5):
        for step in (0, 1):
            for caller, bids, nonce in ((host, (30, 10, 25, 5, 30), "a"), (guest, (20, 40, 15, 20, 5), "b")):
                while not (turn := caller("bidding_view", game)["turn"]):
                    run_clock(Game.objects.get(pk=game))
                caller("bidding_act", game, turn=turn["id"], **seal_bid(number, bids[number], nonce * 16)[step])
    for name in ("bidding_transcript", "bidding_review", "bidding_result", "bidding_rematch", "bidding_view"):
        host(name, game)
    host("bidding_act", guest("bidding_rematch", game)["id"], action="forfeit")
    host("bidding_list")
    assert host("league_standings")["results"]


def enter_results(moderator, player):
    fields = build_result_fields("alice B C D E F", "wolves")
    game = moderator("league_enter_result", status=201, **fields)["id"]
    moderator("league_correct_result", game, **fields | {"winner": "village", "reason": "Misheard"})
    player("result_vote", game, seats=[2, 3])
    assert player("result_best_players", game)["best_players"] == {"wolves": 2, "village": 3}
    assert player("werewolf_list")["results"]
    assert player("league_points")["results"]


def test_every_operation_responds_as_documented(api, alice, bob, operator, client):
    called_operations = set()
    host, guest = ValidatingClient(api(alice), called_operations), ValidatingClient(api(bob), called_operations)
    play_werewolf(host, guest)
    play_bidding(host, guest)
    season = create_season(League.objects.get(), operator, "Spring")
    set_season_points(season, operator, WEREWOLF, {"village": (3, 1), "wolves": (4, 1)})
    enter_results(ValidatingClient(api(operator), called_operations), host)
    assert called_operations == get_operations().keys()
    for name, (method, path, call) in get_operations().items():
        status = 404 if {} in call["security"] else 401
        if name not in ("werewolf_rules", "werewolf_claims"):
            response = getattr(client, method)(path.format(game_id="0" * 8 + "-0000" * 3 + "-" + "0" * 12, slug="none"))
            assert (response.status_code, set(validate_response(name, response))) == (status, {"code", "detail"})


def test_every_event_kind_matches_its_schema(api, alice, operator):
    call, schemas = (
        ValidatingClient(api(alice), set()),
        get_document()["components"]["schemas"]["WerewolfEvent"]["oneOf"],
    )
    missing_kinds = {kind for schema in schemas for kind in schema["title"].split(", ")}
    seeds = count()
    set_league_settings(lineup="random")
    board = {
        "roles": {"wolf": 3, **dict.fromkeys(["seer", "witch", "hunter", "guard", "idiot", "knight", "villager"], 1)}
    }
    while missing_kinds - {"self_destruct", "duel"}:
        seed = next(seeds)
        assert seed < 40, missing_kinds
        game = open_table(alice, board=board, seed=seed, human_seat=(3, 4, 5, 7)[seed % 4], pace="instant")
        play_game(game, player="random")
        missing_kinds -= {event["kind"] for event in call("werewolf_view", game.id)["events"]}

    for seed in range(10):  # The knight in seat 9 may die before its first chance to duel.
        game = open_table(alice, board=board, seed=seed, human_seat=9, pace="instant")
        if not play_game(game, until=lambda game: game.over or get_view(game, 9)["out_of_turn"], player="random").over:
            break
    assert "duel" in call("werewolf_view", game.id)["out_of_turn"]
    call("werewolf_act", game.id, action="duel", target=1)
    assert any(event["kind"] == "duel" for event in call("werewolf_view", game.id)["events"])

    game = open_table(alice, human_seat=1, pace="instant", rules="club")
    play_game(game, until=lambda game: "speech" in call("werewolf_view", game.id, after=99)["phase"] or game.over)
    call("werewolf_act", game.id, action="self_destruct")
    hide_speech(
        operator, game, next(index for index, (_, event) in enumerate(read_stored_events(game)) if "text" in event)
    )
    events = call("werewolf_view", game.id)["events"]
    assert any("hidden" in event for event in events) and any(event["kind"] == "self_destruct" for event in events)


@pytest.mark.parametrize("path", ["/api/", "/api/v1/nothing", "/api/v1/werewolf/games/7/", "/api/v2/%00/", "/api/%0A"])
def test_unknown_api_path_returns_json_404(client, path):
    for response in (client.get(path), client.post(path)):
        assert (response.status_code, response.json()["code"]) == (404, "not_found")


def test_missing_slash_redirect_preserves_method(client):
    response = client.post("/api/v1/werewolf/games?x=1")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/werewolf/games/?x=1")


@pytest.mark.slow
def test_docs_page_lists_every_operation_without_console_errors(site, visit):
    page, problems = visit(site, "about:blank"), []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.goto("/api/docs/")
    page.get_by_text("A board's rules in words").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text("witch").first.wait_for()
    assert page.locator(".opblock").count() == len(get_operations())
    assert problems == []
