"""An owner cannot raise the AI's rating with agents that lose to it."""

import pytest

from league.accounts.services import create_account, create_agent, delete_account
from league.ratings.services import void_game
from tests.league.factories import create_solo_result, create_werewolf_result, get_standing


@pytest.mark.parametrize("deletes_agent", [False, True])
def test_solo_games_of_owned_agent_leave_ai_rating_unchanged(open_league, ann, ai_player, superuser, deletes_agent):
    create_solo_result(open_league, ann, ai_player)
    expected_skill = get_standing(ai_player).skill
    agent = create_agent(ann, "Thrower")
    create_solo_result(open_league, agent, ai_player, won=False)
    assert get_standing(agent.player).rating < 1500
    assert get_standing(ai_player).skill == expected_skill

    if deletes_agent:
        delete_account(agent, ann)
    void_game(create_solo_result(open_league, ann, ai_player), superuser, "This recomputes the ladder.")
    assert get_standing(ai_player).skill == pytest.approx(expected_skill)


def test_ai_is_rated_against_unowned_agent_and_at_shared_table(open_league, ann, bo, ai_player):
    create_solo_result(open_league, create_account("Benchmark", agent=True), ai_player)
    create_werewolf_result(open_league, [create_agent(ann, "Helper").player, bo.player], [ai_player], "village")
    assert get_standing(ai_player).games == 2
