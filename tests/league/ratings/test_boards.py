"""Ratings of real Werewolf games on boards of several sizes."""

import pytest

from league.ratings.services import void_game
from tests.league.factories import get_standing
from tests.tables import open_table, play_game, set_league_settings
from werewolf.rules import load_board

# The person's role on each board, and its label on a profile.
SEATED_ROLES = {"guard-12": ("guard", "Guard"), "knight-11": ("knight", "Knight"), "beginner-6": ("seer", "Seer")}


@pytest.fixture
def play_board(open_league, ann):
    set_league_settings(lineup="random", rated_boards=[*SEATED_ROLES, "standard-9"])
    return lambda board, **fields: play_game(open_table(ann, board=board, pace="instant", **fields), player="random")


def test_boards_have_separate_advantages_that_survive_recompute(client, open_league, ann, superuser, play_board):
    for board, (role, _label) in SEATED_ROLES.items():
        play_board(board, human_seat=load_board(board).deck.index(role) + 1)
    expected_advantages, expected_skill = open_league.ladders.get().advantages, get_standing(ann.player).skill
    assert expected_advantages.keys() == SEATED_ROLES.keys()

    default_game = play_board("standard-9", human_seat=1)
    assert open_league.ladders.get().advantages.keys() - SEATED_ROLES.keys() == {""}
    void_game(default_game, superuser, "a test")
    assert (open_league.ladders.get().advantages, get_standing(ann.player).skill) == (
        expected_advantages,
        expected_skill,
    )
    profile_roles = client.get(ann.player.get_absolute_url()).context["roles"]
    assert {label for label, _ratio in profile_roles} == {label for _role, label in SEATED_ROLES.values()}
