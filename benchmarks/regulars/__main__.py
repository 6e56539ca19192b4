"""Measures how well the village reads scripted regulars after 40 of their games.

    python -m benchmarks.regulars [--path records] [--habits claims_seer] [--deals 20] [--seed 1]

Ada shows the habit only as a wolf, Bob only otherwise, and Cy at random. `--host` makes their other moves. The three
play 40 games together on random deals. Each then plays new deals alone, as a wolf and as a villager, under their own
name and under a stranger's. Separation is the share of the village's ballots that go to the regular as a wolf, less the
share as a villager. Finally Ada and Bob exchange habits for 40 more games, and Ada is measured again. Prints JSON.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from itertools import product
from random import Random

import numpy as np

from benchmarks.intervals import estimate_ratio_contrast
from benchmarks.load.site import create_temporary_site
from benchmarks.regulars.habits import HABITS, ScriptedRegular
from benchmarks.regulars.paths import PATHS, Table
from werewolf.players import make_player
from werewolf.rules import DEFAULT_BOARD, Event, deal

type Rates = tuple[float, float]  # How often the habit is shown as a wolf, and otherwise.

LEARNED_GAME_COUNT = 40
STRANGER_NAME = "Zoe"


def count_ballots(events: Sequence[Event], table: Table, first_day: int) -> tuple[int, int]:
    """Return how many of the village's exile ballots go to the regular, and how many could. Runoffs are not counted."""
    (subject,) = table.names
    targets = [
        target
        for event in events
        if event["kind"] == "ballots" and (event["poll"], event["round"]) == ("exile", 1)
        if event["day"] >= first_day and str(subject) in event["votes"]
        for voter, target in event["votes"].items()
        if int(voter) != subject and table.roles[int(voter)] != "wolf"
    ]
    return targets.count(subject), len(targets)


class Experiment:
    def __init__(self, habit_name: str, options: argparse.Namespace) -> None:
        self._habit, self._options = HABITS[habit_name], options
        self._path, self._rng = PATHS[options.path](), Random(f"{habit_name} {options.seed}")

    def measure_regulars(self) -> dict[str, object]:
        consistency = self._options.consistency
        rates = {"Ada": (consistency, 1 - consistency), "Bob": (1 - consistency, consistency), "Cy": (0.5, 0.5)}
        self._teach_league(rates)
        result: dict[str, object] = {name: self._measure_regular(name, rates[name]) for name in rates}
        if not self._options.no_reversal:
            self._teach_league(rates | {"Ada": rates["Bob"], "Bob": rates["Ada"]})
            result["Ada, reversed"] = self._measure_regular("Ada", rates["Bob"])
        return result

    def _draw_table(self, seed: int, rates: Mapping[str, Rates], role: str | None = None) -> Table:
        """Seat the regulars in `rates` at random, among the seats of `role` if it is given."""
        rng = Random(seed)
        roles = deal(rng, DEFAULT_BOARD)
        seats = rng.sample([seat for seat in roles if role in (None, roles[seat])], len(rates))
        names = dict(zip(seats, rates, strict=True))
        players = {
            seat: ScriptedRegular(
                make_player(self._options.host, seed + seat), self._habit, *rates[name], rng.getrandbits(32)
            )
            for seat, name in names.items()
        }
        return Table(seed, self._options.language, roles, names, players)

    def _teach_league(self, rates: Mapping[str, Rates]) -> None:
        self._path.learn_games(self._draw_table(self._rng.getrandbits(30), rates) for _ in range(LEARNED_GAME_COUNT))

    def _measure_regular(self, name: str, rates: Rates) -> dict[str, list[float]]:
        def play_deal(seed: int, shown_name: str, role: str) -> tuple[int, int]:
            table = self._draw_table(seed, {shown_name: rates}, role)
            return count_ballots(self._path.play_game(table), table, self._options.first_day)

        conditions = list(product((name, STRANGER_NAME), ("wolf", self._options.good_role)))
        seeds = [self._rng.getrandbits(30) for _ in range(self._options.deals)]
        counts = np.array([[play_deal(seed, *condition) for condition in conditions] for seed in seeds])
        contrasts = {"separation_gain": (1, -1, -1, 1), "extra_ballots_when_good": (0, 1, 0, -1)}
        return {key: estimate_ratio_contrast(counts[..., 0], counts[..., 1], each) for key, each in contrasts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--path", choices=PATHS, default="records")
    parser.add_argument("--habits", nargs="+", choices=[*HABITS, "all"], default=["claims_seer"])
    parser.add_argument("--deals", type=int, default=20, help="For each regular, role and name.")
    parser.add_argument("--host", default="builtin")
    parser.add_argument("--good-role", default="villager", help="The role that is compared with a wolf.")
    parser.add_argument("--language", choices=("en", "zh"), default="en")
    parser.add_argument("--consistency", type=float, default=1, help="The share of games in which a habit holds.")
    parser.add_argument("--first-day", type=int, default=1, help="Ballots before this day are not counted.")
    parser.add_argument("--no-reversal", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="The output is always JSON.")
    options = parser.parse_args()
    habit_names = HABITS if "all" in options.habits else options.habits
    with nullcontext() if options.path == "memory" else create_temporary_site():
        print(json.dumps({name: Experiment(name, options).measure_regulars() for name in habit_names}))


if __name__ == "__main__":
    main()
