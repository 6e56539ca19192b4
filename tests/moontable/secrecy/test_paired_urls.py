"""Games that differ only in what a viewer may not know give that viewer identical responses, at every URL."""

from itertools import product

import pytest
from django.http import HttpResponse
from django.urls import path

from league.tables.models import Game, Seat, Step
from moontable import urls as root_urls
from tests.moontable.secrecy.paired_site import PairedSite
from tests.moontable.secrecy.recording import Recorder, capture_queries, find_differences, find_written_tables
from tests.moontable.secrecy.routes import UnknownParameterError, list_tool_calls, list_urls
from tests.moontable.secrecy.scripts import MOMENTS, SEER_TABLE, TABLE_SCRIPTS, VILLAGER_TABLE, WOLF_TABLE
from tests.tables import get_view
from werewolf.knowledge.models import Remark
from werewolf.llm.models import Call
from werewolf.web.models import Lookup

pytestmark = pytest.mark.django_db

EXPECTED_PHASES = {"night window": "night", "death window": "night-hunter", "sealed poll": "day-vote"}


@pytest.fixture
def add_route(settings):
    """`add_route(route, view)` adds a page to the site's URL configuration."""

    def add(route, view):
        settings.ROOT_URLCONF = type("Urls", (), {"urlpatterns": [path(route, view), *root_urls.urlpatterns]})

    return add


def test_responses_are_independent_of_secrets(monkeypatch):
    site = PairedSite(monkeypatch, TABLE_SCRIPTS)
    recorder, recordings, hidden_rows = Recorder(site, monkeypatch), ({}, {}), ([], [])
    requests_by_moment, written_tables = {}, {Game._meta.db_table, Seat._meta.db_table}
    wolf_game_id = str(site.games[TABLE_SCRIPTS.index(WOLF_TABLE)].pk)  # Only its seated guest is a new case.
    for variant_index, recording in enumerate(recordings):
        with site.start_variant(variant_index):
            for moment, second in MOMENTS.items():
                with capture_queries() as queries:
                    site.play_until(second)
                written_tables |= find_written_tables(queries)
                assert {get_view(game)["phase"] for game in site.games} == {EXPECTED_PHASES[moment]}
                if moment not in requests_by_moment:
                    requests = recorder.select_requests(list_urls(), written_tables)
                    requests_by_moment[moment] = [
                        (viewer, url) for viewer, url in requests if viewer == "guest" or wolf_game_id not in url
                    ]
                observations = recorder.record_requests(requests_by_moment[moment])
                observations |= recorder.record_tool_calls(list_tool_calls()) | recorder.record_chat_attempts()
                observations |= recorder.record_shared_screens()
                recording |= {(moment, *key): observation for key, observation in observations.items()}
            for model in (Step, Call, Remark, Lookup):
                hidden_rows[variant_index].append([model.objects.filter(game=game).count() for game in site.games])

    differences = find_differences(*recordings)
    if differences:
        pytest.fail("\n".join(f"{key}\n{diff}" for key, diff in differences.items()))

    # The comparison is not vacuous: the hidden rows differ, and each viewer has received the game.
    assert all(first != second for first, second in zip(*hidden_rows, strict=True))
    game, recording = site.games[0], recordings[0]
    for viewer, url in [
        ("visitor", game.get_absolute_url()),
        ("spectator", f"/api/v1/werewolf/games/{game.pk}/"),
        ("operator", f"/admin/tables/game/{game.pk}/change/"),
    ]:
        assert recording["sealed poll", viewer, url].status == 200
    guest_view = recording["night window", "guest", f"/api/v1/werewolf/games/{site.games[2].pk}/"]
    assert '"role":"wolf"' in guest_view.body
    assert "Good luck!" in recording["night window", "guest", f"/rooms/{game.pk}/state/"].body
    assert recording["night window", "guest", f"POST /rooms/{game.pk}/commands/"].status == 409
    for moment, screen in product(MOMENTS, [f"screen {each.pk}" for each in site.games]):
        (body,) = {recording[moment, viewer, screen].body for viewer in ("visitor", "seat", "guest", "operator")}
        assert '"kind":"night"' in body
    wait_call = f"werewolf_wait {{'game_id': '{game.pk}', 'wait': 0}}"
    assert '"role":"villager"' in recording["sealed poll", "seat", wait_call].body
    assert recording["sealed poll", "seat", wait_call].query_count > 0


def test_planted_leaks_are_detected(monkeypatch, add_route):
    def show_leaking_page(request, game_id):
        game = Game.objects.get(pk=game_id)
        for step in game.steps.all():
            step.refresh_from_db()
        status = 200 if Lookup.objects.filter(game=game).exists() else 404
        return HttpResponse(status=status, headers={"ETag": str(game.version)})

    def get_latest_moved_game():
        return Step.objects.latest("at").game

    add_route("leak/<uuid:game_id>/", show_leaking_page)
    monkeypatch.setattr("league.site.views.home.get_featured_game", get_latest_moved_game)
    site = PairedSite(monkeypatch, [VILLAGER_TABLE, SEER_TABLE])
    recorder, recordings, leak_url = Recorder(site, monkeypatch), [], f"/leak/{site.games[0].pk}/"
    assert {"/", leak_url} <= set(list_urls())
    for variant_index in (0, 1):
        with site.start_variant(variant_index):
            site.play_until(MOMENTS["night window"])
            recordings.append(recorder.record_requests([("visitor", "/"), ("visitor", leak_url)]))

    leaks = {(url, field) for _viewer, url, field in find_differences(*recordings)}
    assert leaks >= {("/", "body"), (leak_url, "status"), (leak_url, "headers"), (leak_url, "query_count")}


@pytest.mark.parametrize("parameter", ["seat", "pk"])
def test_route_with_unknown_parameter_is_an_error(add_route, parameter):
    add_route(f"new/<int:{parameter}>/", lambda request, **parameters: HttpResponse())
    with pytest.raises(UnknownParameterError, match=f"`{parameter}`"):
        list_urls()
