"""Games that 0.1.0 stored, after the migration that gives them a board and repairs their moves."""

import json
import zipfile
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse

from league.tables.models import Game, Step
from tests.moontable.operations.create_release_fixture import RELEASE_DIRECTORY
from tests.tables import get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import RestClient
from werewolf.knowledge.models import Review
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.rules import DEFAULT_BOARD
from werewolf.web.table_rules import get_board

migration = import_module("werewolf.web.migrations.0003_store_boards_and_repair_moves")
SELF_DESTRUCT_STEPS = Step.objects.filter(action="move", data__contains='"self_destruct"')


def assert_replay_and_review_open(client, game_id):
    for route in ("werewolf-replay", "werewolf-review", "api-werewolf-review"):
        assert client.get(reverse(route, args=[game_id])).status_code == 200


def test_released_games_have_their_board_and_open(transactional_db, client, tmp_path):
    with zipfile.ZipFile(RELEASE_DIRECTORY / "0.1.0" / "data-directory.zip") as archive:
        archive.extractall(tmp_path)
    call_command("restore", *tmp_path.glob("backups/*.zip"))

    step = SELF_DESTRUCT_STEPS.get()  # It was stored with `"target": 99`.
    assert json.loads(step.data) == {"action": "self_destruct"}
    assert_replay_and_review_open(client, step.game_id)
    for game in Game.objects.filter(kind="werewolf"):
        assert "board" in game.options and get_board(game) == DEFAULT_BOARD
        view = get_view(game)
        assert (view["board"]["id"], view["windowed"], len(view["rules"])) == ("standard-9", False, 9)


@pytest.mark.parametrize("junk", [{"target": {"seat": [1]}}, {"claims": [7]}])
def test_migration_repairs_the_move_and_requeues_its_failed_review(api, alice, client, junk):
    set_league_settings(lineup="textbook")
    game = open_table(alice, human_seat=1, pace="instant", rules="club")
    play_game(game, until=lambda game: get_view(game, 1)["out_of_turn"])
    RestClient(api(alice)).send_move(game, action="self_destruct")
    play_game(game)
    SELF_DESTRUCT_STEPS.filter(seat=1).update(data=json.dumps({"action": "self_destruct", **junk}))
    assert Review.objects.update(state=Review.State.FAILED, fault="TypeError") == 1

    migration.repair_self_destruct_moves(apps, None)
    process_due_reviews()
    assert_replay_and_review_open(client, game.pk)
