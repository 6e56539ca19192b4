"""Games per CPU second with nine random players: this engine, compared with another in the same run.

    python -m benchmarks.engine [--seconds 3] [--baseline CHECKOUT] [--json]

The comparison is with textarena's SecretMafia or, with `--baseline`, with another Moontable checkout that has its own
`.venv`. Every game is set up from scratch, and each player receives its own observation before every move.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from time import process_time
from typing import Any, NamedTuple

# This file also runs under a baseline's interpreter, so it may use only names and syntax that 0.1.0 supports.
from werewolf.players import make_player
from werewolf.players.runner import play
from werewolf.rules import SEATS, Game, Options, SeededChance, deal

PEER = "SecretMafia-v0"
ROUND_COUNT = 10  # The engines alternate, so that a change in the machine's load affects all of them.


class Sample(NamedTuple):
    game_count: int
    move_count: int
    seconds: float


def play_moontable_game(rng: Random) -> int:
    """Play one game and return its number of moves."""
    game = Game(Options(), deal(rng), SeededChance(rng.getrandbits(32)))
    fallbacks = play(game, {seat: make_player("random", rng.getrandbits(32)) for seat in SEATS})
    if fallbacks or not game.over:
        raise RuntimeError(f"A random game did not finish cleanly; its fallbacks are {fallbacks}.")
    return sum(game.turn_counts.values())


def play_peer_game(textarena: Any, name: str, rng: Random) -> int:
    """The peer's players read their legal targets from its state, so parsing its prompts is not timed."""
    env = textarena.make(name)
    env.reset(num_players=len(SEATS), seed=rng.getrandbits(32))
    state = env.state.game_state
    move_count, is_done = 0, False
    while not is_done:
        env.get_observation()
        alive = state["alive_players"]
        is_speech = state["phase"].value == "Day-Discussion"
        is_done, _ = env.step("" if is_speech else f"[{alive[int(rng.random() * len(alive))]}]")
        move_count += 1
    env.close()
    return move_count


def measure_in_process(play_game: Callable[[Random], int], seed: int, seconds: float) -> Sample:
    rng, game_count, move_count = Random(seed), 0, 0
    play_game(rng)  # Imports are not timed.
    start_time = process_time()
    while (elapsed := process_time() - start_time) < seconds:
        move_count += play_game(rng)
        game_count += 1
    return Sample(game_count, move_count, elapsed)


def measure_checkout(python: Path, checkout: Path, seed: int, seconds: float) -> Sample:
    """Run this file's measurement with the packages of `checkout`, which is the working directory."""
    script = (
        f"import json, runpy; names = runpy.run_path({__file__!r}); "
        f"print(json.dumps(names['measure_in_process'](names['play_moontable_game'], {seed}, {seconds})))"
    )
    output = subprocess.run([python, "-E", "-B", "-c", script], cwd=checkout, stdout=subprocess.PIPE, check=True)
    return Sample(*json.loads(output.stdout))


def compare_engines(engines: dict[str, Callable[[int, float], Sample]], seconds: float) -> dict[str, dict[str, float]]:
    samples: dict[str, list[Sample]] = {name: [] for name in engines}
    for seed in range(ROUND_COUNT):
        for name, measure in engines.items():
            samples[name].append(measure(seed, seconds / ROUND_COUNT))
    totals = {name: Sample(*map(sum, zip(*rounds, strict=True))) for name, rounds in samples.items()}
    return {
        name: {
            "games_per_cpu_second": round(total.game_count / total.seconds, 1),
            "moves_per_game": round(total.move_count / total.game_count, 1),
        }
        for name, total in totals.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3, help="CPU seconds for each engine.")
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help="Compare with this Moontable checkout.")
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    arguments = parser.parse_args()
    if arguments.baseline:
        baseline_python = arguments.baseline.resolve() / ".venv" / "bin" / "python"
        if not baseline_python.exists():
            parser.error(f"--baseline needs an interpreter at {baseline_python}.")
        engines = {
            "moontable": partial(measure_checkout, Path(sys.executable), Path(__file__).parents[1]),
            "baseline": partial(measure_checkout, baseline_python, arguments.baseline),
        }
    else:
        try:
            import textarena
        except ImportError:
            parser.exit(1, "textarena is not installed. Run: uv pip install --group benchmarks\n")
        engines = {"moontable": partial(measure_in_process, play_moontable_game)}
        for name in (PEER, f"{PEER}-raw"):
            engines[name] = partial(measure_in_process, partial(play_peer_game, textarena, name))

    results = compare_engines(engines, max(arguments.seconds, 0.1))
    own_rate = results["moontable"]["games_per_cpu_second"]
    for name in results.keys() - {"moontable"}:
        results[name]["our_lead"] = round(own_rate / results[name]["games_per_cpu_second"], 2)
    if arguments.json:
        print(json.dumps({"games_per_cpu_second": own_rate, **results}))
        return
    for name, row in results.items():
        lead = f"; ours is {row['our_lead']:.2f} times as fast" if "our_lead" in row else ""
        print(f"{name:<20}{row['games_per_cpu_second']:>6,.0f} games a CPU second, {row['moves_per_game']} moves{lead}")


if __name__ == "__main__":
    main()
