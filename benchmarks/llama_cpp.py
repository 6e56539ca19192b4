"""A whole game through `moontable serve`, with some seats on a real llama.cpp server. It is too slow for CI.

llama-server -m MODEL.gguf --port 9931 -c 8192 -np 1
python -m benchmarks.llama_cpp --url http://127.0.0.1:9931/v1 --seats 1 4 --json

It tests the protocol, not play.
"""

import argparse
import json
import sys
import time
from collections import Counter
from typing import Any

from benchmarks.llm import open_table
from benchmarks.load.site import create_temporary_site, run_server

# Replies with these problems are legal under the game's rules; only the stricter reply validation rejects them.
LEGAL_REPLY_PROBLEMS = ("", "indiscreet", "inconsistent")


def measure_game(options: argparse.Namespace) -> dict[str, Any]:
    from league.tables.models import Game
    from league.tables.selectors import read_stored_events
    from werewolf.llm.models import Call, LanguageModel

    LanguageModel.objects.create(
        name="local",
        provider="llama.cpp",
        url=options.url,
        seconds=options.seconds,
        context_tokens=options.context,
        writes_reviews=False,
    )
    players = {str(seat): "llm:local" for seat in options.seats}
    with run_server("--no-worker") as server:
        game = Game.objects.get(pk=open_table(server, players=players, language=options.language))
        while not game.over:
            time.sleep(5)
            game.refresh_from_db()
            print(f"{game.phase}: {Call.objects.count()} decisions", file=sys.stderr)
    calls = list(Call.objects.all())
    speeches = [event for _, event in read_stored_events(game) if event["kind"] == "speech"]
    return {
        "status": game.status,
        "roles": [game.deal["roles"][seat - 1] for seat in options.seats],
        "decisions": len(calls),
        "legal_as_sent": round(sum(call.problem in LEGAL_REPLY_PROBLEMS for call in calls) / len(calls), 3),
        "played_as_sent": round(sum(not call.problem for call in calls) / len(calls), 3),
        "first_problems": Counter(call.problem for call in calls if call.problem),
        "fallbacks": sum(bool(call.fallback) for call in calls),
        "cached_tokens_share": round(
            sum(call.cached_tokens for call in calls) / sum(call.prompt_tokens or 1 for call in calls), 3
        ),
        "speeches": [speech["text"] for speech in speeches if speech["seat"] in options.seats],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", required=True)
    parser.add_argument("--seats", type=int, nargs="+", default=[1, 4], choices=range(1, 10))
    parser.add_argument("--seconds", type=float, default=500, help="The time limit of one request.")
    parser.add_argument(
        "--context", type=int, default=8192, help="Tokens. A smaller context is faster on a slow machine."
    )
    parser.add_argument("--language", choices=["en", "zh"], default="en")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with create_temporary_site():
        result = measure_game(options)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
