"""The deaths that a public event announces."""

from werewolf.rules import Event


def list_dead_seats(event: Event) -> list[int]:
    """Return the seats whose death `event` announces."""
    if event["kind"] == "dawn":
        return event["dead"]
    if event["kind"] == "exile":
        return [event["seat"]] if event["seat"] else []
    if event["kind"] == "shot":
        return [event["target"]]
    if event["kind"] == "duel":
        return [event["target"] if event["wolf"] else event["seat"]]
    if event["kind"] == "self_destruct":
        return [seat for seat in (event["seat"], event.get("target")) if seat]
    return []
