"""A league's memory of regulars: its sources, its use at a table, and the player's control over it."""

from unittest.mock import patch

import pytest
from django.urls import reverse

import moontable
from league.accounts.models import Account
from league.accounts.services import create_account, delete_account
from league.leagues.models import League
from league.leagues.services import create_league
from league.ratings.services import void_game
from league.tables.services import leave_game
from tests.tables import create_finished_game, get_view, open_table, play_game, run_clock, set_league_settings
from tests.werewolf.knowledge.commands import run_command
from tests.werewolf.regulars.test_estimation import make_history, make_speech_history
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.services import reviews
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.players import make_player
from werewolf.records import read_records, write_records
from werewolf.regulars.models import Regular
from werewolf.regulars.selectors import load_regulars, load_table_regulars
from werewolf.regulars.services import opt_out, store_samples

pytestmark = pytest.mark.django_db(transaction=True)


class SilentWolf:
    """Plays as `textbook`, but says nothing when it is a wolf."""

    def __init__(self):
        self._player = make_player("textbook")

    def act(self, view):
        move = self._player.act(view)
        is_silent = move["action"] == "speech" and view["role"] == "wolf"
        return {"action": "speech", "text": "", "claims": []} if is_silent else move


def remember_silent_wolf(name, slug="open"):
    samples = [(name, sample) for sample in make_history("is_silent", "wolf".__eq__)]
    store_samples(League.objects.get(slug=slug), samples)


def list_remarks(events, name):
    return [event for event in events if event["kind"] == "speech" and f"times {name} " in event["text"]]


def test_habit_from_records_is_applied_and_cited_once_by_the_league_player(tmp_path):
    def simulate(seed, player_name, role):
        players = {seat: moontable.player(player_name, seed + seat) for seat in range(2, 10)}
        return moontable.simulate_game({1: SilentWolf(), **players}, seed=seed, roles={1: role}, names={1: "Ada"})

    records = [simulate(seed, "textbook", ("wolf", "villager")[seed % 2])["record"] for seed in range(16)]
    write_records(tmp_path / "games.jsonl", records)
    for _ in range(2):
        run_command("knowledge", "learn", "open", tmp_path / "games.jsonl")
    regular = Regular.objects.get()
    assert (regular.name_key, len(regular.history), "is_silent" in regular.habits) == ("ada", 16, True)
    result = simulate(1, "league:open", "wolf")
    assert len(list_remarks(result["events"], "Ada")) == 1
    assert result["deaths"]["1"]["cause"] in ("exile", "poison", "shot")


def test_live_table_cites_a_habit_and_adds_the_game_only_after_its_end(alice):
    remember_silent_wolf("alice")
    history = Regular.objects.get().history
    with patch("tests.tables.make_player", return_value=SilentWolf()):
        game = play_game(open_table(alice, human_seat=1, pace="instant"))
    assert list_remarks(get_view(game)["events"], "alice")
    assert Regular.objects.get().history == history
    process_due_reviews()
    sample = Regular.objects.get().history[-1]
    assert (sample["game"], sample["group"], sample["acts"]["is_silent"]) == (str(game.pk), "wolf", True)


@pytest.mark.parametrize("is_voided_during_review", [False, True])
def test_voided_game_leaves_the_habits_and_the_lesson_links(client, alice, is_voided_during_review):
    set_league_settings(lineup="textbook")
    operator, remember_table = create_account("olga", operator=True), reviews.remember_table
    kept_game, voided_game = (create_finished_game(alice, human_seat=1, seed=seed) for seed in (1, 2))

    def void_and_remember(game, *arguments):
        if game == voided_game:
            void_game(game, operator, "Collusion")
        remember_table(game, *arguments)

    with patch.object(reviews, "remember_table", void_and_remember if is_voided_during_review else remember_table):
        process_due_reviews()
    if not is_voided_during_review:
        assert len(Regular.objects.get().history) == 2
        void_game(voided_game, operator, "Collusion")
    assert [sample["game"] for sample in Regular.objects.get().history] == [str(kept_game.pk)]
    assert {game_id for lesson in Lesson.objects.all() for game_id, _index in lesson.moments} == {str(kept_game.pk)}
    page = client.get(reverse("league-evolution", args=["open"])).text
    assert str(kept_game.pk) in page and str(voided_game.pk) not in page


def test_unrated_and_substituted_games_are_not_remembered(alice):
    create_finished_game(alice, rated=False)
    game = open_table(alice, human_seat=4, pace="instant")
    leave_game(alice, game)
    game.refresh_from_db()
    while not game.over:
        run_clock(game)
    process_due_reviews()
    assert not Regular.objects.exists()


def test_guest_with_the_name_of_a_regular_is_a_stranger(alice):
    remember_silent_wolf("alice")
    game = open_table(alice, human_seat=1, open_seats=1)
    assert [*load_table_regulars(game)] == ["alice"]
    Account.objects.filter(pk=alice.pk).update(is_guest=True)
    assert load_table_regulars(game) == {}


def test_league_setting_stops_storing_and_applying():
    remember_silent_wolf("ada")
    set_league_settings(remember_regulars=False)
    remember_silent_wolf("bob")
    assert (Regular.objects.get().name_key, load_regulars(League.objects.get())) == ("ada", {})


def test_only_the_owner_sees_and_exports_habits_of_leagues_that_they_know(client, alice, bob):
    create_league("secret", owner=bob, is_private=True)
    for slug in ("open", "secret"):
        remember_silent_wolf("alice", slug)
    for account, expected_count in ((bob, 0), (alice, 1)):
        client.force_login(account)
        assert client.get(alice.player.get_absolute_url()).text.count("said nothing on day one") == expected_count
    (exported,) = client.get(reverse("account-export")).json()["habits"]
    assert (exported["league__slug"], [*exported["habits"]], len(exported["history"])) == ("open", ["is_silent"], 40)


def test_profile_quotes_a_catchphrase_as_text(client, alice):
    history = make_speech_history(lambda group: "<b>. Pass." if group == "wolf" else "Pass. Pass, pass.")
    store_samples(League.objects.get(), [("alice", sample) for sample in history])
    client.force_login(alice)
    assert "catchphrase on day one “&lt;b&gt;”" in client.get(alice.player.get_absolute_url()).text


def test_reset_opt_out_and_account_deletion_erase_the_memory(client, alice):
    client.force_login(alice)
    for route, is_remembered_again in (("habits-reset", True), ("habits-off", False), ("habits-on", True)):
        remember_silent_wolf("alice")
        assert client.post(reverse(route)).url == alice.player.get_absolute_url()
        assert not Regular.objects.exists()
        remember_silent_wolf("alice")
        assert Regular.objects.exists() == is_remembered_again
    delete_account(alice, alice)
    assert not Regular.objects.exists()


def test_export_names_players_on_request_unless_they_opted_out(alice, tmp_path):
    def export_names(*options):
        run_command("records", "export", "open", tmp_path / "games.jsonl", *options)
        return next(iter(read_records(tmp_path / "games.jsonl"))).get("players")

    set_league_settings(lineup="textbook")
    create_finished_game(alice, human_seat=3)
    assert (export_names(), export_names("--players")) == (None, {"3": "alice"})
    opt_out(alice)
    assert export_names("--players") == {}
