"""The loads that one account, address or command can cause. Each counts its outcomes, to show that it ran."""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import cycle
from random import Random

import aiohttp
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.test import Client
from django.urls import reverse

from benchmarks.generated_inputs import create_lessons_file, create_results_file, create_texts
from league.accounts.models import Account
from league.accounts.services import create_account, create_token
from league.leagues.services import create_league
from league.ratings.entries.results_file import MAX_GAME_COUNT
from league.tables import consumers
from league.tables.models import Game
from werewolf.rules.moves import MAX_TEXT
from werewolf.web.services import create_table

GAMES_PATH = "/api/v1/werewolf/games/"
CONNECTION_COUNT = 12
SPEECH_COUNT = 1000
PASSWORD, CSRF_TOKEN = "a long passphrase", "t" * 32
SOCKET_FRAME_INTERVAL_SECONDS = consumers.RATE_LIMIT_WINDOW_SECONDS / consumers.MAX_FRAMES_PER_WINDOW

type Outcomes = dict[str, float]


class Loads:
    def __init__(self, interval_seconds: int, lesson_count: int, rng: Random) -> None:
        self._interval_seconds, self._url, self._account = interval_seconds, "", create_account("loader")
        self._token = create_token(self._account)
        self._game_id = create_table(self._account, pace="instant").id
        texts = create_texts(rng, SPEECH_COUNT, MAX_TEXT)
        self._speeches = cycle({"action": "speech", "turn": 9999, "text": text} for text in texts)
        self._member_names = [create_account(f"member{index}").username for index in range(CONNECTION_COUNT)]
        Account.objects.filter(username__in=self._member_names).update(password=make_password(PASSWORD))
        operator, browser = create_account("importer", operator=True), Client()
        browser.force_login(operator)
        self._operator_cookies = {name: cookie.value for name, cookie in browser.cookies.items()}
        self._upload_league, self._command_league = (create_league(slug, owner=operator) for slug in ("east", "west"))
        self._sign_in_path = reverse("sign-in")  # The first call imports every view, which would block the driver.
        self._results_file = create_results_file(rng, MAX_GAME_COUNT)
        self._lessons_path = settings.DATA_DIR / "lessons.json"
        self._lessons_path.write_bytes(create_lessons_file(rng, lesson_count))

    async def run_load(self, url: str, name: str) -> Outcomes:
        """Return after `interval_seconds`, or when the load ends if that is later."""
        self._url, started_at = url, time.monotonic()
        outcomes = await getattr(self, f"_run_{name}")()
        seconds = time.monotonic() - started_at
        await asyncio.sleep(self._interval_seconds - seconds)
        return {**outcomes, "seconds": round(seconds, 1)}

    async def _run_baseline(self) -> Outcomes:
        """Twice as long as a load, because every ratio depends on it."""
        await asyncio.sleep(2 * self._interval_seconds)
        return {}

    async def _run_stale_rest_speeches(self) -> Outcomes:
        return await self._repeat_api_call(f"{GAMES_PATH}{self._game_id}/actions/", lambda: next(self._speeches))

    async def _run_instant_games(self) -> Outcomes:
        outcomes = await self._repeat_api_call(GAMES_PATH, lambda: {"human_seat": 0, "pace": "instant"})
        finished_games = Game.objects.filter(host=self._account, status=Game.Status.FINISHED)
        return {**outcomes, "finished_games": await finished_games.acount()}

    async def _run_stale_socket_speeches(self) -> Outcomes:
        async with self._open_api_client() as client:
            sockets = [await client.ws_connect(f"/ws/werewolf/{self._game_id}/") for _ in range(CONNECTION_COUNT)]

            async def send_speech(index: int) -> str:
                next_frame_at = time.monotonic() + SOCKET_FRAME_INTERVAL_SECONDS
                await sockets[index].send_json(next(self._speeches))
                while (frame := await sockets[index].receive_json())["type"] != "error":
                    pass
                await asyncio.sleep(next_frame_at - time.monotonic() + 0.001)  # Timers are rounded to milliseconds.
                return frame["code"]

            return await self._repeat_request(send_speech)

    async def _run_sign_ins(self) -> Outcomes:
        def sign_in(index: int) -> Awaitable[str]:
            return self._post_form(self._sign_in_path, {}, username=self._member_names[index], password=PASSWORD)

        return await self._repeat_request(sign_in)

    async def _run_results_import(self) -> Outcomes:
        path = reverse("results-import", args=[self._upload_league.slug])
        await self._post_form(path, self._operator_cookies, file=self._results_file)
        return {"games": await self._upload_league.games.acount()}

    async def _run_lessons_upload(self) -> Outcomes:
        with self._lessons_path.open("rb") as file:
            fields = {"league": str(self._upload_league.pk), "file": file}
            await self._post_form(reverse("admin:knowledge-import"), self._operator_cookies, **fields)
        return {"lessons": await self._upload_league.lessons.acount()}

    async def _run_lessons_command(self) -> Outcomes:
        arguments = ("-m", "moontable", "knowledge", "import", self._command_league.slug, self._lessons_path)
        process = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdout=asyncio.subprocess.DEVNULL)
        if await process.wait():
            raise RuntimeError(f"`knowledge import` exited with status {process.returncode}.")
        return {"lessons": await self._command_league.lessons.acount()}

    def _open_api_client(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(self._url, headers={"Authorization": f"Bearer {self._token}"})

    async def _repeat_api_call(self, path: str, get_body: Callable[[], object]) -> Outcomes:
        async with self._open_api_client() as client:

            async def post_body(_index: int) -> str:
                async with client.post(path, json=get_body()) as response:
                    await response.read()
                    return f"status_{response.status}"

            return await self._repeat_request(post_body)

    async def _repeat_request(self, send_request: Callable[[int], Awaitable[str]]) -> Outcomes:
        """Call `send_request` with each connection's index, again as soon as it returns its outcome."""
        outcomes, stop_at = Counter[str](), time.monotonic() + self._interval_seconds

        async def run_connection(index: int) -> None:
            while time.monotonic() < stop_at:
                outcomes.update([await send_request(index)])

        await asyncio.gather(*map(run_connection, range(CONNECTION_COUNT)))
        return dict(outcomes)

    async def _post_form(self, path: str, cookies: dict[str, str], **fields: object) -> str:
        form = aiohttp.FormData({"csrfmiddlewaretoken": CSRF_TOKEN})
        for name, value in fields.items():
            form.add_field(name, value, filename=None if isinstance(value, str) else name)
        cookies = {**cookies, settings.CSRF_COOKIE_NAME: CSRF_TOKEN}
        async with (
            aiohttp.ClientSession(self._url, cookies=cookies, timeout=aiohttp.ClientTimeout()) as client,
            client.post(path, data=form, allow_redirects=False) as response,
        ):
            if response.status != 302:
                raise RuntimeError(f"{path} rejected its form with status {response.status}.")
            return "accepted"
