"""Spoken tables on the server: the option, windows, the shared screen's socket and learning."""

import json
import re

from django.core.management import call_command

from league.accounts.services import create_token
from league.leagues.models import League
from tests.league.tables.test_sockets import receive_frame
from tests.tables import NO_PAUSES, get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import RestClient
from werewolf.knowledge.eligibility import admit_game, is_rated_game
from werewolf.web.services import submit_action


def test_spoken_table_is_always_windowed_and_rejects_instant_pace(api, alice):
    set_league_settings(**NO_PAUSES)
    client = RestClient(api(alice))
    view, typed_view = client.create_table(spoken=True), client.create_table()
    assert view["spoken"] and view["windowed"] and view["window_ends_at"]
    assert not typed_view["spoken"] and not typed_view["windowed"]
    assert "`normal` pace" in client.create_table(400, spoken=True, pace="instant")["detail"]


def test_shared_screen_socket_sends_spectator_view_to_seated_account_and_rejects_moves(site, alice):
    game = open_table(alice, human_seat=1, spoken=True)
    with site.socket(f"/ws/werewolf/{game.id}/screen/", create_token(alice)) as socket:
        view = receive_frame(socket)
        assert {name: view[name] for name in get_view(game)} == get_view(game)
        assert view["role"] is None and [event["kind"] for event in view["events"]] == ["night"]
        submit_action(alice, game, {"action": "kill", "target": 7})
        for move in ({"action": "kill", "target": 8}, {"action": "knowledge"}):
            socket.send(json.dumps(move))
            assert receive_frame(socket)["code"] == "no_seat"


def test_shared_screen_uses_game_language_and_ignores_account(client, alice):
    game = open_table(alice, human_seat=1, spoken=True, language="zh")
    client.force_login(alice)
    response = client.get(f"/werewolf/{game.id}/screen/", headers={"Accept-Language": "en"})
    assert 'lang="zh-hans"' in response.text and not response.context["seat"]
    catalog_url = re.search(r'/jsi18n/[^"]+', response.text)[0].replace("&amp;", "&")
    assert json.dumps("发言完毕") in client.get(catalog_url, headers={"Accept-Language": "en"}).text


def test_spoken_game_is_rated_but_not_learned_even_from_its_record(alice, tmp_path, capsys):
    set_league_settings(**NO_PAUSES, lineup="textbook")
    game = play_game(open_table(alice, human_seat=7, spoken=True))
    assert is_rated_game(game) and not admit_game(game)

    League.objects.create(slug="other", name="Other")
    call_command("records", "export", "open", str(tmp_path / "games.jsonl"))
    capsys.readouterr()
    call_command("knowledge", "learn", "other", str(tmp_path / "games.jsonl"), "--json")
    assert json.loads(capsys.readouterr().out).items() >= {"games": 0, "skipped": 1}.items()
