"""Matches in a league, through REST and the database."""

import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from bidding.periodic_jobs import close_stale_offers
from bidding.protocol.transcripts import verify_transcript
from bidding.rules.board import OPPOSITE_SIDE, SEAT_BY_SIDE
from bidding.rules.messages import seal_bid
from bidding.services import create_match
from league.accounts.services import create_account
from league.leagues.models import League
from league.leagues.services import create_league
from league.tables.game_types import get_game_type
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.services import submit_move
from tests.bidding.helpers import NONCE, VIOLATIONS, build_example_messages, get_message_index
from tests.tables import get_view, run_clock

GAMES_URL = "/api/v1/bidding/games/"


def post_json(client, path, **body):
    return client.post(f"{GAMES_URL}{path}", body, content_type="application/json")


def submit_messages(game, messages):
    """Submit the commits and reveals in `messages` as moves."""
    for side, message in messages:
        if message["action"] in ("commit", "reveal"):
            submit_move(
                game.id, SEAT_BY_SIDE[side], {**message, "turn": get_view(game, SEAT_BY_SIDE[side])["turn"]["id"]}
            )


def play_against_bot(game, bids):
    for round_index, bid in enumerate(bids):
        submit_messages(game, [("guest", message) for message in seal_bid(round_index, bid, NONCE["guest"])])


def fetch_transcript(game):
    return Client().get(f"{GAMES_URL}{game.id}/transcript/").json()


def test_example_match_is_rated_and_publicly_verifiable(start_match, api, alice):
    game = start_match()
    assert fetch_transcript(game)["code"] == "not_finished"
    submit_messages(game, build_example_messages())
    assert verify_transcript(fetch_transcript(game)) == {
        "ok": True,
        "game_winner": "guest",
        "host_score": 75,
        "guest_score": 125,
        "forfeit": None,
    }
    standings = api(alice).get("/api/v1/leagues/open/standings/?game=bidding").json()["results"]
    assert [(row["name"], row["form"]) for row in standings] == [("bob", "W"), ("alice", "L")]
    (listed,) = api(alice).get(f"{GAMES_URL}?status=finished").json()["results"]
    assert [(seat["name"], seat["score"]) for seat in listed["seats"]] == [("alice", 75), ("bob", 125)]
    assert Client().get(f"{GAMES_URL}{game.id}/review/").json()["guest"][-1]["chance_after"] == 1
    assert "Round 1: 30 against 20" in Client().get(f"/bidding/{game.id}/review/?side=host").text


def test_draw_is_stored_for_both_seats(alice):
    game = create_match(alice, {"bot": "even", "profile": "quick"})
    play_against_bot(game, [10] * 5)
    assert list(game.seats.values_list("result", flat=True)) == ["drawn", "drawn"]


def test_win_against_weak_bot_changes_no_rating_or_side_advantage(alice):
    game = create_match(alice, {"bot": "even"})
    play_against_bot(game, [19, 19, 19, 19, 24])
    assert get_view(game)["winner"] == "guest"
    assert not game.league.ladders.exists()


@pytest.mark.parametrize(
    ("side", "reason"), [violation for violation in VIOLATIONS if violation[1] not in ("false_result", "bad_ready")]
)
def test_each_violation_forfeits_and_appears_in_transcript(start_match, side, reason):
    game = start_match()
    submit_messages(game, VIOLATIONS[side, reason](build_example_messages()))
    view = get_view(game)
    assert (view["status"], view["winner"]) == ("finished", OPPOSITE_SIDE[side])
    assert view["forfeit"] == verify_transcript(fetch_transcript(game))["forfeit"] == {"side": side, "reason": reason}


@pytest.mark.parametrize(
    "move",
    [{"action": "commit", "round": 0, "hash": "zz"}, {"action": "commit"}, {"action": "round_result"},
     {"action": "forfeit", "reason": []}, {"action": "forfeit", "reason": "over_pool"}],
)  # fmt: skip
def test_malformed_move_changes_nothing(start_match, api, alice, move):
    game = start_match()
    before = get_view(game, 1)
    assert post_json(api(alice), f"{game.id}/actions/", turn=1, **move).status_code == 400
    assert get_view(game, 1) == before


@pytest.mark.parametrize(
    ("step", "side", "reason"),
    [(0, "host", "timeout"), (1, "guest", "timeout"), (2, "host", "timeout"), (3, "guest", "walked_away")],
)
def test_timeout_forfeits(start_match, step, side, reason):
    game = start_match()
    submit_messages(game, build_example_messages()[: get_message_index(1, step)])
    submit_move(game.id, SEAT_BY_SIDE[side], {"action": "alive"})
    game.refresh_from_db()
    assert game.due_at == pytest.approx(game.moved_at + 60)
    run_clock(game)
    assert verify_transcript(fetch_transcript(game))["forfeit"] == {"side": side, "reason": reason}


def test_reveals_wait_for_min_think_seconds(start_match):
    game, messages = start_match(min_think_seconds=30), build_example_messages()
    for round_index in range(2):
        submit_messages(game, messages[get_message_index(round_index, 0) : get_message_index(round_index, 2)])
        command_processor.process_due_games(time.time() + 20)
        assert get_view(game)["committed"] == [1, 2] and get_view(game)["waiting_for"] == []
        run_clock(game)
        submit_messages(game, messages[get_message_index(round_index, 2) : get_message_index(round_index, 4)])
    assert get_view(game)["round"] == 2


def test_early_commit_is_hidden_until_host_commits(start_match):
    game, messages = start_match(), build_example_messages()
    early = messages[get_message_index(0, 1)][1] | {"action": "commit_early"}
    submit_move(game.id, 2, early)
    assert get_view(game, 1)["committed"] == [2] and early["hash"] not in str(get_view(game, 1))
    submit_messages(
        game, [messages[get_message_index(0, 0)], *messages[get_message_index(0, 2) : get_message_index(0, 4)]]
    )
    assert get_view(game)["guest_score"] == 50


def test_spectators_and_operators_see_no_bid_until_both_reveal(start_match, api, operator):
    game = start_match()
    submit_messages(game, build_example_messages()[: get_message_index(0, 3)])
    operator_client = api(operator)
    assert [event["kind"] for event in operator_client.get(f"{GAMES_URL}{game.id}/").json()["events"]] == [
        "join",
        "ready",
        "commit",
        "commit",
    ]
    assert post_json(operator_client, f"{game.id}/actions/", action="forfeit").status_code == 403


def test_bot_commits_first_and_reveals_same_bid_after_restart(alice):
    game = create_match(alice, {"bot": "random"})
    (*_, last_event) = get_view(game, 2)["events"]
    assert (last_event["kind"], last_event["seat"]) == ("commit", 1)
    for round_index in range(5):
        for message in seal_bid(round_index, 20, NONCE["guest"]):
            command_processor.sessions.clear()
            submit_messages(game, [("guest", message)])
    assert verify_transcript(fetch_transcript(game))["forfeit"] is None


def test_master_history_is_per_player_and_league(alice, bob):
    create_league("club", owner=alice)
    play_against_bot(create_match(alice, {"bot": "even"}), [10, 10, 10, 33, 37])

    def list_history_bids(account, **fields):
        game = create_match(account, {"bot": "master", **fields})
        bot = get_game_type(game).create_bot(game, game.seats.get(number=1), 0, {})
        return [observed.bid for observed in bot.strategy.observed_bids]

    assert list_history_bids(alice) == [10, 10, 10, 33]
    assert list_history_bids(alice, league="club") == list_history_bids(bob) == []


def test_only_challenged_member_can_accept_or_decline(api, alice, bob):
    carol = api(create_account("carol"))
    challenge = post_json(api(alice), "", opponent="Bob").json()
    assert challenge["status"] == "waiting"
    assert (
        post_json(carol, f"{challenge['id']}/join/").status_code
        == post_json(carol, f"{challenge['id']}/cancel/").status_code
        == 403
    )
    assert [len(caller.get(f"{GAMES_URL}?mine=true").json()["results"]) for caller in (api(bob), carol)] == [1, 0]
    (browser := Client()).force_login(bob)
    assert "alice challenges you" in browser.get("/leagues/open/").text
    assert post_json(api(bob), f"{challenge['id']}/cancel/").json()["status"] == "aborted"
    assert post_json(api(bob), f"{challenge['id']}/join/").status_code == 409


def test_started_rated_match_can_be_resigned_but_not_cancelled(start_match, api, alice):
    game, host = start_match(), api(alice)
    assert (post_json(host, f"{game.id}/cancel/").status_code, post_json(host, f"{game.id}/abort/").status_code) == (
        409,
        403,
    )
    assert post_json(host, f"{game.id}/actions/", action="forfeit").json()["winner"] == "guest"


def test_rematch_requests_from_both_players_start_one_match(start_match, api, alice, bob):
    League.objects.update(game_settings={"bidding": {"profile": "quick"}})
    game = start_match()
    assert post_json(api(bob), f"{game.id}/rematch/").status_code == 409
    submit_move(game.id, 1, {"action": "forfeit"})
    first, repeated, second = (post_json(api(caller), f"{game.id}/rematch/").json() for caller in (bob, bob, alice))
    assert first["id"] == repeated["id"] == second["id"] == get_view(game)["rematch"]
    assert (repeated["status"], second["status"], second["total_points"], second["rated"]) == (
        "waiting",
        "running",
        50,
        True,
    )


def test_cancelled_rematch_is_removed_from_view(start_match, api, bob):
    game = start_match()
    submit_move(game.id, 1, {"action": "forfeit"})
    offer = post_json(api(bob), f"{game.id}/rematch/").json()
    post_json(api(bob), f"{offer['id']}/cancel/")
    assert get_view(game)["rematch"] is None


@pytest.mark.parametrize(
    ("fields", "rated"),
    [
        ({"bot": "master"}, True),
        ({"bot": "master", "profile": "standard", "total_rounds": 5}, True),
        ({"opponent": "bob"}, True),
        *(({"bot": bot}, False) for bot in ("even", "random", "fixed", "percent", "sequence")),
        ({"bot": "master", "total_points": 333}, False),
        ({"bot": "master", "total_points": 10}, False),
        ({"bot": "master", "total_rounds": 2}, False),
        ({"profile": "quick"}, False),
        ({"bot": "fixed:100"}, False),
        ({"max_think_seconds": 1}, False),
        ({"rated": False}, False),
    ],
)
def test_rated_flag_depends_on_options(api, alice, bob, fields, rated):
    assert post_json(api(alice), "", **fields).json()["rated"] is rated


@pytest.mark.parametrize(
    "fields",
    [{"bot": "python:os:system"}, {"bot": "master", "side": "host"}, {"opponent": "alice"}, {"opponent": "nobody"},
     {"opponent": "a\x00"}, {"total_points": 9}, {"min_think_seconds": 9, "max_think_seconds": 8}, {"points": 5}],
)  # fmt: skip
def test_invalid_request_creates_no_match(api, alice, fields):
    assert post_json(api(alice), "", **fields).status_code == 400
    assert not Game.objects.exists()


def test_private_league_matches_return_404(api, alice, bob):
    create_league("club", owner=alice, is_private=True)
    game = create_match(alice, {"league": "club", "bot": "even"})
    play_against_bot(game, [20] * 5)
    paths = [f"{GAMES_URL}{game.id}/{suffix}" for suffix in ("", "transcript/", "review/")]
    for path in (*paths, f"{GAMES_URL}?league=club", f"/bidding/{game.id}/", f"/bidding/{game.id}/review/"):
        # A page ignores the token, and asks an anonymous visitor to sign in.
        assert api(bob).get(path).status_code == (404 if path.startswith("/api/") else 302)


def test_league_settings_set_default_options(api, alice):
    League.objects.update(game_settings={"bidding": {"profile": "quick", "max_think_seconds": 20}})
    view = post_json(api(alice), "", bot="master").json()
    assert (view["total_points"], view["max_think_seconds"], view["rated"]) == (50, 20, True)


def test_stale_offer_is_closed(alice):
    old, new = create_match(alice, {}), create_match(alice, {})
    Game.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=1))
    close_stale_offers()
    assert (get_view(old)["status"], get_view(new)["status"]) == ("aborted", "waiting")
