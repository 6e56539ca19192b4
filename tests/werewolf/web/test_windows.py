"""Fixed windows at a table with two or more accounts, and the death turn that offers no choice."""

from random import Random

import pytest

from league.tables.live.command_processor import command_processor
from league.tables.step_log import read_steps
from tests.tables import ROLES, get_view, open_table, run_clock, set_league_settings
from tests.werewolf.web.rest_client import RestClient
from werewolf.llm.models import LanguageModel
from werewolf.web.game_type import WEREWOLF


@pytest.fixture
def open_shared_table(api, alice, bob):
    """Seat alice in 1 and bob in 2, and return the game and their clients."""
    set_league_settings(bot_delay=0, pack_window=50, night_window=30, death_window=10)

    def create(roles):
        players = dict.fromkeys("3456789", "textbook")
        game = open_table(alice, roles, human_seat=1, open_seats=1, players=players, rules={"sheriff": False})
        first, second = RestClient(api(alice)), RestClient(api(bob))
        second.post(f"{game.pk}/join/")
        return game, first, second

    return create


def run_until_day_speech(game):
    """Run only the scheduler, and return the seconds from the start at which each window ended."""
    while game.phase != "day-speech":
        run_clock(game)
    steps = read_steps(game)
    return [round(step.at - steps[0].at, 3) for step in steps if step.action == "resume"]


@pytest.mark.parametrize("roles", [ROLES, ROLES[::-1], [*ROLES[3:], *ROLES[:3]]], ids=["wolves", "villagers", "gods"])
def test_night_length_is_independent_of_who_acts(open_shared_table, roles):
    game, _first, _second = open_shared_table(roles)
    views = [get_view(game, viewer) for viewer in range(10)]
    assert len({view["window_ends_at"] for view in views}) == 1 and all(view["windowed"] for view in views)
    assert all(view["turn"]["deadline"] == view["window_ends_at"] for view in views if view["turn"])

    window_ends = run_until_day_speech(game)
    assert window_ends == [50, 80, 90, 100][: max(2, len(window_ends))]  # The later ones follow announced deaths.
    assert not any(get_view(game, seat)["away"] for seat in (1, 2))


def test_model_time_limit_fits_the_window_and_does_not_lengthen_it(alice):
    set_league_settings(death_window=5)
    LanguageModel.objects.create(name="slow", provider="zhipu", night_seconds=90)
    game = open_table(alice, human_seat=8, open_seats=2, players={"1": "llm:slow"})
    game.deal = WEREWOLF.create_deal(game)
    assert game.deal["secret_seconds"] == {"1": 4}
    assert [WEREWOLF.get_pause_seconds(game, name, Random(0)) for name in ("hunt", "night", "death")] == [60, 20, 5]


def test_wolves_change_their_picks_until_the_window_ends(open_shared_table):
    game, first, second = open_shared_table(ROLES)
    spectator_view = get_view(game)
    for target in (7, 8, 7):
        for wolf in (first, second):
            wolf.send_move(game, action="kill", target=target, text=f"Seat {target}.")
    view = first.get_view(game)
    assert [event["target"] for event in view["events"] if event["kind"] == "wolf_pick" and event["seat"] == 1] == [
        7,
        8,
        7,
    ]
    assert get_view(game) == spectator_view

    run_until_day_speech(game)
    assert [event["target"] for event in first.get_view(game)["events"] if event["kind"] == "wolf_target"] == [7]
    assert first.send_move(game, 400, action="kill", target=9)["code"] == "bad_action"


@pytest.mark.parametrize(("role", "waits"), [("villager", False), ("hunter", True)])
def test_solo_table_waits_for_a_dead_player_only_if_it_can_shoot(alice, monkeypatch, role, waits):
    set_league_settings(lineup="textbook", bot_delay=0)
    seat = ROLES.index(role) + 1
    monkeypatch.setattr("werewolf.web.lineup.get_player_factory", lambda name: lambda *arguments: Killer(seat))
    game = open_table(alice, human_seat=seat, rules={"sheriff": False})
    while not get_view(game, seat)["turn"]:
        run_clock(game)

    command_processor.process_due_games(game.moved_at + 60)
    assert (get_view(game)["phase"] == "night-hunter") is waits
    assert not get_view(game, seat)["away"]


class Killer:
    """Kills `victim` as a wolf. Otherwise plays the last action that is offered, which for the witch is no potion."""

    def __init__(self, victim):
        self.victim = victim

    def act(self, view):
        action, offer = list(view["turn"]["actions"].items())[-1]
        targets = offer.get("targets")
        return {"action": action, "target": targets and (self.victim if self.victim in targets else targets[0])}
