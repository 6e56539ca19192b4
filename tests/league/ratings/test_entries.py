"""Results entered by form, REST and CSV file."""

from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from league.accounts.models import Player
from league.errors import ServiceError
from league.leagues.services import create_owned_league
from league.ratings.entries.results_file import read_results_file
from league.ratings.models import Standing
from league.site.league_deletion import delete_league
from league.tables.models import Game
from league.tables.selectors import get_featured_game
from tests.forms import get_form
from tests.league.ratings.entries import ROLES, build_result_fields, enter_game
from tests.tables import open_table
from werewolf.knowledge.models import Review
from werewolf.web.entry_format import WEREWOLF_ENTRIES

RESULTS_URL = "/api/v1/leagues/open/results/"
NAMES = ["Zoë", "小波", "100% Bo", "Di", "Ed", "Flo"]
CSV_TEXT = "Date,Game,Seat,Name,Role,Winner\n" + "".join(
    f"2025-03-04,{game},{seat},{name},{role},wolves\n"
    for game in (1, 2)
    for seat, (name, role) in enumerate(zip(NAMES, ROLES, strict=True), 1)
)


def upload_file(client, text):
    return client.post(
        "/leagues/open/results/import/", {"file": SimpleUploadedFile("a.csv", text.encode())}, follow=True
    )


def list_ratings(league):
    return sorted(Standing.objects.filter(ladder__league=league).values_list("player__name", "rating", "games"))


def test_rest_entry_is_idempotent_rated_marked_and_not_learned(superuser, ann, api, create_client):
    client, fields = api(superuser), build_result_fields("ann B C D E F", "wolves")
    first, second = (
        client.post(RESULTS_URL, fields, "application/json", headers={"Idempotency-Key": "1"}) for _ in range(2)
    )
    assert first.status_code == 201 and first.json() == second.json()
    assert first.json()["unregistered"] == list("BCDEF") and ann.player.standings.get().rating > 1500
    assert not Review.objects.exists() and get_featured_game() is None
    browser, game = create_client(ann), Game.objects.get()
    for url in ("/leagues/open/", "/leagues/open/results/", "/accounts/me/games/", f"/players/{ann.player.pk}/"):
        assert "Werewolf · entered result" in browser.get(url).text
    assert client.get(f"/api/v1/werewolf/games/{game.pk}/").status_code == 404
    assert browser.get("/accounts/me/export/").json()["games"][0]["game__kind"] == "werewolf-entered"


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"winner": "nobody"}, "bad_winner"),
        ({"board": "standard-9"}, "bad_roles"),
        ({"board": [1]}, "bad_board"),
        ({"players": {"1": "A"}}, "bad_seats"),
        ({"players": dict.fromkeys("123456", "A")}, "bad_seats"),
        ({"players": {"0": "A"}}, "invalid"),
        ({"roles": dict.fromkeys("123456", "wizard")}, "bad_role"),
        ({"best_players": [1, 2]}, "bad_seats"),
        ({"played_on": "2999-01-01"}, "bad_date"),
    ],
)
def test_invalid_entry_changes_nothing(superuser, api, changes, code):
    response = api(superuser).post(
        RESULTS_URL, build_result_fields("A B C D E F", "wolves") | changes, "application/json"
    )
    assert (response.status_code, response.json()["code"]) == (400, code)
    assert not Game.objects.exists() and Player.objects.count() == 1


def test_correction_gives_ratings_of_correct_entry_and_is_audited(open_league, superuser, create_client):
    game = enter_game(open_league, superuser, "A Bb C D E F", "village")
    enter_game(open_league, superuser, "F E D C B A", "wolves")
    client = create_client(superuser)
    form = get_form(client, reverse("result-correct", args=["open", game.pk]), "reason")
    for _ in range(2):
        form.submit(client, name_2="B", winner="wolves", reason="Misspelt")

    reference_league = create_owned_league(superuser, "Reference", is_private=False)
    enter_game(reference_league, superuser, "A B C D E F", "wolves")
    enter_game(reference_league, superuser, "F E D C B A", "wolves")
    assert list_ratings(open_league) == list_ratings(reference_league)
    page_text = client.get(game.get_absolute_url()).text
    assert game.entry_revisions.count() == 2 and "Misspelt" in page_text and "Bb" in page_text


def test_form_keeps_input_after_error_and_accepts_custom_board(superuser, create_client):
    client, roles = create_client(superuser), ["wolf", "wolf", "guard", "witch", "villager", "villager"]
    form = get_form(client, "/leagues/open/results/new/", "winner")
    fields = {f"name_{seat}": name for seat, name in enumerate(NAMES, 1)} | {"winner": "village"}
    response = form.submit(client, **fields)
    assert "Seat 1: " in response.text and 'value="100% Bo"' in response.text
    response = form.submit(client, **fields, **{f"role_{seat}": role for seat, role in enumerate(roles, 1)})
    assert "100% Bo" in client.get(response.url).text and Game.objects.get().rating.variant == "custom"


def test_unregistered_members_are_private_to_their_league(private_league, ann, superuser, client):
    game = enter_game(private_league, ann, "Ann 小波 Admin D E F", "wolves")
    assert not superuser.player.seats.exists()  # That account is no member.
    assert client.get(game.seats.get(number=4).player.get_absolute_url()).status_code == 404
    delete_league(private_league, ann)
    assert not Player.objects.filter(is_unregistered=True).exists()


@pytest.mark.parametrize(
    "content",
    [
        CSV_TEXT.encode("utf-8-sig"),
        CSV_TEXT.replace(",", "\t").encode("utf-16"),
        ("Friday\n\n" + CSV_TEXT + ",,\n").replace(",", ";").replace("\n", "\r\n").encode(),
        CSV_TEXT.replace("Date,Game,Seat,Name,Role,Winner", "日期,局次,座位,名字,身份,胜方")
        .replace("wolves", "狼人")
        .replace("villager", "平民")
        .replace("2025-03-04", "2025/3/4")
        .encode("gb18030"),
    ],
    ids=["bom", "utf-16", "title-and-semicolons", "chinese"],
)
def test_spreadsheet_variants_read_alike(open_league, content):
    entries = read_results_file(content, open_league, WEREWOLF_ENTRIES)
    assert [(entry.played_on, entry.winner, entry.variant) for entry in entries] == [
        (date(2025, 3, 4), "wolves", "beginner-6")
    ] * 2
    assert [(seat.name, seat.role) for seat in entries[1].seats] == list(zip(NAMES, ROLES, strict=True))


def test_ambiguous_date_needs_date_order(open_league):
    content = CSV_TEXT.replace("2025-03-04", "3/4/2025").encode()
    with pytest.raises(ServiceError, match=r"Row 2: .*ambiguous"):
        read_results_file(content, open_league, WEREWOLF_ENTRIES)
    assert read_results_file(content, open_league, WEREWOLF_ENTRIES, "day")[0].played_on == date(2025, 4, 3)


@pytest.mark.parametrize(
    "row", ["2,6,Flo,wizard,wolves", "2,6,Ed,villager,wolves", "2,6,Flo,villager,village", "2,5", "2,6,#N/A,villager,"]
)
def test_bad_row_is_named_and_changes_nothing(superuser, create_client, row):
    text = "\n".join([*CSV_TEXT.splitlines()[:-1], f"2025-03-04,{row},Flo"])
    assert "Row 13: " in upload_file(create_client(superuser), text).text
    assert not Game.objects.exists() and Player.objects.count() == 1


@pytest.mark.parametrize(("language", "winner"), [("en", "Village"), ("zh-hans", "好人")])
def test_filled_template_is_imported_once(superuser, create_client, language, winner):
    client = create_client(superuser)
    header, *lines = client.get("/results/template.csv", headers={"Accept-Language": language}).text.splitlines()
    rows = [line.split(",") for line in lines]
    for row in rows:
        row[4] = f"P{row[3]}"
    rows[0][6] = winner
    for _ in range(2):
        response = upload_file(client, "\n".join([header, *map(",".join, rows)]))
    assert "Skipped as already here: 1" in response.text and Game.objects.get().winner == "village"


def test_own_games_are_listed_newest_first_without_secrets(open_league, superuser, ann, bo, api, create_client):
    entered_game = enter_game(open_league, superuser, "Ann B C D E F", "wolves")
    running_game = open_table(ann, human_seat=4)
    open_table(bo)
    rows = api(ann).get("/api/v1/werewolf/games/").json()["results"]
    assert [(row["id"], row["seat"], row["role"], row["winner"], row["entered"]) for row in rows] == [
        (str(running_game.pk), 4, None, None, False),
        (str(entered_game.pk), 1, "wolf", "wolves", True),
    ]
    page_text = create_client(ann).get("/accounts/me/games/").text
    assert str(running_game.pk) in page_text and "Seer" not in page_text


@pytest.mark.parametrize(("names", "encoding"), [(["小波", "老王"], "gb18030"), (["Zoë", "Müller"], "cp1252")])
def test_names_in_legacy_encoding_are_read(open_league, names, encoding):
    content = CSV_TEXT.replace("小波", "Second").replace("Zoë", names[0]).replace("Second", names[1]).encode(encoding)
    assert [seat.name for seat in read_results_file(content, open_league, WEREWOLF_ENTRIES)[0].seats[:2]] == names


def test_edited_sheet_does_not_count_game_twice(superuser, create_client):
    client = create_client(superuser)
    upload_file(client, CSV_TEXT)
    assert "imported before with other content" in upload_file(client, CSV_TEXT.replace("Flo", "Florence")).text
    assert Game.objects.count() == 2
