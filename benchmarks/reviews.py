"""Measures the CPU time and storage size of reviewing a finished game.

    python -m benchmarks.reviews [--games 100]

Nine-AI games are played at real tables on a temporary SQLite site, then reviewed as the worker would. Prints JSON.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable

import django


def measure_cpu_ms(function: Callable[[], object]) -> float:
    started_at = time.process_time()
    function()
    return round(1000 * (time.process_time() - started_at), 1)


def measure_reviews(games: int) -> dict[str, float]:
    from django.test import Client
    from django.urls import reverse

    from league.database_setup import prepare_database
    from league.tables.live.command_processor import command_processor
    from league.tables.models import Game
    from werewolf.knowledge.models import Generation, Review
    from werewolf.knowledge.services.reviews import process_due_reviews
    from werewolf.web.services import create_table

    def review_all() -> None:
        while process_due_reviews():
            pass

    def play_game() -> Game:
        game = create_table(None, human_seat=0, pace="instant")
        while Game.objects.filter(status=Game.Status.RUNNING).exists():
            command_processor.process_due_games(time.time())
        return game

    def measure_page_ms(route: str, argument: object) -> float:
        url = reverse(route, args=[argument])
        assert client.get(url).status_code == 200
        return statistics.median(measure_cpu_ms(lambda: client.get(url)) for _ in range(9))

    prepare_database()
    client = Client(HTTP_HOST="localhost")
    for _ in range(games):
        play_game()
    batched_ms = measure_cpu_ms(review_all) / games
    single_ms = []
    for _ in range(9):
        game = play_game()
        single_ms.append(measure_cpu_ms(review_all))
    return {
        "review_cpu_ms_in_a_backlog": round(batched_ms, 1),
        "review_cpu_ms_alone": statistics.median(single_ms),
        "report_bytes": round(statistics.fmean(len(review.packed) for review in Review.objects.all())),
        "generation_bytes": len(Generation.objects.latest("number").packed),
        "replay_page_cpu_ms": measure_page_ms("werewolf-replay", game.pk),
        "coach_page_cpu_ms": measure_page_ms("werewolf-review", game.pk),
        "evolution_page_cpu_ms": measure_page_ms("league-evolution", "open"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as data_directory:
        os.environ.update(MOONTABLE_DATA=data_directory, DATABASE_URL="", REDIS_URL="", OPENBLAS_NUM_THREADS="1")
        os.environ["DJANGO_SETTINGS_MODULE"] = "moontable.settings"
        django.setup()
        print(json.dumps(measure_reviews(games)))


if __name__ == "__main__":
    main()
