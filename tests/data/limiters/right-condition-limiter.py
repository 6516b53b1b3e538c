# RIGHT: a woken thread checks the count again under the lock before it takes a slot.
import threading


class ConcurrencyLimiter:
    def __init__(self, limit):
        self._limit = limit
        self._holders = 0
        self._changed = threading.Condition()

    def acquire(self):
        with self._changed:
            while self._holders >= self._limit:
                self._changed.wait()
            self._holders += 1

    def release(self):
        with self._changed:
            self._holders -= 1
            self._changed.notify()

    def __enter__(self):
        self.acquire()
        return self

    def __exit__(self, exc_type, exc, traceback):
        self.release()
