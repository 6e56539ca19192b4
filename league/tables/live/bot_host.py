"""The program of the bot process. It reads pickled requests from its parent, and exits when the parent does."""

import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

from league.garbage_collection import configure_garbage_collection
from league.json_codec import decode_trusted_json


def serve_requests(requests: BinaryIO, replies: BinaryIO) -> None:
    """Each reply holds a move or a traceback, and the CPU seconds that it took."""
    # Factories and bots, by id.
    objects: dict[int, Any] = {}

    def compute_move(
        factory_id: int, factory: Callable[..., Any] | None, bot_id: int, arguments: Sequence[Any], view: bytes
    ) -> Any:
        if factory:
            objects[factory_id] = factory
        if bot_id not in objects:
            objects[bot_id] = objects[factory_id](*arguments)
        # Bots keep events. Unlike pickle, the JSON decoder shares their keys.
        return objects[bot_id].act(decode_trusted_json(view))

    while True:
        released_ids, request = pickle.load(requests)
        for object_id in released_ids:
            objects.pop(object_id, None)
        started_at = time.thread_time()
        try:
            outcome: tuple[Any, str | None] = compute_move(*request), None
        except Exception:
            outcome = None, traceback.format_exc()
        replies.write(pickle.dumps((*outcome, time.thread_time() - started_at)))
        replies.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    configure_garbage_collection()
    try:
        serve_requests(sys.stdin.buffer, replies)
    except EOFError, BrokenPipeError, pickle.UnpicklingError:
        os._exit(0)


if __name__ == "__main__":
    main()
