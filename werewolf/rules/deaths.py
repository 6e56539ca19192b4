"""What follows a death: the win check, last words, the `hunter` turn and the badge."""

from werewolf.rules.outcome import end_if_won
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role
from werewolf.rules.speeches import start_speeches
from werewolf.rules.state import State

DEATH_PHASES = ("night-hunter", "day-hunter")


def process_announced_deaths(state: State, dead: list[int], phase: str, has_last_words: bool) -> None:
    """Continue after the deaths of a dawn or an exile. `phase` is that of their `hunter` turns."""
    if end_if_won(state):
        return
    if state.sheriff:
        state.agenda.append((open_badge_turn,))
    if has_last_words and state.options.last_words:
        state.agenda.append((_open_death_turns, dead, phase))
        start_speeches(state, dead, "last-words", "last_words")
    else:
        _open_death_turns(state, dead, phase)


def process_sudden_deaths(state: State, dead: list[int]) -> None:
    """Continue after a shot or an out-of-turn action. There are no last words, and the caller passes the badge."""
    if end_if_won(state):
        return
    if state.board.death_turn_after_every_death:
        _open_death_turns(state, dead, state.phase if state.phase in DEATH_PHASES else "day-hunter")
    else:
        state.start_pause(state.phase, "death")


def get_death_actions(state: State, seat: int) -> Actions:
    return {"hunter": {"targets": [0, *state.alive] if _can_shoot(state, seat, state.definitions[seat]) else [0]}}


def _can_shoot(state: State, seat: int, role: Role) -> bool:
    # A seat that is killed during the election can also have an unannounced cause of death from night one.
    cause = state.fates[seat].cause
    return role.can_shoot(cause) and role.can_shoot(state.night_deaths.get(seat, cause))


def _open_death_turns(state: State, dead: list[int], phase: str) -> None:
    """Every seat in `dead` gets the turn, armed or not, so that having it reveals nothing."""
    state.start_pause(phase, "death")
    for seat in dead:
        state.open_turn(seat, phase, get_death_actions(state, seat))
    for seat in reversed(dead):
        state.agenda.append((_fire_shot, seat))


def _fire_shot(state: State, seat: int) -> None:
    target = state.replies.pop(seat).target
    if not target:
        return
    shooter_roles = [key for key, role in state.board.roles.items() if _can_shoot(state, seat, role)]
    # Since the reply, another shot may have killed `target`, or a re-deal may have disarmed `seat`.
    if target in state.alive and state.roles[seat] in shooter_roles:
        state.emit_public({"day": state.day, "kind": "shot", "seat": seat, "target": target})
        state.record_disclosure(seat, shooter_roles)
        state.record_death(target, "shot")
        process_sudden_deaths(state, [target])


def open_badge_turn(state: State) -> None:
    """If the sheriff can no longer hold the badge, let it name a successor."""
    sheriff = state.sheriff
    if sheriff and (sheriff in state.fates or sheriff in state.disenfranchised):
        actions: Actions = {"pass_sheriff": {"targets": [0, *state.list_enfranchised()]}}
        state.open_public_turns([sheriff], "sheriff-pass", actions)
        state.agenda.append((_pass_badge, sheriff))


def _pass_badge(state: State, sheriff: int) -> None:
    state.sheriff = state.replies.pop(sheriff).target or None
    state.emit_public({"day": state.day, "kind": "sheriff", "seat": state.sheriff, "previous": sheriff})
