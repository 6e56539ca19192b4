"""Whether a spectator can tell from timing that the one slow person at a shared table is a wolf.

    python -m benchmarks.night_timing --json
    python -m benchmarks.night_timing --checkout DIRECTORY     another release, which has its own `.venv`

Each table has two accounts and seven AI seats. One account answers at once. The other is slow in every role. For the
first night, the observer records WebSocket frames, long polls, response times and changes of the table's page and the
home page. It selects and fits a classifier on half of the tables, and is scored on the rest. An AUC of 0.5 is chance.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import httpx
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

# A tenth of the defaults, except `night_window`, whose minimum is 3. A release ignores the settings that it lacks.
LEAGUE_SETTINGS = {"pack_window": 6, "night_window": 3, "night_pause": 0.7}
SLOW_DELAY_SECONDS = (2, 5)
POLL_INTERVAL_SECONDS = 1
HOME_POLL_INTERVAL_SECONDS = 0.25
GAMES_PATH = "/api/v1/werewolf/games/"
FORM_TOKEN_PATTERN = re.compile(r"\b[A-Za-z0-9]{32,64}\b")  # CSRF tokens and idempotency keys.
SERIES_NAMES = ("frame", "long_poll", "view_change", "page_change", "featured")
FOLD_COUNT = 5
BOOTSTRAP_SAMPLE_COUNT = 2000

type Tokens = dict[str, str]
type Scorer = Callable[[np.ndarray], np.ndarray]
type Fitter = Callable[[np.ndarray, np.ndarray], Scorer]


@contextmanager
def run_site(checkout: Path | None) -> Iterator[tuple[str, Tokens]]:
    """Yield a new site's URL and tokens. This uses only commands that every release has."""
    command = [str(checkout.resolve() / ".venv/bin/python") if checkout else sys.executable, "-m", "moontable"]
    with tempfile.TemporaryDirectory(prefix="moontable-benchmark-") as data_directory:
        environment = os.environ | {"MOONTABLE_DATA": data_directory} | ({"PYTHONPATH": ""} if checkout else {})
        options = {"cwd": checkout, "env": environment, "text": True}
        tokens = {
            name: subprocess.check_output([*command, "token", name], **options).strip()
            for name in ("slow", "prompt", "observer")
        }
        statement = f"League.objects.update(game_settings={ {'werewolf': LEAGUE_SETTINGS} })"
        subprocess.check_output([*command, "shell", "-c", statement], **options)
        serve_command = [*command, "serve", "--json", "--port", "0", "--no-worker"]
        with subprocess.Popen(serve_command, stdout=subprocess.PIPE, **options) as server:
            try:
                yield json.loads(server.stdout.readline())["address"], tokens
            finally:
                server.kill()


def create_client(url: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=url, timeout=90, trust_env=False, verify=False)  # The URL is plain HTTP.


def is_night(view: dict[str, Any]) -> bool:
    return view["status"] == "running" and view["phase"].startswith("night")


class TableTrial:
    """The first night of one table."""

    def __init__(self, url: str, tokens: Tokens, rng: Random) -> None:
        self._url, self._rng, self._observer_rng = url, rng, Random(rng.random())
        self._headers = {name: {"Authorization": f"Bearer {token}"} for name, token in tokens.items()}
        self.game_id = ""
        self.is_slow_wolf = False
        # Monotonic times, by a name in `SERIES_NAMES`.
        self.series: defaultdict[str, list[float]] = defaultdict(list)
        self._latencies: list[tuple[float, float]] = []
        self._started_at = self._ended_at = 0.0

    async def run(self) -> None:
        async with create_client(self._url) as self._client:
            self.game_id = (await self._post("prompt", "", {"open_seats": 1, "rated": False}))["id"]
            async with self._connect(None) as socket, asyncio.TaskGroup() as group:
                await socket.recv()
                frames_task = group.create_task(self._record_frames(socket))
                await self._post("slow", f"{self.game_id}/join/", {})
                tasks = [
                    group.create_task(coroutine)
                    for coroutine in (
                        self._play("slow", self._rng.uniform(*SLOW_DELAY_SECONDS)),
                        self._play("prompt", 0),
                        self._record_long_polls(),
                        self._record_changes("view_change", f"{GAMES_PATH}{self.game_id}/", self._headers["observer"]),
                        self._record_changes("page_change", f"/werewolf/{self.game_id}/", {}),
                    )
                ]
                await frames_task
                await asyncio.sleep(POLL_INTERVAL_SECONDS)  # The polls observe the end of the night too.
                for task in tasks:
                    task.cancel()
            await self._post("prompt", f"{self.game_id}/abort/", {})

    def compute_features(self) -> dict[str, float]:
        features = {"night_seconds": self._ended_at - self._started_at}
        for name in SERIES_NAMES:
            times = [at - self._started_at for at in self.series[name]]
            night_times = [at for at in times if at < features["night_seconds"]] or [0]
            features |= {f"{name}_count": len(times), f"{name}_last": max(times, default=0)}
            features |= {f"{name}_last_at_night": night_times[-1], f"{name}_mean_at_night": np.mean(night_times)}
        latencies = [latency for latency, _at in self._latencies]
        max_latency, max_latency_at = max(self._latencies)
        features |= {"latency_median": np.median(latencies), "latency_mean": np.mean(latencies)}
        return features | {"latency_max": max_latency, "latency_max_at": max_latency_at - self._started_at}

    def _connect(self, account_name: str | None) -> connect:
        socket_url = f"{self._url.replace('http', 'ws', 1)}/ws/werewolf/{self.game_id}/"
        return connect(socket_url, additional_headers=self._headers.get(account_name), proxy=None, open_timeout=90)

    async def _post(self, account_name: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        response = await self._client.post(GAMES_PATH + path, json=body, headers=self._headers[account_name])
        return response.raise_for_status().json()

    async def _play(self, account_name: str, delay_seconds: float) -> None:
        """Wait `delay_seconds` before the night's first move."""
        answered_turn_id = None
        async with self._connect(account_name) as socket:
            async for frame in socket:
                view = json.loads(frame)
                if account_name == "slow" and view.get("role") == "wolf":
                    self.is_slow_wolf = True
                if view.get("turn") and view["type"] != "error" and is_night(view):
                    if view["turn"]["id"] == answered_turn_id:
                        continue
                    await asyncio.sleep(delay_seconds if answered_turn_id is None else 0)
                    answered_turn_id = view["turn"]["id"]
                    action, offer = self._rng.choice(list(view["turn"]["actions"].items()))
                    fields = {"target": self._rng.choice(offer["targets"])} if "targets" in offer else {}
                    await socket.send(json.dumps({"turn": answered_turn_id, "action": action, **fields}))

    async def _record_frames(self, socket: ClientConnection) -> None:
        async for frame in socket:
            view, now = json.loads(frame), time.monotonic()
            if view.get("status") == "running":
                self._started_at = self._started_at or now
                self.series["frame"].append(now)
                if not is_night(view):
                    self._ended_at = now
                    return
        raise ConnectionError(f"The socket of game {self.game_id} closed during the night.")

    async def _record_long_polls(self) -> None:
        after = 0
        while True:
            query, headers = {"after": after, "wait": 60}, self._headers["observer"]
            response = await self._client.get(f"{GAMES_PATH}{self.game_id}/", params=query, headers=headers)
            after = response.raise_for_status().json()["n"]
            self.series["long_poll"].append(time.monotonic())

    async def _record_changes(self, series_name: str, path: str, headers: dict[str, str]) -> None:
        previous_body = None
        while True:
            sent_at = time.monotonic()
            response = (await self._client.get(path, headers=headers)).raise_for_status()
            self._latencies.append((time.monotonic() - sent_at, sent_at))
            body = FORM_TOKEN_PATTERN.sub("", response.text)
            if previous_body not in (None, body):
                self.series[series_name].append(sent_at)
            previous_body = body
            await asyncio.sleep(POLL_INTERVAL_SECONDS * self._observer_rng.uniform(0.5, 1.5))


async def run_trials(url: str, tokens: Tokens, table_count: int, parallel_count: int, seed: int) -> list[TableTrial]:
    trials = [TableTrial(url, tokens, Random(f"{seed} {index}")) for index in range(table_count)]
    pending_trials, running_trials = iter(trials), set[TableTrial]()

    async def run_pending_trials(start_delay_seconds: float) -> None:
        await asyncio.sleep(start_delay_seconds)
        for trial in pending_trials:
            running_trials.add(trial)
            await trial.run()
            running_trials.remove(trial)

    async def record_featured_games() -> None:
        async with create_client(url) as client:
            while True:
                page = (await client.get("/")).raise_for_status().text
                for trial in running_trials:
                    if trial.game_id and trial.game_id in page:
                        trial.series["featured"].append(time.monotonic())
                await asyncio.sleep(HOME_POLL_INTERVAL_SECONDS)

    async with asyncio.TaskGroup() as group:
        home_task = group.create_task(record_featured_games())
        await asyncio.gather(*(run_pending_trials(10 * index / parallel_count) for index in range(parallel_count)))
        home_task.cancel()
    return trials


def compute_auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """Return the probability that a wolf's table scores above another table. A tie counts half."""
    return float((1 + np.sign(scores[labels, None] - scores[None, ~labels]).mean()) / 2)


def fit_single_feature(index: int, features: np.ndarray, labels: np.ndarray) -> Scorer:
    sign = np.sign(compute_auc(features[:, index], labels) - 0.5)
    return lambda new_features: sign * new_features[:, index]


def fit_ridge(penalty: float, features: np.ndarray, labels: np.ndarray) -> Scorer:
    gram_matrix = features.T @ features + penalty * np.eye(features.shape[1])
    weights = np.linalg.solve(gram_matrix, features.T @ (labels - labels.mean()))
    return lambda new_features: new_features @ weights


def fit_nearest_neighbours(neighbour_count: int, features: np.ndarray, labels: np.ndarray) -> Scorer:
    def score_tables(new_features: np.ndarray) -> np.ndarray:
        distances = np.linalg.norm(new_features[:, None] - features[None], axis=2)
        return labels[distances.argsort()[:, :neighbour_count]].mean(axis=1)

    return score_tables


def cross_validate(fit: Fitter, features: np.ndarray, labels: np.ndarray) -> float:
    folds = np.empty(len(labels), int)
    folds[labels.argsort(kind="stable")] = np.arange(len(labels)) % FOLD_COUNT  # Each fold has both labels.
    masks = [folds == fold for fold in range(FOLD_COUNT)]
    return np.mean([compute_auc(fit(features[~mask], labels[~mask])(features[mask]), labels[mask]) for mask in masks])


def score_observer(rows: list[dict[str, float]], labels: np.ndarray, seed: int) -> dict[str, Any]:
    """Train on the even-numbered tables, and return the AUC on the odd-numbered ones with a 95% bootstrap interval."""
    features = np.array([list(row.values()) for row in rows], float)
    features = (features - features[::2].mean(axis=0)) / (features[::2].std(axis=0) + 1e-9)
    fitters: dict[str, Fitter] = {name: partial(fit_single_feature, index) for index, name in enumerate(rows[0])}
    fitters |= {f"ridge {penalty}": partial(fit_ridge, penalty) for penalty in (1, 10, 100)}
    fitters |= {f"{count} nearest neighbours": partial(fit_nearest_neighbours, count) for count in (5, 15)}
    training_set, test_labels = (features[::2], labels[::2]), labels[1::2]
    best_name = max(fitters, key=lambda name: cross_validate(fitters[name], *training_set))
    scores = fitters[best_name](*training_set)(features[1::2])
    rng, classes = np.random.default_rng(seed), (np.flatnonzero(test_labels), np.flatnonzero(~test_labels))
    samples = np.hstack([rng.choice(indexes, (BOOTSTRAP_SAMPLE_COUNT, len(indexes))) for indexes in classes])
    interval = np.percentile([compute_auc(scores[sample], test_labels[sample]) for sample in samples], [2.5, 97.5])
    night_seconds = np.array([row["night_seconds"] for row in rows])
    return {
        "tables": len(rows),
        "slow_wolf_tables": int(labels.sum()),
        "features": len(rows[0]),
        "classifier": best_name,
        "auc": round(compute_auc(scores, test_labels), 3),
        "interval": interval.round(3).tolist(),
        "night_seconds_with_slow_wolf": round(float(night_seconds[labels].mean()), 2),
        "night_seconds_otherwise": round(float(night_seconds[~labels].mean()), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=400)
    parser.add_argument("--parallel", type=int, default=15, help="The number of tables that run at once.")
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with run_site(options.checkout) as (url, tokens):
        trials = asyncio.run(run_trials(url, tokens, options.tables, options.parallel, options.seed))
    labels = np.array([trial.is_slow_wolf for trial in trials])
    result = score_observer([trial.compute_features() for trial in trials], labels, options.seed)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
