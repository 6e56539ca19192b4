from django.utils import timezone

from league.bulk_writes import save_instances, update_instance
from league.tables.models import Game, Seat
from tests.tables import open_table


def test_save_instances_inserts_new_rows_and_updates_only_the_given_fields(alice):
    game = open_table(alice, human_seat=2)
    seat = game.seats.get(number=1)
    seat.stats, seat.abandoned, seat.role = {"名": 1.5}, True, "not saved"
    save_instances([seat, Seat(game=game, number=10, bot="100%s")], update_fields=("stats", "abandoned"))
    rows = game.seats.filter(number__in=[1, 10]).order_by("number").values_list("stats", "abandoned", "role", "bot")
    assert list(rows) == [({"名": 1.5}, True, "", "textbook"), ({}, False, "", "100%s")]


def test_update_instance_writes_only_the_given_fields_of_its_row(alice):
    game, other_game = open_table(alice), open_table(alice)
    game.ended_at, game.winner = timezone.now(), "not saved"
    update_instance(game, ("ended_at",))
    rows = {pk: row for pk, *row in Game.objects.values_list("pk", "ended_at", "winner")}
    assert rows == {game.pk: [game.ended_at, ""], other_game.pk: [None, ""]}
