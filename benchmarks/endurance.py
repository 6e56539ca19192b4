"""The memory growth of a server and its worker over many games against the built-in AI.

python -m benchmarks.endurance --games 5000

Half of the games are Weak Wins All, the others Werewolf on nine seats, on twelve, and in rooms with guests. The exit
status is 1 if memory grows, or if a game was not finished or not reviewed.
"""

import argparse
import asyncio
import json
import sys
from collections.abc import Iterator
from random import Random
from typing import Any, TypedDict

import uvloop

from benchmarks.faults.network import Credentials, UnreliableNetwork, create_http_client
from benchmarks.faults.scenarios import Scenarios
from benchmarks.load.site import Server, create_temporary_site, run_server
lazy from benchmarks.faults import audit, trial
lazy from league.tables.models import Game
lazy from werewolf.knowledge.models import Review

CONCURRENT_TABLES = 20
SAMPLE_COUNT = 10
# Growth is measured from the end of the first fifth of the games, when all modules and caches are loaded.
WARM_UP_SAMPLE_COUNT = 2
MAX_GROWTH_MB = 10
GAMES_PER_ROOM = 5
# 100 games. With more rooms, 5,000 games would exceed the hourly limit on guests from one address.
SCENARIO_CYCLE = ["room", *["bidding", "nine_seats"] * 35, *["bidding", "twelve_seats"] * 10, *["bidding"] * 5]
LEAGUE_SETTINGS = {
    "werewolf": {"night_pause": 0, "death_pause": 0, "bot_delay": 0},
    "bidding": {"min_think_seconds": 0, "max_think_seconds": 600},
}


class Sample(TypedDict):
    games: int
    server_mb: float
    worker_mb: float


def iterate_scenario_names(game_count: int, rng: Random) -> Iterator[str]:
    while True:
        for name in rng.sample(SCENARIO_CYCLE, len(SCENARIO_CYCLE)):
            if game_count <= 0:
                return
            game_count -= GAMES_PER_ROOM if name == "room" else 1
            yield name


async def play_scenario(scenarios: Scenarios, name: str, agent: Credentials) -> None:
    league = trial.LEAGUES[0]
    if name == "room":
        await scenarios.play_room(agent, GAMES_PER_ROOM, league=league)
    elif name == "bidding":
        await scenarios.play_table("bidding", [agent], league=league, bot="even")
    else:
        board = scenarios.choose_twelve_seat_board() if name == "twelve_seats" else None
        await scenarios.play_table("werewolf", [agent], league=league, board=board)


def sample_memory(server: Server, game_count: int) -> Sample:
    """`worker_mb` includes the bot process."""
    server_mb, *workers = (process.memory_info().rss / 2**20 for process in server.get_process_tree())
    return {"games": game_count, "server_mb": round(server_mb, 1), "worker_mb": round(sum(workers), 1)}


async def play_games(server: Server, agents: list[Credentials], game_count: int) -> list[Sample]:
    rng, samples = Random(1), []
    names = iterate_scenario_names(game_count, rng)

    async def play_scenarios(network: UnreliableNetwork, agent: Credentials) -> None:
        for name in names:
            await play_scenario(Scenarios(network), name, agent)
            played_count = network.counts["games_played"]
            while len(samples) < min(SAMPLE_COUNT, played_count * SAMPLE_COUNT // game_count):
                samples.append(sample_memory(server, played_count))
                print(samples[-1], file=sys.stderr, flush=True)

    async with create_http_client() as http, asyncio.TaskGroup() as tasks:
        network = UnreliableNetwork([server.url], http, rng, allow_stalls=False)
        for agent in agents:
            tasks.create_task(play_scenarios(network, agent))
    return samples


def compute_growth(samples: list[Sample]) -> dict[str, float]:
    first, last = samples[WARM_UP_SAMPLE_COUNT - 1], samples[-1]
    return {
        "server_growth_mb": round(last["server_mb"] - first["server_mb"], 1),
        "worker_growth_mb": round(last["worker_mb"] - first["worker_mb"], 1),
    }


def list_problems(samples: list[Sample]) -> list[str]:
    growth = compute_growth(samples)
    problems = [
        f"{name} is {size}; the limit is {MAX_GROWTH_MB}" for name, size in growth.items() if size > MAX_GROWTH_MB
    ]
    if unfinished_count := Game.objects.exclude(status=Game.Status.FINISHED).count():
        problems.append(f"{unfinished_count} games did not finish")
    if unreviewed_count := Review.objects.exclude(state=Review.State.DONE).count():
        problems.append(f"{unreviewed_count} games were not reviewed")
    return problems


def measure_memory(game_count: int, server_name: str) -> dict[str, Any]:
    agents = trial.create_agents(CONCURRENT_TABLES, LEAGUE_SETTINGS)
    with run_server("--server", server_name) as server:
        samples = uvloop.run(play_games(server, agents, game_count))
        trial.wait_for_reviews()
        samples[-1] = sample_memory(server, samples[-1]["games"])  # The worker may have had a backlog until now.
        cpu_seconds = server.get_cpu_seconds()
    return {
        **audit.count_finished_games(),
        "server_cpu_ms_per_game": round(cpu_seconds * 1000 / game_count),
        **compute_growth(samples),
        "samples": samples,
        "problems": list_problems(samples),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with create_temporary_site():
        result = measure_memory(max(options.games, SAMPLE_COUNT), options.server)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))
    sys.exit(bool(result["problems"]))


if __name__ == "__main__":
    main()
