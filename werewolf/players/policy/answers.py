"""The claims with which a seat answers the questions put to it."""

from collections.abc import Sequence
from random import Random

from werewolf.players.features.conversation import OpenQuestion
from werewolf.players.features.public_state import PublicState
from werewolf.rules import Answer, Claim

VILLAGER_ANSWER_RATE = 0.6  # Villagers also decline at times, so that declining does not identify a god.
# Wolf probabilities. Between the two, a seat repeats its earlier stance or has none.
MIN_ASKED_SUSPECT_PROBABILITY = 0.48
MAX_ASKED_TRUST_PROBABILITY = 0.25


def answer_role(state: PublicState, seat: int, can_claim_villager: bool, rng: Random) -> list[Claim]:
    """Return the role claim of a seat that was asked, and would otherwise have made none."""
    if role := state.claimed_roles.get(seat):
        return [{"kind": "role", "role": role}]
    is_claimed = can_claim_villager and "villager" in state.board.counts and rng.random() < VILLAGER_ANSWER_RATE
    return [{"kind": "role", "role": "villager"}] if is_claimed else []


def answer_opinion(state: PublicState, seat: int, about: int, wolf_probability: float) -> list[Claim]:
    stance = state.get_stance(seat, about)
    is_contested = state.has_claimed_god(about) and len(state.list_claimants(state.claimed_roles[about])) > 1
    if wolf_probability > MIN_ASKED_SUSPECT_PROBABILITY:
        stance = "suspect"
    elif is_contested or wolf_probability < MAX_ASKED_TRUST_PROBABILITY:
        stance = "trust"
    return [{"kind": stance, "target": about}] if stance else []


def list_answers(questions: Sequence[OpenQuestion]) -> list[Answer]:
    pairs = dict.fromkeys((each.asker, each.question["topic"]) for each in questions)
    return [{"seat": asker, "topic": topic} for asker, topic in pairs]
