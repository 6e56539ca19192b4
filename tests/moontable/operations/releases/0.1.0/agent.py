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

Json = dict[str, Any]


class Listener:
    """Goes for whoever has been accused most, and never for a seat that it knows to be on its side."""

    def __init__(self, seed: int) -> None:
        self.chance = Random(seed)
        self.suspicion: Counter[int] = Counter()
        self.friends: set[int] = set()

    def act(self, view: Json) -> Json:
        """`view["events"]` are those since the last call."""
        for event in view["events"]:
            self.hear(event)
        others = [seat for seat in view["alive"] if seat not in self.friends] or view["alive"]
        suspect = max(others, key=lambda seat: (self.suspicion[seat], self.chance.random()))
        action, limits = next(iter(view["turn"]["actions"].items()))
        match action:
            case "speech":
                text = f"我怀疑{suspect}号。" if view["language"] == "zh" else f"I suspect seat {suspect}."
                return {"action": action, "text": text}
            case "direction":
                return {"action": action, "text": "left"}
            case "witch_poison":
                return {"action": "witch_none"}
            case "sheriff_vote" | "pass_sheriff":
                return {"action": action, "target": min(reversed(limits["targets"]), key=self.suspicion.__getitem__)}
        if targets := limits.get("targets"):
            return {"action": action, "target": suspect if suspect in targets else targets[0]}
        return {"action": action}

    def hear(self, event: Json) -> None:
        match event:
            case {"kind": "role", "seat": seat}:
                self.friends.update(event.get("pack", [seat]))
            case {"kind": "check", "target": target, "wolf": wolf}:
                self.suspicion[target] += 100 if wolf else -100
            case {"kind": "speech", "claims": claims}:
                self.suspicion.update(
                    each["target"] for each in claims if each["kind"] == "suspect" or each.get("wolf")
                )


def play(site: str, token: str, game_id: str = "") -> Json:
    """Join a table, or else open one against eight AI players, and return the last view."""
    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {token}"

    def call(method: str, path: str, **options: Any) -> Json:
        reply = session.request(method, f"{site}/api/v1/werewolf/games/{path}", timeout=70, **options)
        if not reply.ok and not (reply.status_code == 409 and path.endswith("actions/")):  # 409: the turn has passed.
            sys.exit(reply.text)
        return reply.json()

    view = call("POST", f"{game_id}/join/") if game_id else call("POST", "", json={"pace": "instant"})
    player, unheard = Listener(seed=0), []
    while view["status"] in ("waiting", "running"):
        unheard += view["events"]
        if view["turn"]:
            move, unheard = player.act({**view, "events": unheard}), []
            call("POST", f"{view['id']}/actions/", json={**move, "turn": view["turn"]["id"]})
        view = call("GET", f"{view['id']}/", params={"after": view["n"], "wait": 45})
    return view


if __name__ == "__main__":
    last = play(sys.argv[1].rstrip("/"), os.environ["MOONTABLE_TOKEN"], *sys.argv[2:3])
    print(f"Seat {last['seat']}, {last['role']}. Winner: {last['winner']}. Game: {last['id']}")
