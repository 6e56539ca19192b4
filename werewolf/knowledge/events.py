"""Queries on game events that reviews and prompts share."""

from collections.abc import Sequence

from werewolf.rules import Event


def get_final_roles(events: Sequence[Event]) -> dict[int, str]:
    """Return each seat's role from the `game_over` event, which must be last in `events`."""
    last_event = events[-1]
    if last_event["kind"] != "game_over":
        raise ValueError(f"The last event is {last_event['kind']!r}; expected 'game_over'.")
    return {int(seat): role for seat, role in last_event["roles"].items()}
