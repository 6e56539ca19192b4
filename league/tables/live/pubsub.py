"""Notifies other processes of changed games over Redis pub/sub.

This only reduces latency. If a message is lost, the command processor's next poll finds the change.
"""

import logging
import queue
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from uuid import UUID

import redis

logger = logging.getLogger(__name__)

CHANNEL_NAME = "moontable:games"
RETRY_SECONDS = 1
UUID_BYTES = 16


class RedisPubSub:
    """A message is the sender's id followed by game ids, each as the raw bytes of a UUID."""

    def __init__(self, url: str, on_change: Callable[[UUID], None]) -> None:
        self._redis = redis.Redis.from_url(
            url, socket_connect_timeout=2, socket_timeout=2, socket_keepalive=True, health_check_interval=10
        )
        self._on_change = on_change
        self._sender_id = uuid.uuid4().bytes
        self._send_queue: queue.Queue[bytes] = queue.Queue(maxsize=1000)
        for target in (self._run_publisher, self._run_subscriber):
            threading.Thread(target=target, name="pubsub", daemon=True).start()

    def publish_changes(self, game_ids: Iterable[UUID]) -> None:
        """Never blocks, so an unresponsive Redis cannot delay moves. If the queue is full, the message is dropped."""
        if not self._send_queue.full():
            self._send_queue.put(b"".join(game_id.bytes for game_id in game_ids))

    def _run_publisher(self) -> None:
        while True:
            chunks = [self._send_queue.get()]
            chunks += [self._send_queue.get() for _ in range(self._send_queue.qsize())]
            try:
                self._redis.publish(CHANNEL_NAME, b"".join([self._sender_id, *chunks]))
            except redis.RedisError:
                time.sleep(RETRY_SECONDS)

    def _run_subscriber(self) -> None:
        was_connected = True
        while True:
            try:
                with self._redis.pubsub(ignore_subscribe_messages=True) as subscriber:
                    subscriber.subscribe(CHANNEL_NAME)
                    was_connected = True
                    while True:
                        if message := subscriber.get_message(timeout=RETRY_SECONDS):
                            self._handle_message(message["data"])
            except redis.RedisError as error:
                if was_connected:
                    logger.warning("Redis is unreachable (%s); falling back to database polling", type(error).__name__)
                was_connected = False
                time.sleep(RETRY_SECONDS)

    def _handle_message(self, message: bytes) -> None:
        if not message.startswith(self._sender_id):
            for offset in range(UUID_BYTES, len(message) - UUID_BYTES + 1, UUID_BYTES):
                self._on_change(UUID(bytes=message[offset : offset + UUID_BYTES]))
