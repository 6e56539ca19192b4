"""A poll of at most two ballots, for the sheriff or for an exile."""

from collections.abc import Callable
from typing import NamedTuple

from werewolf.rules.board import MAX_SEATS
from werewolf.rules.events import Poll
from werewolf.rules.speeches import start_speeches
from werewolf.rules.state import State

SHERIFF_VOTE_WEIGHT = 1.5
_SEAT_KEYS = tuple(map(str, range(MAX_SEATS + 1)))


class PollType(NamedTuple):
    name: Poll
    action: str
    ballot_phase: str
    runoff_speech_phase: str
    handle_result: Callable[[State, int | None], None]  # Receives the chosen seat, or None.


def open_ballot(state: State, poll: PollType, round_number: int, voters: list[int], candidates: list[int]) -> None:
    state.open_public_turns(voters, poll.ballot_phase, {poll.action: {"targets": [0, *candidates]}})
    state.agenda.append((_count_ballot, poll, round_number, voters, candidates))


def _count_ballot(state: State, poll: PollType, round_number: int, voters: list[int], candidates: list[int]) -> None:
    replies, sheriff = state.replies, state.sheriff
    votes = {}
    tally: dict[int, float] = {}
    for seat in voters:
        target = votes[_SEAT_KEYS[seat]] = replies.pop(seat).target
        if target:
            tally[target] = tally.get(target, 0) + (SHERIFF_VOTE_WEIGHT if seat == sheriff else 1)
    state.emit_public({"day": state.day, "kind": "ballots", "poll": poll.name, "round": round_number, "votes": votes})
    max_votes = max(tally.values()) if tally else 0
    leaders = [seat for seat in candidates if tally.get(seat) == max_votes]
    if len(leaders) > 1 and round_number == 1:
        state.emit_public({"day": state.day, "kind": "tie", "poll": poll.name, "seats": leaders})
        state.agenda.append((_open_runoff_ballot, poll, voters, leaders))
        if state.options.tie_speeches:
            start_speeches(state, leaders, poll.runoff_speech_phase, "runoff")
    else:
        poll.handle_result(state, leaders[0] if len(leaders) == 1 else None)


def _open_runoff_ballot(state: State, poll: PollType, voters: list[int], tied_seats: list[int]) -> None:
    # A seat can die during the runoff speeches.
    candidates = [seat for seat in tied_seats if seat in state.alive]
    tied_may_vote = state.options.tied_players_vote
    voters = [seat for seat in voters if seat in state.alive and (tied_may_vote or seat not in tied_seats)]
    if state.is_day_ended or not voters or not candidates:
        poll.handle_result(state, None)
    else:
        open_ballot(state, poll, 2, voters, candidates)
