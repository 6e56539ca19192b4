"""Factories for games in specific states, and helpers for requests to the admin."""

from django.test import Client
from django.urls import reverse

from bidding.rules.messages import seal_bid
from bidding.services import accept_match, create_match
from league.tables.selectors import read_stored_events
from league.tables.services import submit_move
from tests.tables import NO_PAUSES, get_view, open_table, play_game, set_league_settings

GAME_LIST_URL = "/admin/tables/game/"
WOLF_MESSAGE = "Meet me by the well"
SPEECH = "<b>You are all fools</b>"
SEALED_BID, NONCE = 73, "5ec2e7" * 6


def create_client(account):
    client = Client()
    if account:
        client.force_login(account)
    return client


def get_admin_url(game):
    return reverse("admin:tables_game_change", args=[game.pk])


def submit_action_form(client, game, action_name, **fields):
    """Submit one of the forms on a game's page, and return the HTML after the redirect."""
    return client.post(get_admin_url(game), {"moderation_action": action_name, **fields}, follow=True).text


def _submit_turn(game, seat, **move):
    submit_move(game.id, seat, {"turn": get_view(game, seat)["turn"]["id"], **move})


def send_wolf_message(game):
    _submit_turn(game, 1, action="kill", target=7, text=WOLF_MESSAGE)
    game.refresh_from_db()
    return game


def create_game_at_night(account):
    """`account` is the wolf in seat 1. It has sent one message to the pack, and its second pick is pending."""
    set_league_settings(**NO_PAUSES, lineup="textbook")
    return send_wolf_message(open_table(account, human_seat=1))


def create_game_after_speech(account):
    """`account` is the wolf in seat 1. It has made a public speech, and its vote is pending."""

    def has_action(action):
        return lambda game: action in (get_view(game, 1)["turn"] or {"actions": ()})["actions"]

    game = play_game(create_game_at_night(account), until=has_action("speech"))
    _submit_turn(game, 1, action="speech", text=SPEECH)
    return play_game(game, until=has_action("vote"))


def create_half_revealed_match(host, guest, **fields):
    """The host has revealed to the guest, who has yet to reveal in turn."""
    match = create_match(host, {"side": "host", **fields})
    accept_match(guest, match)
    commit, reveal = seal_bid(0, SEALED_BID, NONCE)
    _submit_turn(match, 1, **commit)
    _submit_turn(match, 2, **seal_bid(0, 11, "b" * 16)[0])
    _submit_turn(match, 1, **reveal)
    match.refresh_from_db()
    assert NONCE in str(read_stored_events(match))
    return match
