"""Browsers in a room, as Django test clients."""

from django.test import Client
from django.urls import reverse

from league.accounts.models import Account
from league.rooms.selectors import find_room
from tests.forms import get_form
from tests.tables import NO_PAUSES, set_league_settings
from werewolf.web.services import create_table


class RoomClient(Client):
    def __init__(self, room, account=None, **defaults):
        super().__init__(**defaults)
        self.room, self.url = room, room.get_absolute_url()
        if account:
            self.force_login(account)

    @property
    def account(self):
        return Account.objects.get(pk=self.session["_auth_user_id"])

    @property
    def player_id(self):
        return self.account.player.pk

    def enter_room(self, name=None):
        """Follow the code, and submit the entry form."""
        page_url = self.get(f"/r/{self.room.code}").url
        return get_form(self, page_url, "idempotency_key").submit(self, **({"name": name} if name else {}))

    def send_command(self, command, status=200, **fields):
        response = self.post(f"{self.url}commands/", {"command": command, **fields}, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json()

    def get_state(self):
        return self.get(f"{self.url}state/").json()

    def call_game_api(self, game, action):
        return self.post(reverse(f"api-werewolf-{action}", args=[game.pk]), {}, content_type="application/json")


def open_room(host, league="open", **fields):
    """Return the host's client in a new room that follows the head count."""
    set_league_settings(league, **NO_PAUSES, lineup="textbook")
    game = create_table(host, **{"league": league, "follow_head_count": True, "human_seat": 1, **fields})
    return RoomClient(find_room(game), host)


def add_guest(room, name):
    client = RoomClient(room)
    assert client.enter_room(name).status_code == 302
    return client


def get_current_game(room):
    room.refresh_from_db()
    return room.game


def get_seat_names(room):
    """Return the names in seat order. A reserved seat's is in parentheses."""
    seats = get_current_game(room).seats.order_by("number")
    return [f"({seat.reserved_for})" if seat.reserved_for else seat.player and str(seat.player) for seat in seats]
