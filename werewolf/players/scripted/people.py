"""Styles whose habits are drawn at the rates measured in people's games."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from random import Random

from league.json_codec import decode_json
from werewolf.players.scripted.styles import Style, draw_style

type HabitRates = dict[str, dict[str, float]]  # For each habit, the share of each value.

RATES_FILE_NAME = "people.json"  # Written by `werewolf.players.training.pretraining`.


@cache
def load_habit_rates() -> HabitRates:
    return decode_json(files(__package__).joinpath(RATES_FILE_NAME).read_bytes())


def draw_human_style(rng: Random) -> Style:
    """Habits that the records do not show, such as those of the election, are drawn as for any other script."""
    rates = load_habit_rates()
    habits = {
        name: shares["true"] if name.endswith("_rate") else rng.choices(list(shares), list(shares.values()))[0]
        for name, shares in rates.items()
    }
    style = replace(draw_style(rng), talk=rng.choice(("full", "many")), follow_rate=0, kill="gods")
    return Style.from_habits(style.to_habits() | habits)
