"""A small Werewolf agent. Put your own ideas, or a model, into `Listener.act`.

MOONTABLE_TOKEN=… python examples/agent.py http://127.0.0.1:8000 [GAME_ID]    plays on a site, over REST
moontable duel python:examples.agent:Listener textbook --games 200            measures it, with no server
"""

import os
import sys
from collections import Counter
from random import Random
from typing import Any

import requests

type Json = dict[str, Any]


class Listener:
    """Targets the most accused seat, except seats known to be on its side."""

    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.suspicion: Counter[int] = Counter()
        self.allies: set[int] = set()

    def act(self, view: Json) -> Json:
        """`view["events"]` are those since the last call."""
        for event in view["events"]:
            self.observe_event(event)
        others = [seat for seat in view["alive"] if seat not in self.allies] or view["alive"]
        suspect = max(others, key=lambda seat: (self.suspicion[seat], self.rng.random()))
        action, limits = next(iter(view["turn"]["actions"].items()))
        match action:
            case "speech":
                text = f"我怀疑{suspect}号。" if view["language"] == "zh" else f"I suspect seat {suspect}."
                return {"action": action, "text": text}
            case "direction":
                return {"action": action, "text": "left"}
            case "witch_poison":
                return {"action": "witch_none"}
            case "sheriff_vote" | "pass_sheriff" | "protect":
                return {"action": action, "target": min(reversed(limits["targets"]), key=self.suspicion.__getitem__)}
        if targets := limits.get("targets"):
            return {"action": action, "target": suspect if suspect in targets else targets[0]}
        return {"action": action}

    def observe_event(self, event: Json) -> None:
        match event:
            case {"kind": "role", "seat": seat}:
                self.allies.update(event.get("pack", [seat]))
            case {"kind": "check", "target": target, "wolf": wolf}:
                self.suspicion[target] += 100 if wolf else -100
            case {"kind": "speech", "claims": claims}:
                self.suspicion.update(
                    claim["target"] for claim in claims if claim["kind"] == "suspect" or claim.get("wolf")
                )


def play_game(site: str, token: str, game_id: str = "") -> Json:
    """Join `game_id`, or create a game against AI players if it is empty. Returns the final view."""
    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {token}"

    def call_api(method: str, path: str, **options: Any) -> Json:
        response = session.request(method, f"{site}/api/v1/werewolf/games/{path}", timeout=70, **options)
        if not response.ok and not (
            response.status_code == 409 and path.endswith("actions/")
        ):  # 409: the turn has passed.
            sys.exit(response.text)
        return response.json()

    view = call_api("POST", f"{game_id}/join/") if game_id else call_api("POST", "", json={"pace": "instant"})
    player, unread_events = Listener(seed=0), []
    while view["status"] in ("waiting", "running"):
        unread_events += view["events"]
        if view["turn"]:
            move, unread_events = player.act({**view, "events": unread_events}), []
            call_api("POST", f"{view['id']}/actions/", json={**move, "turn": view["turn"]["id"]})
        view = call_api("GET", f"{view['id']}/", params={"after": view["n"], "wait": 45})
    return view


if __name__ == "__main__":
    final_view = play_game(sys.argv[1].rstrip("/"), os.environ["MOONTABLE_TOKEN"], *sys.argv[2:3])
    print(f"Seat {final_view['seat']}, {final_view['role']}. Winner: {final_view['winner']}. Game: {final_view['id']}")
