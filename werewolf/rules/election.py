"""The sheriff's election, held on day one before the first night's deaths are announced."""

from werewolf.rules.polls import PollType, open_ballot
from werewolf.rules.speeches import start_speeches
from werewolf.rules.state import State


def start_election(state: State) -> None:
    state.open_public_turns(state.alive, "day-sheriff-run", {"sheriff_run": {}, "sheriff_not": {}})
    state.agenda.append((_announce_candidates,))


def _announce_candidates(state: State) -> None:
    candidates = _collect_seats_that_chose(state, "sheriff_run")
    state.emit_public({"day": state.day, "kind": "candidates", "seats": candidates})
    if not candidates:
        _announce_sheriff(state, None)
        return
    state.agenda.append((_open_withdrawal_turns, candidates))
    start_speeches(state, state.chance.draw_speaking_order(candidates), "day-sheriff-speech", "sheriff")


def _open_withdrawal_turns(state: State, candidates: list[int]) -> None:
    if state.is_day_ended:
        _announce_sheriff(state, None)
        return
    living_candidates = [seat for seat in candidates if seat in state.alive]
    state.open_public_turns(living_candidates, "day-sheriff-quit", {"sheriff_stay": {}, "sheriff_quit": {}})
    state.agenda.append((_announce_withdrawals, living_candidates))


def _announce_withdrawals(state: State, candidates: list[int]) -> None:
    withdrawn = _collect_seats_that_chose(state, "sheriff_quit")
    state.emit_public({"day": state.day, "kind": "withdrawn", "seats": withdrawn})
    remaining = [seat for seat in candidates if seat not in withdrawn]
    voters = [seat for seat in state.alive if seat not in candidates]
    if len(remaining) > 1 and voters:
        open_ballot(state, _SHERIFF_POLL, 1, voters, remaining)
    else:
        _announce_sheriff(state, remaining[0] if len(remaining) == 1 else None)


def _collect_seats_that_chose(state: State, action: str) -> list[int]:
    return [seat for seat in state.waiting_for if state.replies.pop(seat).action == action]


def _announce_sheriff(state: State, seat: int | None) -> None:
    state.sheriff = seat
    state.order = []
    state.emit_public({"day": state.day, "kind": "sheriff", "seat": seat})


_SHERIFF_POLL = PollType("sheriff", "sheriff_vote", "day-sheriff-vote", "day-sheriff-speech", _announce_sheriff)
