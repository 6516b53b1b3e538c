"""Locks that give up the baton. Python builds its conditions, semaphores and queues on them."""

import sys
from typing import Any

from . import _run, _source, _timeline
from ._scheduler import Scheduler, Thread

FIRST_IDENT = 140_000_000_000_000  # They look like real ones, but are the same in every run.
BETWEEN_LOCKS = 0  # The place of a switch inside `with first, second:`.


def ident_of(thread: Thread) -> int:
    return FIRST_IDENT + 4096 * thread.thread_number


def get_ident() -> int:
    return ident_of(_run.current().scheduler.current)


def line_of_holder(scheduler: Scheduler) -> int:
    return scheduler.current.line if scheduler.has_threads else _source.current_line()


class Lock:
    __slots__ = ("holder", "line", "_waiters", "__weakref__")

    def __init__(self) -> None:
        self.holder: Thread | None = None
        self.line = 0
        self._waiters: list[Thread] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if timeout != -1:
            if not blocking:
                raise ValueError("can't specify a timeout for a non-blocking call")
            if timeout < 0:
                raise ValueError("timeout value must be a non-negative number")
        scheduler = _run.current().scheduler
        thread = scheduler.current
        if thread.locks_held and scheduler.has_threads and _source.is_users(sys._getframe(1)):
            scheduler.offer_switch(BETWEEN_LOCKS)
        # A library's lock may have been held when an earlier run was cut off.
        if self.holder and self.holder.scheduler is scheduler:
            delay = None if timeout == -1 else _timeline.microseconds(timeout)
            # A condition waits on a lock that its own thread holds.
            if (thread.loop and blocking and delay != 0 and self.holder is thread
                    and _source.current_line()):
                _run.current().note_if_loop_is_blocked("lock")
            if not blocking or not scheduler.wait_until(self._is_free, delay, self._waiters,
                                                        is_mutex=self.holder is not thread):
                return False
        self.holder, self.line = thread, line_of_holder(scheduler)
        thread.locks_held += 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self.holder:
            raise RuntimeError("release unlocked lock")
        self.holder.locks_held -= 1
        self.holder = None
        if self._waiters:
            self._waiters[0].wake()

    def __exit__(self, *_error: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self.holder is not None

    def __repr__(self) -> str:
        return f"<{'locked' if self.holder else 'unlocked'} {type(self).__name__} object>"

    def _is_free(self) -> bool:
        return self.holder is None

    def _at_fork_reinit(self) -> None:
        self.holder = None


class RLock(Lock):
    __slots__ = ("_depth",)

    def __init__(self) -> None:
        super().__init__()
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._is_owned():
            self._depth += 1
            return True
        scheduler = _run.current().scheduler
        if scheduler.current.locks_held and _source.is_users(sys._getframe(1)):
            scheduler.offer_switch(BETWEEN_LOCKS)
        if not super().acquire(blocking, timeout):
            return False
        self._depth = 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1
        if not self._depth:
            super().release()

    # `Condition` uses these.

    def _is_owned(self) -> bool:
        return self.holder is _run.current().scheduler.current

    def _recursion_count(self) -> int:
        return self._depth if self._is_owned() else 0

    def _release_save(self) -> int:
        super().release()
        return self._depth

    def _acquire_restore(self, depth: int) -> None:
        super().acquire()
        self._depth = depth


def holders_of(semaphore: object) -> list[tuple[Thread, int]]:
    """With the line at which each acquired it."""
    holders: list[tuple[Thread, int]] = vars(semaphore).setdefault("_holders", [])
    return holders


def record_holders(threading: Any) -> None:
    """A semaphore does not know who holds it, which the account of a deadlock needs."""
    acquire = threading.Semaphore.acquire

    def recording_acquire(self: Any, blocking: bool = True, timeout: float | None = None) -> bool:
        if not acquire(self, blocking, timeout):
            return False
        scheduler = _run.current().scheduler
        holders_of(self).append((scheduler.current, line_of_holder(scheduler)))
        return True

    def recording(release: Any) -> Any:
        def recording_release(self: Any, n: int = 1) -> None:
            release(self, n)
            holders, thread = holders_of(self), _run.current().scheduler.current
            for _ in range(min(n, len(holders))):
                del holders[next((at for at, each in enumerate(holders) if each[0] is thread), 0)]

        return recording_release

    threading.Semaphore.acquire = threading.Semaphore.__enter__ = recording_acquire
    for kind in (threading.Semaphore, threading.BoundedSemaphore):
        kind.release = recording(kind.release)
