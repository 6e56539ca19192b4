"""The `/healthz` endpoint, for load balancers and process supervisors."""

import time

from django.http import HttpRequest, JsonResponse

from league.tables.live.command_processor import command_processor

HEALTH_PATH = "/healthz"
MAX_LOOP_STALL_SECONDS = 10


def healthz(request: HttpRequest | None = None) -> JsonResponse:
    """Return 200 if the scheduler loop has recently completed a pass, which requires a working database."""
    stall_seconds = time.monotonic() - max(command_processor.uptime.healthy_at, command_processor.started_at)
    if stall_seconds < MAX_LOOP_STALL_SECONDS:
        return JsonResponse({"status": "ok"})
    detail = "The scheduler loop is not running, or cannot store moves."
    return JsonResponse({"status": "failing", "detail": detail}, status=503)
