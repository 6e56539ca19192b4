"""Dealing roles to a new game, and re-dealing the hidden roles of a running one."""

from league.errors import ServiceError
from werewolf.rules.deaths import DEATH_PHASES, get_death_actions
from werewolf.rules.events import EVERYONE, AddressedEvent, RoleEvent
from werewolf.rules.night import open_role_turns
from werewolf.rules.outcome import find_winner
from werewolf.rules.pack import PACK_PHASE, start_picks
from werewolf.rules.state import State, Turn


def create_role_events(state: State) -> list[AddressedEvent]:
    """Return the first events of a game: one for each seat, in seat order."""
    events: list[AddressedEvent] = []
    for seat in state.board.seats:
        event: RoleEvent = {"day": 1, "kind": "role", "seat": seat, "role": state.roles[seat]}
        if seat in state.pack:
            event["pack"] = state.pack
        events.append((1 << seat, event))
    return events


def redeal_roles(state: State, roles: dict[int, str]) -> None:
    """Replace the roles of `state` in place. See `Game.redeal`."""
    state.board.validate_deal(roles)
    old_roles, old_wolves = state.roles, state.list_living_wolves()
    state.assign_roles(roles)
    _validate_public_consistency(state)

    new_seats = _map_seats_by_role(old_roles, roles)
    state.memory = {(new_seats[seat], key): value for (seat, key), value in state.memory.items()}
    state.acted_seats = tuple(new_seats[seat] for seat in state.acted_seats)
    _rewrite_private_events(state)
    if state.phase == "night":
        _reopen_night_turns(state, old_roles, is_pack_changed=state.list_living_wolves() != old_wolves)
    elif state.phase in DEATH_PHASES:
        for seat, turn in state.turns.items():
            state.turns[seat] = Turn(turn.id, turn.phase, get_death_actions(state, seat))


def _validate_public_consistency(state: State) -> None:
    if state.over or find_winner(state):
        raise ServiceError("bad_roles", "With these `roles` the game would be over already.")
    conflicts = [seat for seat, possible_roles in state.disclosures if state.roles[seat] not in possible_roles]
    for seat, fate in state.fates.items():
        if fate.cause == "exile" and state.definitions[seat].prevent_exile(state, seat):
            conflicts.append(seat)
    if conflicts:
        seat = conflicts[0]
        raise ServiceError("bad_roles", f"`roles` makes seat {seat} {state.roles[seat]}, which public events rule out.")


def _map_seats_by_role(old_roles: dict[int, str], new_roles: dict[int, str]) -> dict[int, int]:
    """Return, for each seat, the seat that now has its old role. A seat whose role is unchanged maps to itself."""
    changed_seats = [seat for seat in sorted(old_roles) if old_roles[seat] != new_roles[seat]]
    sources, destinations = (sorted(changed_seats, key=roles.__getitem__) for roles in (old_roles, new_roles))
    return {seat: seat for seat in old_roles} | dict(zip(sources, destinations, strict=True))


def _rewrite_private_events(state: State) -> None:
    """A seat whose `role` event changes is removed from the audience of its later private events."""
    role_events = create_role_events(state)
    changed_mask = sum(new[0] for new, old in zip(role_events, state.events, strict=False) if new != old)
    state.events = role_events + [
        entry if entry[0] == EVERYONE else (entry[0] & ~changed_mask, entry[1])
        for entry in state.events[len(role_events) :]
    ]


def _reopen_night_turns(state: State, old_roles: dict[int, str], is_pack_changed: bool) -> None:
    pending_roles = [old_roles[seat] for seat, turn in state.turns.items() if turn.phase != PACK_PHASE]
    for seat, turn in list(state.turns.items()):
        if is_pack_changed or turn.phase != PACK_PHASE:
            del state.turns[seat]
            state.turn_counts[seat] -= 1
    state.background_seats = frozenset()
    open_role_turns(state, dict.fromkeys([*pending_roles, *state.night_stage]))
    if not state.night_stage:  # The last stage has ended, so every turn blocks the night's resolution.
        state.background_seats = frozenset()
    if is_pack_changed and state.pack_order:
        start_picks(state)
