"""A round of speeches: in the election, by day, after a tie, or as last words."""

from functools import cache

from werewolf.rules.events import EVERYONE, Occasion, SpeechEvent
from werewolf.rules.moves import Reply
from werewolf.rules.state import State, Turn


def start_speeches(state: State, order: list[int], phase: str, occasion: Occasion) -> None:
    state.occasion = occasion
    state.phase = phase
    state.order = order
    state.emit_public({"day": state.day, "kind": "order", "seats": order, "occasion": occasion})
    _open_speech_turn(state, order)


def resume_speeches(state: State, phase: str, order: list[int], speakers: list[int]) -> None:
    """Continue an interrupted round with `speakers`, skipping those who died in the interruption."""
    state.phase, state.order = phase, order
    _open_speech_turn(state, [seat for seat in speakers if state.occasion == "last_words" or seat in state.alive])


def _open_speech_turn(state: State, speakers: list[int]) -> None:
    state.speakers = speakers
    if speakers:
        seat = speakers[0]
        state.waiting_for = [seat]
        turn_id = state.turn_counts[seat] = state.turn_counts[seat] + 1
        state.turns[seat] = _get_speech_turn(turn_id, state.phase)


@cache
def _get_speech_turn(turn_id: int, phase: str) -> Turn:
    """Speech turns differ only in these two values, so all games share them."""
    return Turn(turn_id, phase, {"speech": {}}, _handle_speech)


def _handle_speech(state: State, seat: int, reply: Reply) -> None:
    event: SpeechEvent = {
        "day": state.day,
        "kind": "speech",
        "seat": seat,
        "text": reply.text,
        "occasion": state.occasion,
        "claims": [],
    }
    if reply.text:  # Unless the move has its own `claims`, the missing key tells listeners to parse the text.
        del event["claims"]
    if reply.annotations:
        event.update(reply.annotations)  # type: ignore[typeddict-item]
    state.events.append((EVERYONE, event))
    _open_speech_turn(state, state.speakers[1:])
