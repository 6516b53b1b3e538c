"""Another process takes real time, so `subprocess` keeps the real clock and real threads."""

import threading
import types
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

from . import _patching


class _PipeThread:
    """On Windows each pipe has a thread. If those took turns, a full pipe would stop them all."""

    def __init__(self, target: Callable[..., object], args: tuple[object, ...] = ()) -> None:
        self._target, self._args = target, args
        self._running = allocate_lock()

    def start(self) -> None:
        self._running.acquire()
        start_new_thread(self._run, ())

    def join(self, timeout: float | None = None) -> None:
        if self._running.acquire(timeout=-1 if timeout is None else max(timeout, 0)):
            self._running.release()

    def is_alive(self) -> bool:
        return self._running.locked()

    def _run(self) -> None:
        try:
            self._target(*self._args)
        finally:
            self._running.release()


def _patch_subprocess(subprocess: Any) -> None:
    subprocess._time = monotonic
    subprocess.time = types.SimpleNamespace(sleep=sleep)
    subprocess.threading = types.SimpleNamespace(Thread=_PipeThread, Lock=threading.Lock)


def install() -> None:
    _patching.when_imported("subprocess", _patch_subprocess)
