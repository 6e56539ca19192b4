"""The habits of a scripted seat. A style applies to every role, so it can be seated independently of the deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any


@dataclass(frozen=True)
class Style:
    believes: str = "random"  # Which of two seer claimants the seat sides with.
    fallback_vote: str = "random"  # How it picks a suspect when no claim points to one.
    follow_rate: float = 0.0  # How often it votes with the table, whatever it believes.
    random_vote_rate: float = 0.0
    abstain_rate: float = 0.0
    talk: str = "full"
    claims_villager: str = "accused"
    reveal: str = "accused"  # When a god other than the seer claims its role.
    seer_reveal: str = "at_once"
    strikes: str = "sure"  # When it uses the poison, the shot or the duel.
    first_save_rate: float = 1.0
    candidacy_rate: float = 0.2
    # The rest apply only when the seat is a wolf.
    lie: str = "seer"
    false_check: str = "accuse"
    wolf_side: str = "packmate"
    wolf_vote: str = "as_said"
    cover: str = "none"  # What it claims when a vote is called on it.
    kill: str = "gods"
    self_kill_rate: float = 0.0

    @staticmethod
    def from_habits(habits: Mapping[str, Any]) -> Style:
        """Fields that this release does not know are dropped."""
        return Style(**{name: value for name, value in habits.items() if name in TRAINING_HABITS})

    def to_habits(self) -> dict[str, str | float]:
        return vars(self).copy()


# A value that is repeated is drawn more often.
TRAINING_HABITS: Mapping[str, Sequence[str | float]] = {
    "believes": ["random", "random", "first", "last", "sheriff", "sheriff", "crowd", "benefactor"],
    "fallback_vote": ["random", "random", "crowd", "crowd", "dissenters", "dissenters", "lowest", "grudge"],
    "follow_rate": [0.0, 0.0, 0.0, 0.3, 1.0],
    "random_vote_rate": [0.0, 0.0, 0.0, 0.1, 0.3],
    "abstain_rate": [0.0, 0.0, 0.0, 0.1],
    "talk": ["full", "full", "vote", "vote", "side", "suspect", "silent", "silent", "many"],
    "claims_villager": ["always", "accused", "never"],
    "reveal": ["accused", "accused", "never", "first_day", "second_day"],
    "seer_reveal": ["at_once"] * 19 + ["with_wolf"],
    "strikes": ["sure", "sure", "hasty", "never"],
    "first_save_rate": [1.0, 1.0, 1.0, 0.5],
    "candidacy_rate": [0.0, 0.0, 0.2, 0.5],
    "lie": ["seer"] * 7 + ["counter", "counter", "none", "none", "none", "own_seer", "own_god", "seer_and_god"],
    "false_check": ["accuse", "accuse", "rival", "clear_good", "clear_packmate", "any", "any", "any"],
    "wolf_side": ["packmate", "packmate", "packmate", "real_seer", "blend", "blend"],
    "wolf_vote": ["as_said", "as_said", "as_said", "bloc", "random"],
    "cover": ["none", "none", "god"],
    "kill": ["gods", "gods", "gods", "random", "plain"],
    "self_kill_rate": [0.0, 0.0, 0.0, 0.3, 0.6],
}
CLUMSY_HABITS: Mapping[str, Any] = {"random_vote_rate": 0.6, "abstain_rate": 0.15, "strikes": "hasty", "kill": "random"}

# The styles on which a league's generations are compared. Each has habits that training never draws.
VALIDATION_STYLES = {
    "accuser": Style(believes="accuser", fallback_vote="grudge", talk="vote", false_check="accuse_packmate"),
    "neighbours": Style(believes="nearest", fallback_vote="neighbour", talk="suspect", lie="counter", kill="accusers"),
    "masquerade": Style(believes="sheriff", fallback_vote="quiet", lie="every_god", false_check="any", strikes="hasty"),
    "divided": Style(believes="gentle", fallback_vote="dissenters", talk="side", wolf_side="split", reveal="first_day"),
    "followers": Style(believes="nearest", follow_rate=0.6, talk="silent", claims_villager="always", kill="accusers"),
}


def draw_style(rng: Random) -> Style:
    return Style.from_habits({name: rng.choice(values) for name, values in TRAINING_HABITS.items()})


def draw_clumsy_style(rng: Random) -> Style:
    return replace(draw_style(rng), **CLUMSY_HABITS)


def mutate_style(style: Style, rng: Random, habit_count: int = 3) -> Style:
    names = rng.sample(list(TRAINING_HABITS), habit_count)
    return Style.from_habits(style.to_habits() | {name: rng.choice(TRAINING_HABITS[name]) for name in names})
