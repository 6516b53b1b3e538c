"""Puts the scheduler behind `threading`, the thread pools, and Python's steps at exit."""

import _thread
import atexit
import functools
import itertools
import sys
import threading
import types
from collections.abc import Callable
from typing import Any

from . import _errors, _locks, _patching, _run, _source, _timeline

_threading: Any = threading  # For its private names.


def _start(self: Any) -> None:
    if not self._initialized:
        raise RuntimeError("thread.__init__() not called")
    if self._started.is_set():
        raise RuntimeError("threads can only be started once")
    run = _run.current()

    def body() -> None:
        try:
            context = getattr(self, "_context", None) if sys.version_info >= (3, 14) else None
            context.run(self.run) if context else self.run()
        except BaseException as error:
            if not run.is_over:
                if isinstance(error, Exception):
                    failure = _errors.describe(error, run.requests.has_failure)
                    line = failure["line"]
                    run.scheduler.deaths.append((self._virtual, type(error).__name__, line))
                    if failure["kind"] == "mistake":
                        run.note("evidence:died", line, failure["text"])
                self._invoke_excepthook(self)
        finally:
            _threading._active.pop(self._ident, None)

    self._virtual = run.scheduler.start_thread(body, self.daemon)
    self._ident = self._native_id = _locks.ident_of(self._virtual)
    _threading._active[self._ident] = self
    self._started.set()


def _print_death(death: Any) -> None:
    """Python's own hook quotes the file on disk, which may hold another version of the program."""
    if death.exc_type is SystemExit:
        return
    import traceback
    frames = death.exc_traceback
    print(f"Exception in thread {death.thread.name}:", file=sys.stderr)
    traceback.print_exception(death.exc_type, death.exc_value, frames and frames.tb_next)


def _join(self: Any, timeout: float | None = None) -> None:
    if not self._started.is_set():
        raise RuntimeError("cannot join thread before it is started")
    scheduler = _run.current().scheduler
    if self._virtual is scheduler.current:
        raise RuntimeError("cannot join current thread")
    if self._virtual.scheduler is scheduler:
        scheduler.join(self._virtual, None if timeout is None else _timeline.microseconds(timeout))


def _is_alive(self: Any) -> bool:
    return (self._started.is_set() and not self._virtual.has_ended
            and self._virtual.scheduler is _run.current().scheduler)


def _describe(self: Any) -> str:
    state = "started" if self.is_alive() else "stopped" if self._started.is_set() else "initial"
    words = [state, *["daemon"] * self.daemon, *[str(self._ident)] * bool(self._ident)]
    return f"<{type(self).__name__}({self.name}, {' '.join(words)})>"


def _run_timer(self: Any) -> None:
    run = _run.current()
    delay = _timeline.microseconds(self.interval)
    sleep = run.sleeps.begin(run.actor(), delay, None) if delay else None
    is_cancelled = self.finished.wait(self.interval)
    run.sleeps.end(sleep, is_complete=not is_cancelled)
    if not self.finished.is_set():
        self.function(*self.args, **self.kwargs)
    self.finished.set()


def _start_bare(function: Callable[..., object], values: tuple[object, ...],
                options: dict[str, object] | None = None) -> int:
    def body() -> None:
        try:
            function(*values, **options or {})
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return _locks.ident_of(_run.current().scheduler.start_thread(body, is_daemon=True))


def _hash_in_order(kind: Any) -> None:
    """Sets of these then have the same order in every run, which addresses would not give."""
    initialize = kind.__init__

    @functools.wraps(initialize)
    def numbering(self: Any, *values: Any, **options: Any) -> None:
        self._hash = next(kind._hashes)
        initialize(self, *values, **options)

    kind.__init__, kind._hash, kind.__hash__ = numbering, 0, lambda self: self._hash
    _patching.before_each_run(lambda: setattr(kind, "_hashes", itertools.count(1)))


def _patch_executor(module: Any) -> None:
    class WorkItem(module._WorkItem):  # type: ignore[misc]
        """A worker counts as started by whoever submitted the work that it is doing."""

        def __init__(self, *values: Any) -> None:
            super().__init__(*values)
            self._submitter = _run.current().actor()
            self._line = _source.current_line() or self._submitter.origin

        def run(self, *values: Any) -> None:
            worker = _run.current().scheduler.current
            worker.parent, worker.origin = self._submitter, self._line
            super().run(*values)

    def reset() -> None:
        module._shutdown = False
        module._threads_queues.clear()
        module.ThreadPoolExecutor._counter = itertools.count().__next__

    module._WorkItem = WorkItem
    _patching.before_each_run(reset)


def _patch_thread_pool(module: Any) -> None:
    """Its supervisor would wait on a real pipe."""
    def initialize(self: Any, processes: Any = None, initializer: Any = None,
                   initargs: Any = ()) -> None:
        module.Pool.__init__(self, processes, initializer, initargs,
                             context=types.SimpleNamespace(SimpleQueue=module.queue.SimpleQueue))

    module.ThreadPool.__init__ = initialize
    module.ThreadPool._get_sentinels = lambda self: []
    module.Pool._wait_for_updates = staticmethod(lambda _sentinels, changes: changes.get())


def _register_at_exit(function: Callable[..., object], /, *values: Any, **options: Any) -> Any:
    """Those of libraries are left out, since libraries stay in use for the next run."""
    if _source.is_users(sys._getframe(1)):
        _run.current().exit_handlers.append((function, lambda: function(*values, **options)))
    return function


def _unregister_at_exit(function: object) -> None:
    run = _run.current()
    run.exit_handlers = [each for each in run.exit_handlers if each[0] != function]


def _reset() -> None:
    main: Any = threading.main_thread()
    main._virtual = _run.current().scheduler.main
    main._ident, main.name = _locks.get_ident(), "MainThread"
    _threading._active.clear()
    _threading._active[main._ident] = main
    _threading._counter = itertools.count(1).__next__
    _threading.excepthook = _threading.__excepthook__ = _print_death


def shut_down(run: _run.Run) -> None:
    """What Python does once the main file has ended."""
    scheduler = run.scheduler
    if scheduler.has_threads:
        scheduler.block(0)  # Python's exit is slow enough for them to get to their next waits.
        for end_pools in reversed(_threading._threading_atexits):
            end_pools()
        scheduler.main.has_ended = True
        for joiner in scheduler.main.joiners:
            joiner.wake()
        while others := [each for each in scheduler.threads.values()
                         if not each.is_daemon and each is not scheduler.main]:
            for thread in others:
                scheduler.join(thread)
    while run.exit_handlers:
        try:
            run.exit_handlers.pop()[1]()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)


def install() -> None:
    _patching.replace_everywhere(_thread, {
        "allocate_lock": _locks.Lock, "allocate": _locks.Lock, "LockType": _locks.Lock,
        "RLock": _locks.RLock, "get_ident": _locks.get_ident, "get_native_id": _locks.get_ident,
        "start_new_thread": _start_bare})
    _locks.record_holders(threading)
    for name, method in (("start", _start), ("join", _join), ("is_alive", _is_alive),
                         ("__repr__", _describe)):
        setattr(threading.Thread, name, method)
    setattr(threading.Timer, "run", _run_timer)
    _hash_in_order(threading.Thread)
    _patching.before_each_run(_reset)
    _patching.replace_everywhere(
        atexit, {"register": _register_at_exit, "unregister": _unregister_at_exit})

    _patching.when_imported(
        "queue", lambda queue: setattr(queue, "SimpleQueue", queue._PySimpleQueue))
    _patching.when_imported("concurrent.futures._base", lambda base: _hash_in_order(base.Future))
    _patching.when_imported("concurrent.futures.thread", _patch_executor)
    _patching.when_imported("multiprocessing.pool", _patch_thread_pool)
