"""The built-in player's strength and fairness. Who plays a seat is independent of the deal in every part.

    python -m benchmarks.strength fair strong tricks balance --board idiot-12
    python -m benchmarks.strength people --records GAMES.jsonl MORE.jsonl

A figure is printed as [value, low, high], with a 95% interval. Compared players get the same deals.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.intervals import estimate_mean, estimate_paired_difference, estimate_ratio
from benchmarks.opponents import FAMILIES, FOLLOWERS, AlwaysClaimsSeer, QuietFollower, Silent
from benchmarks.people import cross_validate_ballots
from benchmarks.wordings import WORDINGS, make_reworded_factory
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters, make_builtin_factory
from werewolf.players.runner import play
from werewolf.players.scripted.styles import Style
from werewolf.players.training import train
from werewolf.players.training.evaluation import draw_lineup
from werewolf.players.training.exploiters import play_wolf_seat, search_exploiters
from werewolf.players.training.pretraining import fit_simulated_games
from werewolf.players.training.simulation import Occupant, Outcome, PolicySeat, Table, play_table
from werewolf.records import read_records, replay
from werewolf.rules import DEFAULT_BOARD, Board, Game, Move, SeededChance, View, list_boards, load_board

type Rows = Iterator[dict[str, Any]]

ELIMINATION_CAUSES = ("exile", "poison", "shot", "duel")
SEARCH_CANDIDATE_COUNT = 48
SEARCH_DEALS_PER_ROUND = (20, 30, 60, 100, 200)
TESTED_EXPLOITER_COUNT = 2
FIXED_WOLF_STYLES = {  # The search is noisy and can miss these.
    "sides_with_real_seer": Style(lie="none", wolf_side="real_seer"),
    "sides_with_real_seer_and_self_kills": Style(lie="none", wolf_side="real_seer", self_kill_rate=1.0),
}
POWER_EVENT_KINDS = ("check", "potion", "protect", "shot", "duel", "self_destruct", "idiot_revealed")


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.board = load_board(arguments.board)
        self.parameters = ModelParameters.shipped()

    def iterate_tables(self, part: str, board: Board) -> Iterator[tuple[Table, Random]]:
        for index in range(self.arguments.deals):
            rng = Random(f"benchmark {self.arguments.seed} {part} {index}")
            yield Table.draw(rng, board), rng

    def play_among_builtins(self, table: Table, guests: dict[int, Occupant]) -> Outcome:
        occupants: dict[int, Occupant] = dict.fromkeys(table.board.seats, PolicySeat(self.parameters))
        return play_table(table, occupants | guests)

    def measure_fairness(self) -> Rows:
        """How often the village eliminates one villager among built-in players."""
        guests: dict[str, Occupant] = {"own_wording": make_builtin_factory(self.parameters)}
        guests |= {wording: make_reworded_factory(self.parameters, wording) for wording in WORDINGS}
        guests |= {family.__name__: family for family in FOLLOWERS}
        results: dict[str, list[bool]] = defaultdict(list)
        for name, guest in guests.items():
            for table, rng in self.iterate_tables("fair", self.board):
                seat = rng.choice(table.list_seats("villager"))
                fate = self.play_among_builtins(table, {seat: guest}).game.fates.get(seat)
                results[name].append(fate is not None and fate.cause in ELIMINATION_CAUSES)
            difference = estimate_paired_difference(results[name], results["own_wording"])
            yield {"villager": name, "eliminated": estimate_mean(results[name]), "over_own_wording": difference}

    def play_among_scripts(self, parameters: ModelParameters) -> np.ndarray:
        """Return, for each deal, the mean result of one seat, the wins by side, and a villager's hits and ballots."""
        board, rows = self.board, []
        wolf_share, villager_share = board.wolf_count / len(board.seats), board.counts["villager"] / len(board.seats)
        for table, rng in self.iterate_tables("strong", board):
            others = draw_lineup(rng, board.seats, FAMILIES)
            seats = [
                rng.choice(table.list_seats(*roles)) for roles in (["villager"], board.god_roles, board.wolf_roles)
            ]
            outcomes = [play_table(table, others | {seat: PolicySeat(parameters)}) for seat in seats]
            wins = [outcome.has_won(seat) for outcome, seat in zip(outcomes, seats, strict=True)]
            mean_win = np.dot(wins, [villager_share, 1 - villager_share - wolf_share, wolf_share])
            rows.append([mean_win, *wins, *outcomes[0].count_ballots(seats[0])])
        return np.array(rows, float).T

    def compare_strength(self, results: np.ndarray, baseline: np.ndarray) -> dict[str, Any]:
        """The interval of the ballots' gain linearizes each hit rate around its estimate."""
        hit_rates = [each[4].sum() / each[5].sum() for each in (results, baseline)]
        scores = [
            rate + (each[4] - rate * each[5]) / each[5].mean()
            for rate, each in zip(hit_rates, (results, baseline), strict=True)
        ]
        names = ("win_gain", "villager_win_gain", "god_win_gain", "wolf_win_gain")
        return {
            "wins": estimate_mean(results[0]),
            "ballots_on_wolves": estimate_ratio(results[4], results[5]),
            "ballot_gain": estimate_paired_difference(*scores),
            **{name: estimate_paired_difference(results[row], baseline[row]) for row, name in enumerate(names)},
        }

    def measure_strength(self) -> Rows:
        """One seat among held-out scripts. Each deal is played as a villager, as a god and as a wolf."""
        blank = self.play_among_scripts(ModelParameters.blank())
        yield {
            "player": "blank",
            "wins": estimate_mean(blank[0]),
            "ballots_on_wolves": estimate_ratio(blank[4], blank[5]),
        }
        yield {"player": "builtin", **self.compare_strength(self.play_among_scripts(self.parameters), blank)}

    def measure_tricks(self) -> Rows:
        """One wolf among built-in players. The searched scripts are measured on deals that the search did not play."""
        seed = f"benchmark {self.arguments.seed}"
        styles = search_exploiters(
            self.parameters, self.board, f"{seed} search", SEARCH_CANDIDATE_COUNT, SEARCH_DEALS_PER_ROUND
        )
        guests: dict[str, Occupant] = {"builtin": make_builtin_factory(self.parameters)}
        guests |= FIXED_WOLF_STYLES
        guests |= {json.dumps(style.to_habits()): style for style in styles[:TESTED_EXPLOITER_COUNT]}
        guests |= {family.__name__: family for family in (AlwaysClaimsSeer, Silent, QuietFollower)}
        guests |= {
            wording: make_reworded_factory(self.parameters, wording) for wording in ("terse", "padded", "no_opinions")
        }
        results = {}
        for name, guest in guests.items():
            seeds = (f"{seed} tricks {index}" for index in range(self.arguments.deals))
            results[name] = [play_wolf_seat(self.parameters, guest, self.board, each) for each in seeds]
            difference = estimate_paired_difference(results[name], results["builtin"])
            yield {"wolf": name, "wins": estimate_mean(results[name]), "over_builtin": difference}

    def measure_balance(self) -> Rows:
        """Self-play: the village's win rate, and how predictable some habits are."""
        samples: dict[str, list[bool]] = defaultdict(list)
        for table, _ in self.iterate_tables("balance", self.board):
            for name, value in _iterate_habits(self.play_among_builtins(table, {})):
                samples[name].append(value)
        for name, values in samples.items():
            yield {"measure": name, "samples": len(values), "rate": estimate_mean(values)}

    def measure_boards(self) -> Rows:
        """Self-play on every board: illegal moves, each side's wins and the uses of each power."""
        for board in list_boards():
            wins: Counter[str] = Counter()
            uses: Counter[str] = Counter()
            fallback_count = 0
            for table, _ in self.iterate_tables("boards", board):
                outcome = self.play_among_builtins(table, {})
                fallback_count += len(outcome.fallbacks)
                wins[str(outcome.game.winner)] += 1
                uses.update(set(_iterate_powers(outcome.game)))
            yield {"board": board.id, "fallbacks": fallback_count, "wins": dict(wins), "games_with_power": dict(uses)}

    def measure_learning(self) -> Rows:
        """Training from blank on `standard-9`. Each stage is compared with the one before it."""
        parameters = ModelParameters.blank()
        previous = self.play_among_scripts(parameters)
        past_generations: list[ModelParameters] = []
        for game_count in self.arguments.stages:
            start = parameters.game_count
            *_, progress = train(
                parameters, game_count, self.arguments.seed, start=start, past_generations=past_generations
            )
            parameters = progress.parameters
            past_generations.append(parameters)
            results = self.play_among_scripts(parameters)
            speed = round((game_count - start) / progress.cpu_seconds, 1)
            yield {"games": game_count, "games_per_cpu_second": speed, **self.compare_strength(results, previous)}
            previous = results

    def measure_people(self) -> Rows:
        """The first-round ballots of people's villagers, cross-validated by game."""
        games = [replay(record) for path in self.arguments.records for record in read_records(path)]
        return cross_validate_ballots(games, fit_simulated_games(self.parameters))

    def measure_latency(self) -> Rows:
        """The CPU time of a live decision: each seat has its own belief, and words its speeches."""
        seconds: list[float] = []
        for table, _ in self.iterate_tables("latency", self.board):
            players = {seat: _TimedPlayer(table.seed + seat, seconds) for seat in table.roles}
            play(Game(table.options, table.roles, SeededChance(table.seed), board=table.board), players)
        p50, p99 = np.percentile(seconds, [50, 99]).tolist()
        yield {"decisions": len(seconds), "p50_ms": round(1000 * p50, 2), "p99_ms": round(1000 * p99, 2)}


class _TimedPlayer:
    def __init__(self, seed: int, seconds: list[float]) -> None:
        self._player, self._seconds = make_player("builtin", seed), seconds

    def act(self, view: View) -> Move:
        start_time = time.process_time()
        move = self._player.act(view)
        self._seconds.append(time.process_time() - start_time)
        return move


def _iterate_habits(outcome: Outcome) -> Iterator[tuple[str, bool]]:
    game = outcome.game
    claims = [
        (event["day"], event["seat"], claim["role"])
        for _, event in game.events
        if event["kind"] == "speech"
        for claim in event["claims"]
        if claim["kind"] == "role"
    ]
    yield "village_wins", game.winner == "village"
    yield (
        "hunter_claims_on_day_one",
        any(day == 1 and role == game.roles[seat] == "hunter" for day, seat, role in claims),
    )
    for _, event in game.events:
        if event["kind"] == "potion" and event["action"] == "witch_poison":
            yield "poison_is_used_on_night_two", event["day"] == 2
    for name, last_day in (("lone_seer_claim_on_day_one_is_true", 1), ("only_seer_claim_of_game_is_true", game.day)):
        seers = {seat for day, seat, role in claims if role == "seer" and day <= last_day}
        if len(seers) == 1:
            yield name, game.roles[seers.pop()] == "seer"


def _iterate_powers(game: Game) -> Iterator[str]:
    for _, event in game.events:
        if event["kind"] == "potion":
            yield event["action"]
        elif event["kind"] == "shot":
            yield f"{game.roles[event['seat']]}_shot"
        elif event["kind"] in POWER_EVENT_KINDS and event.get("target", 1):
            yield event["kind"]


PARTS: dict[str, Callable[[Benchmark], Rows]] = {
    "fair": Benchmark.measure_fairness,
    "strong": Benchmark.measure_strength,
    "tricks": Benchmark.measure_tricks,
    "balance": Benchmark.measure_balance,
    "boards": Benchmark.measure_boards,
    "learning": Benchmark.measure_learning,
    "people": Benchmark.measure_people,
    "latency": Benchmark.measure_latency,
}
DEFAULT_PARTS = ["fair", "strong", "tricks", "balance"]


def main() -> None:
    epilog = "\n".join(f"{name}: {measure.__doc__}" for name, measure in PARTS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", choices=PARTS, help=f"Default: {' '.join(DEFAULT_PARTS)}.")
    parser.add_argument(
        "--board", default=DEFAULT_BOARD.id, choices=[board.id for board in list_boards()], metavar="ID"
    )
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stages", type=int, nargs="+", default=[100, 1000, 100_000], help="For `learning`.")
    parser.add_argument("--records", type=Path, nargs="+", help="For `people`: files of people's games.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object at the end.")
    arguments = parser.parse_args()
    if "people" in arguments.parts and not arguments.records:
        parser.error("the part `people` needs --records")
    benchmark = Benchmark(arguments)
    results = defaultdict(list)
    for part in arguments.parts or DEFAULT_PARTS:
        for row in PARTS[part](benchmark):
            results[part].append(row)
            if not arguments.json:
                print(part, json.dumps(row), flush=True)
    if arguments.json:
        print(json.dumps({"board": arguments.board, "deals": arguments.deals, **results}))


if __name__ == "__main__":
    main()
