"""The day actions that a role plays out of turn, during any seat's speech."""

from werewolf.rules.deaths import open_badge_turn, process_sudden_deaths
from werewolf.rules.resolver import apply_effects
from werewolf.rules.speeches import resume_speeches
from werewolf.rules.state import State


def play_day_action(state: State, seat: int, action: str, target: int) -> None:
    """Apply a validated action. If a seat dies or the day ends, the open speech turn is cancelled."""
    definitions, alive_before = state.board.roles, state.alive
    role = state.definitions[seat]
    apply_effects(state, seat, role.resolve_day_action(state, seat, action, target))
    fields = role.action_fields[action]
    state.record_disclosure(seat, (key for key in definitions if definitions[key].action_fields.get(action) == fields))

    dead = [other for other in alive_before if other in state.fates]
    if not dead and not state.is_day_ended:
        return
    speakers, state.speakers = state.speakers, []
    state.turns.clear()
    if not state.is_day_ended:
        state.agenda += (resume_speeches, state.phase, state.order, speakers), (open_badge_turn,)
    if dead:
        process_sudden_deaths(state, dead)
