"""The deadlines and counters that the table adds to a view must not leak secrets."""

from itertools import permutations

import pytest

from league.json_codec import encode_json
from league.tables.live import commands
from league.tables.live.game_session import GameSession
from league.tables.services import join_game
from tests.tables import ROLES, create_finished_game, get_view, open_table, play_game

START_TIME = 1_800_000_000


def record_seat_9_frames(game, victim):
    """Return seat 9's frames for a first night and election with no deaths, using fixed timestamps."""
    game.refresh_from_db()
    game.step_count = 0
    session = GameSession(game)
    session.apply_step("start", START_TIME)
    previous = session.update_snapshot()
    frames = [previous.get_view(9)]
    while session.match.get_summary(0)["phase"] != "day-speech":
        seat, turn = next(iter(session.match.turns.items()), (0, None))
        if turn is None:
            session.apply_step("resume", START_TIME + (10 if session.match.pause[1] == "hunt" else 20))
        else:
            action = next(name for name in turn.actions if name != "witch_poison" and name != "sheriff_run")
            target = {"target": victim} if turn.actions[action] else {}
            move_time = START_TIME + (seat if session.match.pause else 20)  # At night it depends on the seat.
            commands.apply_move(session, move_time, seat=seat, move={"turn": turn.id, "action": action, **target})
        if (snapshot := session.update_snapshot()).differs_from(previous, 9):
            frames.append(snapshot.get_view(9, previous.event_counts[9]))
        previous = snapshot
    return [encode_json({**frame, "id": None, "deal_hash": None, "names": None}) for frame in frames]


def test_villager_frames_are_identical_for_any_other_roles(alice, bob):
    frame_sequences = set()
    for victim, roles in zip((7, 8, 9) * 4, list(permutations(ROLES[:6]))[::61], strict=True):
        game = open_table(
            alice, [*roles, *ROLES[6:]], human_seat=9, open_seats=1, players=dict.fromkeys("1234567", "random")
        )
        join_game(bob, game)
        frame_sequences.add(tuple(record_seat_9_frames(game, victim)))
    assert len(frame_sequences) == 1
    assert len(frame_sequences.pop()) >= 3


def test_witch_turn_timing_is_independent_of_other_humans_role(alice, bob):
    wait_seconds = []
    for roles in (ROLES, [*ROLES[8:], *ROLES[1:8], *ROLES[:1]]):
        game = open_table(alice, roles, human_seat=5, open_seats=1, players=dict.fromkeys("1234678", "random"))
        join_game(bob, game)
        play_game(game, until=lambda game: get_view(game, 5)["turn"])
        wait_seconds.append(game.steps.latest("number").at - game.steps.get(number=1).at)
    assert wait_seconds[0] == pytest.approx(wait_seconds[1], abs=0.001)
    assert wait_seconds[0] > 7


@pytest.mark.parametrize("seed", range(3))
def test_stored_snapshot_equals_live_snapshot(alice, seed, monkeypatch):
    game = create_finished_game(alice, seed=seed, rules="club")
    live_snapshot = GameSession(game).update_snapshot()
    monkeypatch.setattr(type(game.game_type), "create_match", None)
    assert [get_view(game, seat) for seat in range(10)] == [live_snapshot.get_view(seat) for seat in range(10)]


def test_roles_and_votes_are_not_stored_until_public(alice):
    game = open_table(alice, human_seat=7, pace="instant")
    play_game(game, until=lambda game: get_view(game, 7)["phase"] == "day-vote")
    assert set(game.seats.values_list("role", "side")) == {("", "")}
    assert not game.votes.filter(poll="exile").exists()
    play_game(game)
    assert [seat.role for seat in game.seats.order_by("number")] == ROLES
    assert game.votes.filter(poll="exile", day=1, voter=7).exists()
