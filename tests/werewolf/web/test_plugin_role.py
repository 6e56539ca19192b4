"""A role and a board that are defined outside the package, and played through REST."""

import pytest
from django.urls import reverse

from league.tables.live.bot_process import bot_process
from league.tables.models import Game
from tests.tables import NO_PAUSES, create_finished_game, get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import RestClient
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.rules import Role, RoleText, register_board, register_role
from werewolf.rules.boards import unregister_board
from werewolf.rules.effects import Notify, Remember, Reveal
from werewolf.rules.roles import unregister_role
from werewolf.talk import Intent, Speaker

BOARD_TOML = """
id = "crier-6"
version = 1
night_order = [["crier", "pack"]]
roles = { wolf = 1, crier = 1, villager = 4 }
options = { sheriff = false, win_condition = "all" }
"""


class Crier(Role):
    key = "crier"
    categories = frozenset({"god"})
    action_fields = {"listen": ("target",), "ring": ("target",)}
    day_actions = ("ring",)
    night_phase = "night-crier"
    text = {"en": RoleText("Crier", "Listens by night, and rings once by day.", "The crier listens", {"ring": "Ring"})}

    def get_night_actions(self, context, seat):
        return {"listen": {"targets": context.alive}}

    def resolve_night_action(self, context, seat, action, target):
        return [Notify("heard", {"target": target, "awake": target in context.pack})]

    def get_day_actions(self, context, seat):
        return {} if (seat, "rang") in context.memory else {"ring": {"targets": context.alive}}

    def resolve_day_action(self, context, seat, action, target):
        return [Remember("rang", True), Reveal("bell", {"target": target})]


@pytest.fixture
def crier_board(db, tmp_path):
    (tmp_path / "crier-6.toml").write_text(BOARD_TOML)
    register_role(Crier())
    register_board(tmp_path / "crier-6.toml")
    set_league_settings(lineup="random", **NO_PAUSES)
    yield
    unregister_board("crier-6")
    unregister_role("crier")


def test_plugin_role_is_played_through_rest(crier_board, api, client, alice, bob):
    crier, wolf = RestClient(api(alice)), RestClient(api(bob))
    assert crier.create_table(board="crier-6", role="Crier")["role"] == "crier"
    Game.objects.all().delete()
    roles = ["wolf", "crier", *["villager"] * 4]
    game = open_table(
        alice, roles, board="crier-6", human_seat=2, open_seats=1, players=dict.fromkeys("3456", "random")
    )
    wolf_turn = wolf.post(f"{game.pk}/join/")["turn"]

    view = crier.get_view(game)
    assert (view["phase"], list(view["turn"]["actions"])) == ("night-crier", ["listen"])
    crier.send_move(game, action="listen", target=1, turn=view["turn"]["id"])
    assert {"kind": "heard", "target": 1, "awake": True}.items() <= crier.get_view(game)["events"][-1].items()
    wolf.send_move(game, action="kill", target=0, turn=wolf_turn["id"])

    play_game(game, until=lambda game: get_view(game, 2)["out_of_turn"], player="random")
    assert crier.send_move(game, 400, action="ring", target=99)["code"] == "bad_target"
    crier.send_move(game, action="ring", target=1)
    assert crier.get_view(game)["out_of_turn"] == {}
    assert {event["kind"] for event in wolf.get_view(game)["events"]} & {"heard", "bell"} == {"bell"}

    page_data = client.get(game.get_absolute_url()).context["page_data"]
    assert page_data["roles"]["crier"]["actions"] == {"ring": "Ring"}
    assert page_data["phases"]["night-crier"] == "The crier listens"
    rules = client.get(reverse("api-werewolf-table-rules", args=[game.pk]), {"role": "crier", "language": "zh"})
    assert "Listens by night" in rules.json()["text"]

    assert play_game(game, player="random").status == "finished"
    assert game.seats.get(number=2).role == "crier"
    process_due_reviews()
    for route in ("werewolf-replay", "werewolf-review", "api-werewolf-review"):
        assert client.get(reverse(route, args=[game.pk])).status_code == 200


def test_league_ai_plays_a_plugin_role_without_illegal_moves(crier_board):
    set_league_settings(lineup="league")
    game = create_finished_game(board="crier-6")
    assert game.steps.filter(action="move", data__contains='"listen"').exists()
    assert not game.steps.filter(action="timeout").exists()


def test_league_ai_stays_in_the_server_process_on_a_board_with_a_plugin_role(crier_board, monkeypatch):
    set_league_settings(lineup="league")
    monkeypatch.setattr(bot_process, "is_enabled", True)
    game = create_finished_game(board="crier-6")
    assert game.winner
    assert not game.steps.filter(action="timeout").exists()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_claim_of_a_plugin_role_is_worded_with_its_name(crier_board, language):
    speaker = Speaker(1, language, "terse", 0, board="crier-6")
    assert "Crier" in speaker.say(Intent(claims=({"kind": "role", "role": "crier"},)))
