"""Run the picture queue of django-tasks-db.

The library's worker has no cross-process concurrency limit, and leaves a killed job RUNNING forever. This module claims
jobs up to `PICTURE_JOBS_AT_ONCE`, updates `started_at` as a heartbeat, and requeues a job after `HEARTBEAT_TIMEOUT`.
"""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.tasks import TaskResultStatus
from django.utils import timezone
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from league.periodic_jobs import periodic_job

QUEUE_NAME = settings.PICTURE_QUEUE
HEARTBEAT_TIMEOUT = timedelta(seconds=15)
WORKER_ID = uuid.uuid4().hex
_local_job_ids: set[uuid.UUID] = set()


@periodic_job(every_seconds=1, threads=settings.PICTURE_JOBS_AT_ONCE)
def run_picture_job() -> bool:
    job = _claim_job()
    if job is None:
        return False
    _local_job_ids.add(job.pk)
    try:
        _create_worker().run_task(job)
    finally:
        _local_job_ids.discard(job.pk)
    _filter_jobs(TaskResultStatus.SUCCESSFUL).delete()
    return True


@periodic_job(every_seconds=3)
def requeue_stalled_picture_jobs() -> None:
    running = _filter_jobs(TaskResultStatus.RUNNING)
    if running.exists():  # Read first, so that an idle worker does not take the database write lock.
        now = timezone.now()
        running.filter(pk__in=_local_job_ids.copy()).update(started_at=now)
        running.filter(started_at__lt=now - HEARTBEAT_TIMEOUT).update(status=TaskResultStatus.READY)


def _filter_jobs(*statuses: str) -> QuerySet[DBTaskResult]:
    return DBTaskResult.objects.filter(queue_name=QUEUE_NAME, status__in=statuses)


def _find_claimable_job() -> DBTaskResult | None:
    if _filter_jobs(TaskResultStatus.RUNNING).count() >= settings.PICTURE_JOBS_AT_ONCE:
        return None
    return DBTaskResult.objects.ready().filter(queue_name=QUEUE_NAME).first()


def _claim_job() -> DBTaskResult | None:
    if _find_claimable_job() is None:
        return None
    with transaction.atomic():
        # Locking every open job serializes the count-then-claim across workers.
        open_jobs = _filter_jobs(TaskResultStatus.READY, TaskResultStatus.RUNNING).order_by("pk").select_for_update()
        job = _find_claimable_job() if list(open_jobs.values_list("pk")) else None
        if job is not None:
            job.claim(WORKER_ID)
    return job


def _create_worker() -> Worker:
    return Worker(
        queue_names=[QUEUE_NAME],
        excluded_queue_names=[],
        backend_name="default",
        worker_id=WORKER_ID,
        interval=0,
        batch=True,
        startup_delay=False,
        max_tasks=1,
    )
