# WRONG: a woken thread does not check again, so it shares a slot with a newcomer that took it.
from threading import Condition


class CountingSemaphore:
    def __init__(self, permits):
        self.available = permits
        self.condition = Condition()

    def acquire(self):
        with self.condition:
            if self.available <= 0:
                self.condition.wait()
            self.available -= 1

    def release(self):
        with self.condition:
            self.available += 1
            self.condition.notify()
