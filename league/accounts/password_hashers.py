"""Password hashing that leaves a core free for live games."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.contrib.auth.hashers import PBKDF2PasswordHasher

# Above the worker's, whose transactions block moves on SQLite.
HASHING_NICENESS = 10


def _lower_thread_priority() -> None:
    if sys.platform == "linux":  # Elsewhere, niceness applies to the whole process.
        os.nice(HASHING_NICENESS)


# `hashlib` releases the GIL, so each thread fully uses a core.
_hashing_pool = ThreadPoolExecutor(max(1, (os.process_cpu_count() or 1) - 1), "password-hash", _lower_thread_priority)


class LowPriorityPasswordHasher(PBKDF2PasswordHasher):
    """Django's default algorithm and stored format."""

    def encode(self, *arguments: Any, **options: Any) -> str:
        return _hashing_pool.submit(super().encode, *arguments, **options).result()
