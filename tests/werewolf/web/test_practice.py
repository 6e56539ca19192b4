"""Starting a practice game in a chosen role from the rules page."""

from league.tables.models import Game
from tests.tables import get_view


def test_chosen_role_and_board_survive_sign_in(client, alice):
    assert 'name="role" value="guard"' in client.get("/werewolf/rules/?board=guard-7").text
    client.post("/werewolf/play/", {"board": "guard-7", "role": "guard"})
    client.force_login(alice)
    client.get("/werewolf/play/")

    game = Game.objects.get()
    view = get_view(game, game.seats.get(bot="").number)
    assert (view["role"], view["board"]["id"], view["rated"]) == ("guard", "guard-7", False)
    assert client.post("/werewolf/play/", {"role": "guard", "idempotency_key": "a" * 32}).status_code == 400
