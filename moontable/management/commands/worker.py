import argparse
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser
from django.db import connection
from django.utils.module_loading import autodiscover_modules

from league.commands import Command as BaseCommand
from league.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from league.tables.live.outages import is_outage
from moontable.lazy_imports import defer_imports
from moontable.restarts import start_restore_watcher

logger = logging.getLogger(__name__)

# A job with a longer interval closes its database connection between runs.
MAX_IDLE_CONNECTION_SECONDS = 4


class Command(BaseCommand):
    help = "Run background work: reviews, training, pictures, seasons. `serve` starts one of these by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--until-stdin-closes", action="store_true", help=argparse.SUPPRESS)

    def run(self, **options: Any) -> None:
        # A lower priority than the server but higher than training: on SQLite, a job's transaction blocks moves.
        if hasattr(os, "nice"):
            os.nice(5)  # Before any thread starts, so that each inherits it.
        sys.setswitchinterval(0.001)
        with defer_imports():  # A job loads its services only when it has work.
            autodiscover_modules("periodic_jobs")
        connection.close()
        for job in PERIODIC_JOBS:
            for _ in range(job.threads):
                threading.Thread(target=_run_job_loop, args=[job], name=job.function.__name__, daemon=True).start()
        self.report({"jobs": ", ".join(job.function.__name__ for job in PERIODIC_JOBS)}, as_json=options["json"])
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # PID 1 has no default SIGTERM handler.
        with suppress(KeyboardInterrupt):
            if options["until_stdin_closes"]:
                sys.stdin.read()
            else:
                start_restore_watcher()
                threading.Event().wait()
        # Jobs are safe to interrupt, and a normal exit would wait for a training run or a model's response.
        os._exit(0)


def _run_job_loop(job: PeriodicJob) -> None:
    name, is_failing = job.function.__name__, False
    while True:
        has_more_work: bool | None = False
        try:
            has_more_work, is_failing = job.function(), False
        except Exception as error:
            if not is_outage(error):
                logger.exception("The periodic job %s failed and will be retried", name)
            elif not is_failing:
                logger.warning(
                    "The periodic job %s is waiting for the database: %s", name, str(error).partition("\n")[0]
                )
            is_failing = True
        if not has_more_work:
            if is_failing or job.every_seconds > MAX_IDLE_CONNECTION_SECONDS:
                connection.close()
            time.sleep(job.every_seconds)
