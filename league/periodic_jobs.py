"""Periodic background jobs. The worker process runs each on its own threads.

A job reads its pending work from the database and marks it done in the transaction that stores the result, so it is
safe across crashes and with several workers. Each app registers its jobs in a module named `periodic_jobs`.
"""

from collections.abc import Callable
from dataclasses import dataclass

type JobFunction = Callable[[], bool | None]


@dataclass(frozen=True)
class PeriodicJob:
    function: JobFunction
    every_seconds: float
    threads: int


PERIODIC_JOBS: list[PeriodicJob] = []


def periodic_job(every_seconds: float, threads: int = 1) -> Callable[[JobFunction], JobFunction]:
    """Register the decorated function. When it returns True, it is called again without waiting `every_seconds`."""

    def register_job(function: JobFunction) -> JobFunction:
        PERIODIC_JOBS.append(PeriodicJob(function, every_seconds, threads))
        return function

    return register_job
