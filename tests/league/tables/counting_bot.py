"""A bot that the bot process can import without Django."""

import os
from weakref import WeakSet

instances = WeakSet()


class CountingBot:
    def __init__(self, total):
        self.total = total
        instances.add(self)

    def act(self, view):
        print("This must not corrupt the reply.")
        self.total += view["step"]
        return {"total": self.total, "pid": os.getpid(), "instance_count": len(instances)}
