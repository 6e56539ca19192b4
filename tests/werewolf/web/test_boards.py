"""Tables on every board, through REST, the form and the pages."""

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import translation

from league.tables.game_types import get_game_type
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from tests.tables import NO_PAUSES, create_finished_game, get_view, open_table, play_game, set_league_settings
from tests.werewolf.web.rest_client import GAMES, RestClient
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.records import check_file
from werewolf.rules import Board, get_role, list_boards, list_roles, load_board
from werewolf.rules import boards as board_registry
from werewolf.talk import read_claims
from werewolf.web.nicknames import NICKNAMES
from werewolf.web.phrases import get_board_phrases

BOARD_IDS = [board.id for board in list_boards()]
CUSTOM_COUNTS = {"wolf": 2, "seer": 1, "knight": 1, "villager": 3}
FORM_DATA = {"open_seats": 0, "language": "en", "rules": "league"}


@pytest.fixture
def rest(api, alice):
    set_league_settings(lineup="random", **NO_PAUSES)
    return RestClient(api(alice))


@pytest.mark.parametrize("specification", [*BOARD_IDS, {"roles": CUSTOM_COUNTS}], ids=[*BOARD_IDS, "custom"])
def test_board_is_played_to_the_end_and_displayed(rest, alice, client, specification):
    board = load_board(specification)
    game = play_game(open_table(alice, board=specification, human_seat=len(board.seats)), player="random")

    view = rest.get_view(game)
    assert view["board"] == board.to_view() and view["rules"] == board.options.to_dict()
    assert view["events"][-1]["roles"] == {str(seat): role for seat, role in enumerate(board.deck, 1)}
    assert len(set(view["names"].values())) == len(board.seats)
    assert all(
        {"claims", "questions", "answers"} <= event.keys()
        for event in view["events"]
        if "occasion" in event and "text" in event
    )
    assert list(game.seats.order_by("number").values_list("role", flat=True)) == list(board.deck)
    assert client.get(game.get_absolute_url()).context["page_data"]["roles"].keys() == board.counts.keys()
    assert client.get(reverse("werewolf-replay", args=[game.pk])).status_code == 200

    events = [event for _, event in read_stored_events(game)]
    identities = get_game_type(game).get_identities(list(game.seats.all()), events)
    assert sorted(seat for seat, identity in identities.items() if identity["fate"] == "alive") == view["alive"]


@pytest.mark.parametrize("board_id", ["beginner-6", "knight-11", "idiot-12", "white-wolf-king-12"])
def test_finished_game_is_reviewed_exported_and_shown_in_the_admin(rest, operator, client, tmp_path, board_id):
    game = create_finished_game(board=board_id)
    process_due_reviews()
    seat_count = len(load_board(board_id).seats)
    assert len(client.get(reverse("api-werewolf-review", args=[game.pk])).json()["seats"]) == seat_count
    for route in ("werewolf-replay", "werewolf-review"):
        assert client.get(reverse(route, args=[game.pk]), {"seat": seat_count}).status_code == 200

    call_command("records", "export", "open", tmp_path / "games.jsonl")
    assert list(check_file(tmp_path / "games.jsonl")) == [None]

    client.force_login(operator)
    page = client.get(reverse("admin:tables_game_change", args=[game.pk]))
    assert page.text.count("role-highlighted") == load_board(board_id).wolf_count


def test_default_board_and_twelve_personalities(rest):
    assert rest.create_table()["board"]["id"] == "standard-9"
    view = rest.create_table(board="guard-12", human_seat=0, open_seats=0, language="zh", pace="instant")
    assert sorted(view["names"].values()) == sorted(NICKNAMES["zh"].values())


def test_nickname_differs_from_an_older_account_of_that_name(alice, rest):
    game = open_table(alice, human_seat=1)
    game.seats.update(personality="")
    game.seats.filter(number=2).update(personality="analytical")
    type(alice.player).objects.filter(pk=alice.player.pk).update(name="owl")
    assert rest.client.get(f"{GAMES}{game.pk}/seats/").json()["seats"][1]["nickname"] == "Owl 2"


@pytest.mark.parametrize(
    ("fields", "code", "expected_detail"),
    [
        ({"board": "standard-13"}, "bad_board", "guard-12"),
        ({"board": 9}, "bad_board", "`board`"),
        ({"board": {"roles": {"wolf": 3, "seer": 1, "villager": 2}}}, "bad_board", "fewer"),
        ({"board": {"roles": {"wolf": 2, "jester": 1}}}, "bad_board", "jester"),
        ({"board": "beginner-6", "human_seat": 7}, "invalid", "human_seat"),
        ({"board": "beginner-6", "players": {"7": "random"}}, "invalid", "players"),
        ({"board": "beginner-6", "open_seats": 6}, "too_many_seats", "6 seats"),
        ({"role": "guard"}, "bad_role", "no guard"),
        ({"role": "seer", "human_seat": 0}, "bad_role", "seat"),
        ({"rules": {"win_condition": True}}, "bad_rules", "win_condition"),
    ],
)
def test_invalid_table_is_refused(rest, fields, code, expected_detail):
    error = rest.create_table(status=400, **fields)
    assert error["code"] == code and expected_detail in error["detail"]
    assert not Game.objects.exists()


def test_league_and_table_rules_override_board_defaults(rest):
    set_league_settings(preset="club", win_condition="side", protected_and_saved_dies="false")
    rules = rest.create_table(board="beginner-6", open_seats=1)["rules"]
    assert (rules["sheriff"], rules["last_words"], rules["win_condition"]) == (False, True, "side")
    rules = rest.create_table(board="guard-12", open_seats=1, rules={"sheriff": False})["rules"]
    assert (rules["sheriff"], rules["witch_self_save"], rules["protected_and_saved_dies"]) == (False, "never", False)
    assert rest.create_table(board="guard-12", open_seats=1, rules="classic")["rules"] == (
        load_board("guard-12").options.to_dict()
    )


def test_game_keeps_its_board_when_the_definition_changes(rest, alice, monkeypatch):
    game = open_table(alice, board="guard-7", human_seat=1, open_seats=1)
    original = load_board("guard-7")
    changed = Board.from_dict({**original.to_dict(), "version": 2, "roles": {**original.counts, "villager": 4}})
    monkeypatch.setitem(board_registry._boards_by_id, "guard-7", changed)

    assert rest.client.post(f"{GAMES}{game.pk}/start/", content_type="application/json").status_code == 200
    assert get_view(play_game(game, player="random"))["board"] == original.to_view()
    assert game.options["board"]["rules_version"] == 1


def test_chosen_role_is_dealt(rest):
    for role in ("wolf_king", "守卫"):
        view = rest.create_table(board="wolf-king-12", role=role, human_seat=12)
        assert role in (view["role"], get_role(view["role"]).get_text("zh").name)
        assert sorted(Game.objects.get(pk=view["id"]).deal["roles"]) == sorted(load_board("wolf-king-12").deck)


def test_form_creates_registered_and_custom_boards(rest, client, alice):
    client.force_login(alice)
    url = reverse("werewolf-new", args=["open"])
    groups = client.get(url).context["form"].board_groups
    assert [group["seat_count"] for group in groups] == list(range(6, 13))
    assert [board["id"] for group in groups for board in group["boards"] if board["is_rated"]] == ["standard-9"]

    client.post(url, FORM_DATA | {"board": "idiot-12", "rules": "custom", "witch_self_save": "always", "role": "idiot"})
    client.post(url, FORM_DATA | {"board": "custom"} | {f"count_{key}": count for key, count in CUSTOM_COUNTS.items()})
    registered, custom = (rest.get_view(game) for game in Game.objects.order_by("created_at"))
    assert (registered["role"], registered["rules"]["witch_self_save"]) == ("idiot", "always")
    assert custom["board"] == {"id": "custom", "roles": CUSTOM_COUNTS}
    assert "has 1 seats" in client.post(url, FORM_DATA | {"board": "custom", "count_wolf": 1}).text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_rules_are_explained_for_every_board_and_role(db, client, language):
    for board in list_boards():
        reply = client.get(reverse("api-werewolf-rules"), {"board": board.id, "language": language}).json()
        with translation.override("en"):  # A request leaves its language active in this thread.
            page = client.get(reverse("werewolf-rules"), {"board": board.id}, headers={"Accept-Language": language})
        assert reply["board"] == board.to_view()
        for role in board.roles.values():
            assert role.get_text(language).rules in reply["text"]
            assert role.get_text(language).name in page.text
    for role in list_roles():
        reply = client.get(reverse("api-werewolf-rules"), {"role": role.key, "language": language}).json()
        assert role.get_text(language).rules in reply["text"] and role.key in reply["board"]["roles"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_boards_phrases_parse_to_their_claims(language):
    for board in list_boards():
        phrases = get_board_phrases(board, language)
        assert phrases["about_me"].keys() == {"listen", "villager", *board.god_roles}
        for key, phrase in phrases["about_me"].items():
            assert read_claims(phrase, 1, board=board) == ([] if key == "listen" else [{"kind": "role", "role": key}])
        for key, phrase in phrases["about_seat"].items():
            expected = {"kind": "check", "wolf": key == "wolf"} if key in ("wolf", "good") else {"kind": key}
            last_seat = len(board.seats)
            assert expected | {"target": last_seat} in read_claims(phrase % {"seat": last_seat}, 1, board=board)
