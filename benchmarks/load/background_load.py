"""Background load during play: training, a slow model and picture generation."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import psutil

from benchmarks.llm import open_table
from benchmarks.load.site import Server
from benchmarks.stub_server import Request, Response, StubServer, respond_with_legal_answer
from tests.media import zhipu_stub_server
lazy from league.leagues.models import League
lazy from media.services import request_pictures
lazy from media.slots import Slot
lazy from werewolf.llm.models import LanguageModel

MODEL_SECONDS = 3
PICTURES = 400


def _respond_slowly(request: Request) -> Response:
    time.sleep(MODEL_SECONDS)
    return respond_with_legal_answer(request)


class BackgroundLoad:
    """Create this before starting the server, which reads the image service's URL from its environment."""

    def __init__(self) -> None:
        self.images = zhipu_stub_server.ZhipuStubServer()
        os.environ |= {"ZHIPU_API_KEY": zhipu_stub_server.KEY, "ZHIPU_BASE_URL": self.images.base_url}

    @contextmanager
    def run(self, server: Server) -> Iterator[Callable[[], dict[str, int]]]:
        """Start the load. Yields a function that returns its progress counters, to show that it ran."""
        command = [sys.executable, "-m", "moontable", "evolve", "training", "--games", "1000000", "--seed", "1"]
        with (
            closing(self.images),
            StubServer(_respond_slowly) as model,
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as evolve,
        ):
            LanguageModel.objects.create(name="slow", model="slow", url=model.url)
            League.objects.create(slug="models", name="Models")
            open_table(server, league="models", players={str(seat): "llm:slow" for seat in range(1, 10)})
            for _ in range(PICTURES):
                request_pictures({Slot("role", "wolf"): "A wolf"})
            trainer = Server("", psutil.Process(evolve.pid))

            def get_progress() -> dict[str, int]:
                return {
                    "model_requests": len(model.requests),
                    "pictures_drawn": len(self.images.calls["draw"]),
                    "evolve_cpu_seconds": round(
                        sum(process.cpu_times().user for process in trainer.get_process_tree())
                    ),
                }

            try:
                yield get_progress
            finally:
                for process in trainer.get_process_tree():
                    process.kill()
