import os
import pickle

import psutil
import pytest

from league.accounts.services import create_token
from league.tables.live.bot_process import BotProcess, BotProcessUnavailable, RemoteBotError
from league.tables.models import Game
from tests.league.tables.counting_bot import CountingBot
from tests.server_process import wait_until
from tests.tables import set_league_settings
from werewolf.players.builtin import ModelParameters


@pytest.fixture
def process():
    process = BotProcess()
    process.is_enabled = True
    yield process
    process.stop_child()


def test_bots_keep_their_state_in_the_child_until_their_proxies_are_released(process):
    create_bot = process.offload_factory(CountingBot)
    first, second = create_bot(10), create_bot(20)
    assert [bot.act({"step": 1})["total"] for bot in (first, second, first)] == [11, 21, 12]
    with pytest.raises(RemoteBotError, match="KeyError: 'step'"):
        first.act({})
    reply = second.act({"step": 0})
    assert (reply["pid"] != os.getpid(), reply["instance_count"]) == (True, 2)
    del first
    assert second.act({"step": 0})["instance_count"] == 1


def test_bots_of_a_killed_child_are_unavailable_and_new_ones_work(process):
    create_bot = process.offload_factory(CountingBot)
    old_bots = [create_bot(0), create_bot(0)]
    [pid] = {bot.act({"step": 1})["pid"] for bot in old_bots}
    psutil.Process(pid).kill()
    with pytest.raises(BotProcessUnavailable):
        old_bots[0].act({"step": 1})
    assert create_bot(5).act({"step": 1})["total"] == 6
    with pytest.raises(BotProcessUnavailable):
        old_bots[1].act({"step": 1})


def test_game_continues_with_no_timeout_after_the_bot_process_is_killed(start_site, alice):
    set_league_settings(lineup="league")
    site = start_site()
    client = site.client(create_token(alice))
    game = Game.objects.get(pk=client.post("werewolf/games/", {"pace": "instant", "role": "villager"}).json()["id"])
    wait_until(lambda: client.get(f"werewolf/games/{game.pk}/").json()["turn"])
    [bot_process] = psutil.Process(site.process.pid).children()
    bot_process.kill()

    client.post(f"werewolf/games/{game.pk}/leave/")
    wait_until(lambda: client.get(f"werewolf/games/{game.pk}/").json()["status"] == "finished")
    assert not game.steps.filter(action="timeout").exists()
    assert "The bot process failed" in site.log()


def test_equal_parameters_unpickle_to_one_instance():
    shipped, blank = ModelParameters.shipped(), ModelParameters.blank()
    first, second, third = (pickle.loads(pickle.dumps(parameters)) for parameters in (shipped, blank, shipped))
    assert (first, second) == (shipped, blank)
    assert third is first
