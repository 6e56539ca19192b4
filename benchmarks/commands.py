"""The CPU time and peak memory of commands and bulk operations, at a usual size and at ten times that size.

    python -m benchmarks.commands [--only NAME ...] [--seed 1] [--json]

Each operation runs in a forked process in which Django is already set up, so the CPU time includes the modules that it
imports but not the start-up, which `benchmarks.startup` measures. The peak is that process's whole resident memory.
"""

import argparse
import json
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

import moontable
from benchmarks import generated_inputs
from benchmarks.load.site import create_temporary_site
lazy from league.accounts.models import Account
lazy from league.accounts.services import create_account, delete_account
lazy from league.leagues.models import League
lazy from league.leagues.services import create_league
lazy from league.ratings.services import void_game
lazy from league.site.league_deletion import delete_league
lazy from league.tables.models import Seat
lazy from werewolf.web.services import create_table

SCALES = (1, 10)
# The sizes at scale 1.
STORED_GAME_COUNT = 100
LESSON_COUNT = 1000
RESULT_COUNT = 5
SIMULATED_GAME_COUNT = 10
TRANSCRIPT_COUNT = 100
PHOTO_MEGAPIXELS = 4.8
LEAGUE_SETTINGS = {"werewolf": {"lineup": "textbook", "night_pause": 0, "death_pause": 0, "bot_delay": 0}}

type Figures = dict[str, float]


class Workload:
    """A league whose games all seat one member, and the input files. Each scale has its own."""

    def __init__(self, scale: int, seed: int, directory: Path) -> None:
        self.scale, self.seed, self.directory = scale, seed, directory
        self.slug, self.member_name, self.operator_name = f"club-{scale}", f"member{scale}", f"operator{scale}"

    def create_inputs(self) -> None:
        rng, member = Random(self.seed), create_account(self.member_name)
        operator = create_account(self.operator_name, operator=True)
        league = create_league(self.slug, owner=operator, game_settings=LEAGUE_SETTINGS)
        with transaction.atomic():  # Inside a transaction, bots play their whole game at once.
            for _ in range(STORED_GAME_COUNT * self.scale):
                create_table(None, league=self.slug, human_seat=0, deal={"seed": str(rng.getrandbits(64))})
        Seat.objects.filter(game__league=league, number=1).update(player=member.player, owner=member, bot="")
        self.run_command("bid", "selftest", "--seed", self.seed, "--transcript", self.directory / "transcripts")
        files = {
            "lessons": generated_inputs.create_lessons_file(rng, LESSON_COUNT * self.scale),
            "results": generated_inputs.create_results_file(rng, RESULT_COUNT * self.scale),
            "photo": generated_inputs.create_photo_file(PHOTO_MEGAPIXELS * self.scale),
            "transcripts": (self.directory / "transcripts").read_bytes() * TRANSCRIPT_COUNT * self.scale,
        }
        for name, content in files.items():
            (self.directory / name).write_bytes(content)

    def list_operations(self) -> dict[str, Callable[[], object]]:
        """In the order in which they must run: some read the output of an earlier one."""
        slug, directory, run = self.slug, self.directory, self.run_command
        simulation = ("--games", SIMULATED_GAME_COUNT * self.scale, "--seed", self.seed, "--workers", 1)
        return {
            "records_export": lambda: run("records", "export", slug, directory / "records", "--players"),
            "records_check": lambda: run("records", "check", directory / "records"),
            "knowledge_learn": lambda: run("knowledge", "learn", slug, directory / "records"),
            "knowledge_import": lambda: run("knowledge", "import", slug, directory / "lessons"),
            "knowledge_export": lambda: run("knowledge", "export", slug, directory / "exported"),
            "results_import": lambda: self.upload_file(reverse("results-import", args=[slug]), "results"),
            "standings_export": lambda: self.download_file(reverse("league-standings-csv", args=[slug])),
            "avatar_upload": lambda: self.upload_file("/avatar/", "photo"),
            "account_export": lambda: self.download_file(reverse("account-export")),
            "backup": lambda: run("backup", directory / "backup"),
            "restore": lambda: run("restore", directory / "backup"),
            "void_first_game": lambda: void_game(
                self.get_league().games.earliest("ended_at"), self.get_operator(), "-"
            ),
            "account_deletion": lambda: delete_account(self.get_member(), self.get_operator()),
            "league_deletion": lambda: delete_league(self.get_league(), self.get_operator()),
            "evolve": lambda: run("evolve", f"training-{self.scale}", *simulation),
            "duel": lambda: run("duel", "builtin", "textbook", *simulation),
            "simulate_game": self.simulate_games,
            "bid_verify": lambda: run("bid", "verify", directory / "transcripts"),
        }

    def get_league(self) -> League:
        return League.objects.get(slug=self.slug)

    def get_member(self) -> Account:
        return Account.objects.get(username=self.member_name)

    def get_operator(self) -> Account:
        return Account.objects.get(username=self.operator_name)

    def run_command(self, *arguments: object) -> None:
        call_command(*map(str, arguments))

    def upload_file(self, path: str, name: str) -> None:
        file = SimpleUploadedFile(name, (self.directory / name).read_bytes())
        if (status := create_browser(self.get_operator()).post(path, {"file": file}).status_code) != 302:
            raise RuntimeError(f"POST {path} gave status {status}.")

    def download_file(self, path: str) -> None:
        if (status := create_browser(self.get_member()).get(path).status_code) != 200:
            raise RuntimeError(f"GET {path} gave status {status}.")

    def simulate_games(self) -> None:
        for index in range(SIMULATED_GAME_COUNT * self.scale):
            players = {seat: moontable.player("builtin", index * 9 + seat) for seat in range(1, 10)}
            moontable.simulate_game(players, seed=self.seed + index)


def create_browser(account: Account) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(account)
    return client


def measure_in_child(operation: Callable[[], object]) -> Figures:
    connection.close()  # A connection must not be shared with a forked process.
    if not (process_id := os.fork()):
        exit_status = 1
        try:
            with Path(os.devnull).open("w") as null_output, redirect_stdout(null_output):
                operation()
            exit_status = 0
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(exit_status)
    _, wait_status, usage = os.wait4(process_id, 0)
    if wait_status:
        raise SystemExit("An operation failed.")
    return {"cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2), "peak_mb": round(usage.ru_maxrss / 1024)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    result: dict[str, dict[str, Figures]] = {}
    with create_temporary_site():
        for scale in SCALES:
            with TemporaryDirectory() as directory:
                workload = Workload(scale, options.seed, Path(directory))
                measure_in_child(workload.create_inputs)
                for name, operation in workload.list_operations().items():
                    if not options.only or name in options.only:
                        result.setdefault(name, {})[f"x{scale}"] = measure_in_child(operation)
                        print(f"{name}: {result[name]}", file=sys.stderr)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
