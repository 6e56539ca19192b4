"""Smoke test of an installed Moontable, using only its own dependencies."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import requests

import moontable

COMMAND = Path(sys.executable).with_name("moontable")
CHINESE = re.compile("[\u4e00-\u9fff]")


def run_command(*arguments: str) -> str:
    return subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def fetch(session: requests.Session, url: str, body: Any = None) -> requests.Response:
    response = session.request("GET" if body is None else "POST", url, json=body, timeout=120)
    assert response.ok, f"{url} gave {response.status_code}: {response.text[:300]}"
    return response


def play_werewolf(session: requests.Session, site: str) -> str:
    view = fetch(session, f"{site}/api/v1/werewolf/games/", {"pace": "instant", "language": "zh"}).json()
    game, player, unread_events = (
        f"{site}/api/v1/werewolf/games/{view['id']}/",
        moontable.player("builtin"),
        view["events"],
    )
    while view["status"] == "running":
        if view["turn"]:
            fetch(
                session,
                game + "actions/",
                {**player.act({**view, "events": unread_events}), "turn": view["turn"]["id"]},
            )
            unread_events = []
        view = fetch(session, f"{game}?after={view['n']}&wait=30").json()
        unread_events += view["events"]
    assert view["winner"]
    assert any(CHINESE.search(event.get("text") or "") for event in fetch(session, game).json()["events"])
    return view["id"]


def play_bidding(session: requests.Session, site: str) -> str:
    from bidding.rules.messages import seal_bid

    view = fetch(session, f"{site}/api/v1/bidding/games/", {"bot": "master", "min_think_seconds": 0}).json()
    game = f"{site}/api/v1/bidding/games/{view['id']}/"
    while view["status"] == "running":
        if turn := view["turn"]:
            if offer := turn["actions"].get("commit"):
                commit, reveal = seal_bid(offer["round"], offer["min_bid"], f"{offer['round']:032x}")
            fetch(session, game + "actions/", {**(commit if offer else reveal), "turn": turn["id"]})
        view = fetch(session, f"{game}?after={view['n']}&wait=30").json()
    assert view["winner"] and not view["forfeit"]
    return view["id"]


def check_pages(session: requests.Session, site: str, paths: list[str]) -> None:
    session.headers["Accept-Language"] = "zh-hans"
    pages = [fetch(session, site + path).text for path in paths]
    assert len(CHINESE.findall(pages[0])) > 50, "The front page is not translated."
    assert "\\u72fc" in fetch(session, f"{site}/jsi18n/").text, "The scripts are not translated."
    assets = {asset for page in pages for asset in re.findall(r'(?:src|href)="(/(?:static|bundles)/[^"?]+)', page)}
    assert {".css", ".js"} <= {Path(asset).suffix for asset in assets}
    for asset in assets:
        fetch(session, site + asset)


def main() -> None:
    assert Path(moontable.__file__).is_relative_to(sys.prefix)
    with subprocess.Popen([COMMAND, "serve", "--json", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            site, session = json.loads(server.stdout.readline())["address"], requests.Session()
            session.trust_env = False
            session.headers["Authorization"] = f"Bearer {run_command('token', 'newcomer').strip()}"
            games = [f"/werewolf/{play_werewolf(session, site)}/", f"/bidding/{play_bidding(session, site)}/"]
            check_pages(session, site, ["/", "/leagues/open/", "/admin/login/", "/api/schema/", "/healthz", *games])
        finally:
            server.terminate()
    duel = json.loads(run_command("duel", "builtin", "blank", "--games", "100", "--seed", "1", "--json"))
    assert duel["a_score"] > 0.5 and not duel["fallbacks"], f"The shipped knowledge seems to be missing: {duel}"


if __name__ == "__main__":
    main()
