"""A `moontable serve` subprocess, with REST and WebSocket clients for it."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import quote

import requests
from django.conf import settings
from django.db import connection
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[1]


def get_database_url():
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{database['NAME']}"
    login = f"{quote(database['USER'])}:{quote(database['PASSWORD'])}"
    return f"postgres://{login}@{database['HOST']}:{database['PORT']}/{database['NAME']}"


def build_process_environment(**extra):
    """Return the environment in which a `moontable` process uses the test database and data directory."""
    shared = {"DJANGO_SETTINGS_MODULE": "moontable.settings", "DATABASE_URL": get_database_url()}
    return {**os.environ, **shared, "PYTHONPATH": str(ROOT), **extra}


class ServerProcess:
    def __init__(self, *arguments, worker=False, env=None):
        self._arguments = [*arguments] if worker else [*arguments, "--no-worker"]
        self._env = build_process_environment(**(env or {}))
        self._log_path = settings.DATA_DIR / f"server-{uuid.uuid4().hex}.log"
        self.port = 0
        self.start()

    def start(self):
        """After `kill`, this restarts the server on the same port."""
        command = [sys.executable, "-m", "moontable", "serve", "--json", "--port", str(self.port), *self._arguments]
        with self._log_path.open("a") as log:
            self.process = subprocess.Popen(command, env=self._env, stdout=subprocess.PIPE, stderr=log, text=True)
        line = self.process.stdout.readline()
        assert line, self.log()
        self.announced = json.loads(line)
        self.url = self.announced["address"]
        self.port = int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def log(self):
        return self._log_path.read_text()

    def client(self, token):
        return RestClient(self.url, token)

    def socket(self, path, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers |= options.pop("headers", {})
        return connect(self.url.replace("http", "ws", 1) + path, additional_headers=headers, proxy=None, **options)


class RestClient:
    """A REST client authenticated with one token."""

    def __init__(self, url, token):
        self.token = token
        self._base = f"{url}/api/v1/"
        self._headers = {"Authorization": f"Bearer {token}"}

    def get(self, path, **query):
        return requests.get(self._base + path, params=query, headers=self._headers, timeout=70)

    def post(self, path, body=None):
        return requests.post(self._base + path, json=body or {}, headers=self._headers, timeout=30)


def wait_until(condition, seconds=30):
    """Return the first truthy result of `condition`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition was still false after {seconds} seconds."
        time.sleep(0.05)
    return result
