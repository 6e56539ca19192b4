"""Werewolf's REST calls through Django's test client."""

GAMES = "/api/v1/werewolf/games/"


class RestClient:
    """Each call asserts the response's `status`, and returns its JSON."""

    def __init__(self, client):
        self.client = client

    def post(self, path, body=None, status=200, **options):
        response = self.client.post(f"{GAMES}{path}", body or {}, content_type="application/json", **options)
        assert response.status_code == status, response.text
        return response.json()

    def create_table(self, status=201, **fields):
        return self.post("", fields, status)

    def send_move(self, game, status=200, **move):
        return self.post(f"{game.pk}/actions/", move, status)

    def get_view(self, game):
        return self.client.get(f"{GAMES}{game.pk}/").json()
