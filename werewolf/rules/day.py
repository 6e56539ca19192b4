"""The day: the election on day one, dawn, the round of speeches and the exile."""

from werewolf.rules.deaths import open_badge_turn, process_announced_deaths
from werewolf.rules.election import start_election
from werewolf.rules.night import start_night
from werewolf.rules.outcome import end_if_stalemate
from werewolf.rules.polls import PollType, open_ballot
from werewolf.rules.resolver import apply_effects, compute_night_deaths
from werewolf.rules.speeches import start_speeches
from werewolf.rules.state import State


def start_round(state: State) -> None:
    """Start a night and schedule the day after it."""
    state.agenda.append((_start_day,))
    start_night(state)


def _start_day(state: State) -> None:
    state.night_deaths = compute_night_deaths(state.night_effects, state.options)
    state.is_day_ended = False
    state.agenda.append((_start_debate,))
    if state.day == 1 and state.options.sheriff:
        state.agenda.append((_announce_dawn,))
        start_election(state)
    else:
        _announce_dawn(state)


def _announce_dawn(state: State) -> None:
    deaths = state.night_deaths
    state.emit_public({"day": state.day, "kind": "dawn", "dead": sorted(deaths)})
    # A victim of night one may have died in the election already.
    if dead := [seat for seat in state.alive if seat in deaths]:
        for seat in dead:
            state.record_death(seat, deaths[seat])
        process_announced_deaths(state, dead, "night-hunter", has_last_words=state.day == 1)


def _start_debate(state: State) -> None:
    if end_if_stalemate(state, has_death=bool(state.night_deaths)):
        return
    state.agenda.append((_end_day, len(state.fates)))
    if state.is_day_ended:
        return
    state.agenda.append((_open_exile_ballot,))
    if sheriff := state.sheriff:
        # Drawn even if unused, so that later draws do not reveal whether the turn timed out.
        state.agenda.append((_start_directed_speeches, sheriff, state.chance.draw_direction()))
        state.open_public_turns([sheriff], "day-direct", {"direction": {}})
    else:
        start_speeches(state, state.chance.draw_speaking_order(state.alive), "day-speech", "day")


def _start_directed_speeches(state: State, sheriff: int, default_direction: str) -> None:
    direction = state.replies.pop(sheriff).text or default_direction
    state.emit_public({"day": state.day, "kind": "direction", "seat": sheriff, "direction": direction})
    circle = state.alive[::-1] if direction == "left" else state.alive
    start = circle.index(sheriff) + 1
    start_speeches(state, circle[start:] + circle[:start], "day-speech", "day")


def _open_exile_ballot(state: State) -> None:
    if state.is_day_ended:
        open_badge_turn(state)
    else:
        seats = state.list_enfranchised()
        open_ballot(state, _EXILE_POLL, 1, seats, seats)


def _exile_seat(state: State, seat: int | None) -> None:
    if state.is_day_ended:
        open_badge_turn(state)
    elif seat is None:
        state.emit_public({"day": state.day, "kind": "exile", "seat": None})
    elif effects := state.definitions[seat].prevent_exile(state, seat):
        apply_effects(state, seat, effects)
        state.record_disclosure(seat, [state.roles[seat]])
        state.emit_public({"day": state.day, "kind": "exile", "seat": None})
        open_badge_turn(state)
    else:
        state.emit_public({"day": state.day, "kind": "exile", "seat": seat})
        state.record_death(seat, "exile")
        process_announced_deaths(state, [seat], "day-hunter", has_last_words=True)


def _end_day(state: State, death_count_before_debate: int) -> None:
    if not end_if_stalemate(state, has_death=state.is_day_ended or len(state.fates) > death_count_before_debate):
        state.day += 1
        start_round(state)


_EXILE_POLL = PollType("exile", "vote", "day-vote", "day-speech", _exile_seat)
