"""Applies the effects that roles return, and computes a night's deaths from them."""

from collections.abc import Sequence
from typing import Any

from werewolf.rules.effects import (
    Attack,
    Cause,
    Disenfranchise,
    Effects,
    EndDay,
    Heal,
    Kill,
    NightEffect,
    Notify,
    Poison,
    Protect,
    Remember,
    Reveal,
    RevealSide,
)
from werewolf.rules.options import Options
from werewolf.rules.state import State


def apply_effects(state: State, seat: int, effects: Effects) -> None:
    """Apply `effects` on behalf of `seat`. Night effects are queued until `compute_night_deaths`."""
    for effect in effects:
        match effect:
            case Notify():
                event: Any = {"day": state.day, "kind": effect.kind, **effect.fields}
                state.emit_private(1 << seat, event)
            case Remember():
                state.memory[seat, effect.key] = effect.value
            case Attack() | Protect() | Heal() | Poison():
                state.night_effects += (effect,)
            case Reveal():
                event = {"day": state.day, "kind": effect.kind, "seat": seat, **effect.fields}
                state.emit_public(event)
            case RevealSide():
                roles, side = state.board.roles, state.definitions[effect.target].side
                state.record_disclosure(effect.target, (key for key, role in roles.items() if role.side == side))
            case Kill():
                state.record_death(effect.target, effect.cause)
            case Disenfranchise():
                state.disenfranchised |= {effect.target}
            case EndDay():
                state.is_day_ended = True
            case _:
                raise TypeError(f"The role {state.roles[seat]!r} returned {effect!r}, which is not an effect.")


def compute_night_deaths(effects: Sequence[NightEffect], options: Options) -> dict[int, Cause]:
    """Return the cause of death by seat. A `target` of 0 is nobody."""
    deaths: dict[int, Cause] = {}
    for effect in effects:
        seat = effect.target
        if type(effect) is Poison and seat:
            deaths[seat] = "poison"
        elif type(effect) is Attack and seat:
            rescues = {type(other) for other in effects if other.target == seat} & {Protect, Heal}
            if not rescues or (len(rescues) == 2 and options.protected_and_saved_dies):
                deaths.setdefault(seat, "knife")
    return deaths
