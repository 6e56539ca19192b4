"""Durations of the pauses that keep the length of a secret phase from revealing who acted in it.

A night has two pauses: `hunt`, until the witch's turn, and `night` for the remainder. A `death` pause follows each
death. With two or more accounts, or at a spoken table, each pause is a window: its length is fixed, and its end closes
its turns.
"""

import heapq
from random import Random

from league.tables.models import Game
from werewolf.llm.catalogue import list_enabled_models
from werewolf.web.league_settings import WINDOW_SETTING_NAMES, get_league_settings
from werewolf.web.lineup import is_model_name
from werewolf.web.payloads import Deal
from werewolf.web.table_rules import get_board, is_spoken

# The `night` and `death` pauses are uniform between the configured minimum and this multiple of it.
MAX_PAUSE_FACTOR = 1.6
# The longest `hunt` pause, as a multiple of `night_pause`.
MAX_HUNT_PAUSE_FACTOR = 5
# Time allowed for storing a model's move after its time limit.
COMMIT_MARGIN_SECONDS = 1


def get_timing_fields(game: Game) -> Deal:
    """Return the `Deal` fields that `compute_pause_seconds` reads, or none if no human could time the night."""
    bots = dict(game.seats.values_list("number", "bot"))
    human_count = list(bots.values()).count("")
    if not (human_count and (game.options["pauses"]["night_pause"] or is_spoken(game))):
        return {}
    models = list_enabled_models() if any(map(is_model_name, bots.values())) else {}
    time_limits = {str(seat): models[name].secret_seconds for seat, name in bots.items() if name in models}
    if human_count == 1 and not is_spoken(game):
        return {"people": human_count, "secret_seconds": time_limits}
    settings = get_league_settings(game.league)
    windows = {pause_name: settings[setting_name] for pause_name, setting_name in WINDOW_SETTING_NAMES.items()}
    max_seconds = min(windows.values()) - COMMIT_MARGIN_SECONDS
    time_limits = {seat: min(seconds, max_seconds) for seat, seconds in time_limits.items()}
    return {"people": human_count, "secret_seconds": time_limits, "windows": windows}


def compute_pause_seconds(game: Game, pause_name: str, rng: Random) -> float:
    """Return the window's length, or else enough time for the slowest models to use their limit in the acting roles."""
    if windows := game.deal.get("windows"):
        return windows[pause_name]
    time_limits = game.deal.get("secret_seconds", {}).values()
    # The wolves act sequentially and the witch after them. The seer and the guard act concurrently.
    sequential_turn_count = {"hunt": get_board(game).wolf_count, "night": 1, "death": 0}[pause_name]
    longest_limits = heapq.nlargest(sequential_turn_count, time_limits)
    model_seconds = sum(longest_limits) + COMMIT_MARGIN_SECONDS * len(longest_limits)
    minimums = game.options["pauses"]
    if pause_name != "hunt":
        return max(model_seconds, minimums[f"{pause_name}_pause"] * rng.uniform(1, MAX_PAUSE_FACTOR))
    if game.deal.get("people", 0) < 2:
        return model_seconds
    # Only for a game that 0.1.0 started. With an exponential tail, a long pause does not prove that a human is a wolf.
    return model_seconds + minimums["night_pause"] * min(1 + rng.expovariate(1), MAX_HUNT_PAUSE_FACTOR)
