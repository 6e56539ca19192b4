"""Restarts server and worker processes after a restore, because their caches describe the replaced database."""

import logging
import os
import sys
import threading
import time
import uuid

from django.conf import settings

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.5


def write_restore_marker() -> None:
    (settings.DATA_DIR / ".restored").write_text(uuid.uuid4().hex, "ascii")


def start_restore_watcher(*extra_arguments: str) -> None:
    marker = settings.DATA_DIR / ".restored"

    def read_marker() -> bytes:
        return marker.read_bytes() if marker.exists() else b""

    def watch_marker(initial_value: bytes) -> None:
        while read_marker() == initial_value:
            time.sleep(POLL_INTERVAL_SECONDS)
        logger.info("A backup was restored; restarting")
        os.execv(sys.executable, [sys.executable, "-m", "moontable", *sys.argv[1:], *extra_arguments])

    threading.Thread(target=watch_marker, args=[read_marker()], name="restores", daemon=True).start()
