# RIGHT: the pool's workers are the limit, and submit blocks only while its backlog is full.
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore


class BoundedExecutor:
    def __init__(self, max_workers, backlog=4):
        self._pool = ThreadPoolExecutor(max_workers=max_workers)
        self._room = BoundedSemaphore(max_workers + backlog)

    def submit(self, fn, *args, **kwargs):
        self._room.acquire()
        try:
            future = self._pool.submit(fn, *args, **kwargs)
        except BaseException:
            self._room.release()
            raise
        future.add_done_callback(lambda _: self._room.release())
        return future

    def shutdown(self, wait=True):
        self._pool.shutdown(wait=wait)
