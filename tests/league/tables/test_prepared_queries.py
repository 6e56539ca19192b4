from uuid import uuid4

from django.db.models import IntegerField, UUIDField

from league.prepared_queries import prepare_query
from league.tables.models import Seat
from tests.tables import open_table


def test_prepared_query_is_built_once_and_matches_orm(alice):
    build_calls = []

    def query_seats(game_id, number):
        build_calls.append(game_id)
        return Seat.objects.select_related("game").filter(number=number, game__kind="werewolf", game=game_id)

    find_seat = prepare_query(UUIDField(), IntegerField())(query_seats)
    games = [open_table(alice), open_table(alice, rules="club")]
    seats = {(game.pk, number): find_seat(game.pk, number) for game in games for number in (1, 9)}
    assert find_seat(uuid4(), 1) is None
    assert len(build_calls) == 1
    for key, seat in seats.items():
        expected = query_seats(*key).get()
        assert (seat, seat.game.options, seat.game.created_at) == (
            expected,
            expected.game.options,
            expected.game.created_at,
        )
