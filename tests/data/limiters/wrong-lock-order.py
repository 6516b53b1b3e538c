# WRONG: acquire and release take the same two locks in opposite orders, so they can deadlock.
import threading


class MeteredLimiter:
    def __init__(self, limit):
        self.free = limit
        self.slots = threading.Condition()
        self.stats = {"started": 0, "finished": 0}
        self.stats_lock = threading.Lock()

    def acquire(self):
        with self.slots:
            self.slots.wait_for(lambda: self.free > 0)
            self.free -= 1
            with self.stats_lock:
                self.stats["started"] += 1

    def release(self):
        with self.stats_lock:
            self.stats["finished"] += 1
            with self.slots:
                self.free += 1
                self.slots.notify_all()
