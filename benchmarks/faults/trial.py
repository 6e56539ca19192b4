"""One trial: games run while faults are injected, then all of them are played to the end."""

import asyncio
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random

from django.db import connection

from benchmarks.faults.agents import SeatLog
from benchmarks.faults.fault_injection import FaultInjector
from benchmarks.faults.network import Credentials, Json, UnreliableNetwork, create_http_client
from benchmarks.faults.scenarios import RoomLog, Scenarios
from league.accounts.services import create_account, create_token
from league.leagues.models import League
from league.leagues.services import create_league, join_league
from werewolf.knowledge.models import Review

# Several ladders, so that two processes can try to lock them in opposite orders.
LEAGUES = ("north", "south")
SCENARIO_NAMES = ("room", "twelve_seats", "bidding", "nine_seats")
GAMES_PER_ROOM = 2
LEAGUE_SETTINGS = {
    # With a `night_pause`, every night would take at least six seconds of fixed windows.
    "werewolf": {"night_pause": 0, "death_pause": 0.1, "bot_delay": 0.02},
    "bidding": {"min_think_seconds": 0, "max_think_seconds": 180},
}
# Play is considered stuck after this long with no acknowledged move.
STUCK_SECONDS = 60


@dataclass
class Outcome:
    seat_logs: list[SeatLog] = field(default_factory=list)
    room_logs: list[RoomLog] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


def create_agents(count: int, league_settings: Json = LEAGUE_SETTINGS) -> list[Credentials]:
    """Create `count` agents and return their credentials. With a small count, concurrent games share players."""
    accounts = [create_account(f"agent{number}", agent=True) for number in range(count)]
    League.objects.update(is_private=True)  # Otherwise the worker would create a demo game for the home page.
    for slug in LEAGUES:
        league = create_league(slug, game_settings=league_settings)
        for account in accounts:
            join_league(league, account)
    return [{"Authorization": f"Bearer {create_token(account)}"} for account in accounts]


async def play_scenario(scenarios: Scenarios, name: str, agents: list[Credentials]) -> None:
    rng = scenarios.network.rng
    league, players = rng.choice(LEAGUES), rng.sample(agents, 3)
    board = scenarios.choose_twelve_seat_board()
    match name:
        case "room":
            await scenarios.play_room(players[0], GAMES_PER_ROOM, league=league, board=rng.choice([board, "witch-7"]))
        case "twelve_seats":
            await scenarios.play_table("werewolf", players, league=league, open_seats=2, board=board)
        case "bidding":
            await scenarios.play_table("bidding", players[:2], league=league)
        case "nine_seats":
            await scenarios.play_table("werewolf", players, league=league, open_seats=2)


async def play_under_faults(
    injector: FaultInjector, agents: list[Credentials], table_count: int, kill_count: int, rng: Random
) -> Outcome:
    outcome, stop_event = Outcome(), asyncio.Event()

    async def repeat_scenario(scenarios: Scenarios, name: str) -> None:
        while not stop_event.is_set():
            try:
                await play_scenario(scenarios, name, agents)
            except Exception as error:
                outcome.problems.append(repr(error))

    async def wait_for_moves(count: int) -> bool:
        target_count = outcome.counts["moves_acknowledged"] + count
        with suppress(TimeoutError):
            async with asyncio.timeout(STUCK_SECONDS):
                while outcome.counts["moves_acknowledged"] < target_count and not all(task.done() for task in tasks):
                    await asyncio.sleep(0.02)
                return True
        outcome.problems.append(f"No move was acknowledged for {STUCK_SECONDS} seconds.")
        return False

    async with create_http_client() as http:
        network = UnreliableNetwork([node.url for node in injector.nodes], http, rng, outcome.counts)
        scenarios = Scenarios(network, outcome.seat_logs, outcome.room_logs)
        names = islice(cycle(SCENARIO_NAMES), table_count)
        tasks = [asyncio.create_task(repeat_scenario(scenarios, name)) for name in names]
        for number in range(kill_count):
            # Wait for a number of moves, not a time, so that every fault occurs during play on any machine.
            if not await wait_for_moves(rng.randint(3, 10) * table_count):
                break
            await asyncio.to_thread(injector.inject_fault, number)
            print(f"kill {number + 1}: {outcome.counts['moves_acknowledged']} moves", file=sys.stderr, flush=True)
        stop_event.set()
        while not all(task.done() for task in tasks) and await wait_for_moves(1):
            pass
        for task in tasks:
            task.cancel()
    return outcome


def wait_for_reviews() -> None:
    connection.close()  # The connection may predate a database crash.
    previous_due_count, deadline = 0, 0.0
    while due := Review.objects.filter(state=Review.State.DUE).count():
        if due != previous_due_count:  # The worker has a low priority, so any progress extends the deadline.
            previous_due_count, deadline = due, time.monotonic() + 3 * STUCK_SECONDS
        if time.monotonic() > deadline:
            return
        time.sleep(0.2)
