"""The night: the stages of the board's `night_order` in sequence. Their effects are resolved when the day starts."""

from collections.abc import Iterable

from werewolf.rules.board import PACK
from werewolf.rules.moves import Reply
from werewolf.rules.pack import settle_victim, start_picks
from werewolf.rules.resolver import apply_effects
from werewolf.rules.state import State


def start_night(state: State) -> None:
    """`alive` does not change until dawn, when the deaths are announced."""
    state.victim = 0
    state.night_effects = state.acted_seats = ()
    state.emit_public({"day": state.day, "kind": "night"})
    _start_stage(state, 0)


def open_role_turns(state: State, role_keys: Iterable[str]) -> None:
    """Open the night turn of each living holder of `role_keys` that has not acted tonight."""
    for key in role_keys:
        if key == PACK:
            continue
        role = state.board.roles[key]
        for seat in state.seats_by_role[key]:
            if (
                seat not in state.fates
                and seat not in state.acted_seats
                and (actions := role.get_night_actions(state, seat))
            ):
                state.open_turn(seat, role.night_phase or "night", actions, _handle_role_turn)
                state.turns[seat].target = state.victim
                if not role.blocks_next_stage and seat not in state.pack:
                    state.background_seats |= {seat}


def _start_stage(state: State, index: int) -> None:
    stage = state.night_stage = state.board.night_order[index]
    state.start_pause("night", "hunt" if PACK in stage else "night")
    open_role_turns(state, stage)
    if PACK in stage:
        start_picks(state)
    state.agenda.append((_end_stage, index))


def _end_stage(state: State, index: int) -> None:
    has_pack = PACK in state.night_stage
    if has_pack:
        settle_victim(state)
    if index + 1 < len(state.board.night_order):
        _start_stage(state, index + 1)
        return
    if has_pack and not state.windowed:  # A paced night always ends with the `night` pause, which sets its length.
        state.start_pause("night", "night")
    state.night_stage = ()
    state.background_seats = frozenset()


def _handle_role_turn(state: State, seat: int, reply: Reply) -> None:
    state.acted_seats += (seat,)
    if state.background_seats:
        state.background_seats -= {seat}
    if reply.action:
        role = state.definitions[seat]
        apply_effects(state, seat, role.resolve_night_action(state, seat, reply.action, reply.target))
