"""An asyncio event loop over virtual sockets, whose timers are those of the run."""

import asyncio
import functools
import itertools
import selectors
import socket
import sys
import types
import weakref
from collections.abc import Callable, Generator
from typing import Any

from . import _clocks, _patching, _readiness, _run, _sleeps, _source, _timeline
from ._actor import Actor
from ._scheduler import RunIsOver, Thread

_asyncio: Any = asyncio  # For its private names.
_BaseSelector: Any = getattr(selectors, "_BaseSelectorImpl")
_BaseLoop: Any = asyncio.SelectorEventLoop
_task_numbers = itertools.count(1)


class Task(asyncio.Task[Any]):
    """Sets of these have the same order in every run, which a hash by address would not give."""

    def __init__(self, coroutine: Any, *, name: str | None = None, **options: Any) -> None:
        self._number = next(_task_numbers)
        super().__init__(coroutine, name=name or f"Task-{self._number}", **options)

    def __hash__(self) -> int:
        return self._number


class Future(asyncio.Future[Any]):
    """The same, for the results of threads."""

    number = 0

    def __hash__(self) -> int:
        return self.number


class _TaskActor(Actor):
    def __init__(self, task: "asyncio.Task[Any]") -> None:
        self._task = weakref.ref(task)  # A cycle would delay the report of an unasked error.
        self.thread_number = getattr(task.get_loop(), "thread_number", 1)

    def waiting_line(self) -> int:
        task, line = self._task(), 0
        waiting: Any = task.get_coro() if task else None
        while waiting is not None:
            if frame := getattr(waiting, "cr_frame", None) or getattr(waiting, "gi_frame", None):
                line = frame.f_lineno if frame.f_code.co_filename == _source.main_file else line
                waiting = getattr(waiting, "cr_await", None) or getattr(
                    waiting, "gi_yieldfrom", None)
            elif frame := getattr(waiting, "ag_frame", None):
                line = frame.f_lineno if frame.f_code.co_filename == _source.main_file else line
                waiting = waiting.ag_await
            else:
                waiting = _generator_behind(waiting)
        return line


def _generator_behind(awaitable: object) -> object:
    """What `async for` awaits does not say which generator it steps."""
    if type(awaitable).__name__ not in ("async_generator_asend", "coroutine_wrapper"):
        return None
    import gc
    return gc.get_referents(awaitable)[0]


def _actor_of(task: Any) -> Actor:
    actor: Actor | None = getattr(task, "_actor", None)
    if not actor:
        actor = task._actor = _TaskActor(task)
    return actor


class _TimerHandle(asyncio.TimerHandle):
    __slots__ = ("timer",)
    timer: _timeline.Timer | None


class _Selector(_BaseSelector):  # type: ignore[misc]
    def __init__(self, loop: "VirtualLoop") -> None:
        super().__init__()
        self._loop = loop
        self._candidates: dict[int, None] = {}  # The sockets that may be ready, in order.

    def register(self, file: Any, events: int, data: object = None) -> Any:
        virtual = _readiness.socket_of(file)
        if not virtual:
            _run.current().refuse("a pipe or a local socket")
        key = super().register(file, events, data)
        virtual.on_change = functools.partial(self._consider, key.fd)
        self._candidates[key.fd] = None
        return key

    def select(self, timeout: float | None = None) -> list[Any]:
        if self._loop.run.is_over:
            raise RunIsOver
        ready = self._ready() if self._candidates else []
        if ready or timeout is not None:
            return ready
        self._loop.wait()
        return self._ready() if self._candidates else []

    def _consider(self, descriptor: int) -> None:
        self._candidates[descriptor] = None
        self._loop.wake()

    def _ready(self) -> list[Any]:
        ready = []
        for descriptor in list(self._candidates):
            key, virtual = self._fd_to_key.get(descriptor), _readiness.socket_of(descriptor)
            events = key and virtual and key.events & (
                selectors.EVENT_WRITE | selectors.EVENT_READ * virtual.is_readable())
            if events:
                ready.append((key, events))
            else:
                del self._candidates[descriptor]
        return ready


class VirtualLoop(_BaseLoop):  # type: ignore[misc]
    def __init__(self, selector: object = None) -> None:
        self.run = _run.current()
        self.is_idle = False
        self.is_unseen = self.run.is_unseen
        self._thread: Thread = self.run.scheduler.current
        self._futures = 0
        super().__init__(_Selector(self))
        self.set_task_factory(VirtualLoop._make_task)

    @property
    def thread_number(self) -> int:
        return self._thread.thread_number

    def current_actor(self) -> Actor | None:
        task = asyncio.current_task(self)
        return _actor_of(task) if task else None

    def wait(self) -> None:
        self.is_idle = True
        try:
            self.run.scheduler.block()
        finally:
            self.is_idle = False

    def wake(self) -> None:
        if self.is_idle:
            self._thread.wake()

    def resolve(self, future: "asyncio.Future[Any]", result: object = None) -> None:
        """For what happens outside the loop."""
        if not future.done() and not self._closed:
            future.set_result(result)
            self.wake()

    def plan_random(self, number: float | None) -> None:
        self._thread.planned_random = self.run.timeline.step, number

    def run_forever(self) -> None:
        if self.is_running():
            super().run_forever()  # It raises the error.
        self.run = _run.current()
        thread = self._thread = self.run.scheduler.current
        outer, thread.loop = thread.loop, self
        try:
            super().run_forever()
        finally:
            thread.loop = outer

    def time(self) -> float:
        return _clocks.read() / 1e6

    def create_future(self) -> "asyncio.Future[Any]":
        self._thread.clock_reads = self._thread.lines = 0
        if not self.run.scheduler.has_threads:
            return asyncio.Future(loop=self)
        future = Future(loop=self)
        future.number = self._futures = self._futures + 1
        return future

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:
        self._thread.clock_reads = self._thread.lines = 0
        if self.run.marks and isinstance(task := getattr(callback, "__self__", None), asyncio.Task):
            self.run.marks.note_moved(_actor_of(task))
        # A future's callbacks also seem to come from the program's frame, but have a context.
        if context is None and _source.is_users(sys._getframe(1)) and (
                delay := self.run.timeline.zero_wait(None)):
            return self.call_later(delay / 1e6, callback, *args)
        return super().call_soon(callback, *args, context=context)

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Any:
        if delay is None:
            raise TypeError("delay must not be None")
        return self._call_after(delay, self.run.timeline.now / 1e6 + delay, callback, args, context)

    def call_at(self, when: float, callback: Any, *args: Any, context: Any = None) -> Any:
        if when is None:
            raise TypeError("when cannot be None")
        return self._call_after(when - self.run.timeline.now / 1e6, when, callback, args, context)

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        return socket.getaddrinfo(host, port, **options)

    async def getnameinfo(self, address: Any, flags: int = 0) -> Any:
        return socket.getnameinfo(address, flags)

    async def subprocess_exec(self, *_values: Any, **_options: Any) -> Any:
        self.run.refuse("another program")

    subprocess_shell = subprocess_exec

    def add_signal_handler(self, *_values: object) -> None:
        """No signal comes in virtual time."""

    def remove_signal_handler(self, _signal: int) -> bool:
        return False

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if not self.run.is_over:
            super().call_exception_handler(context)

    def _make_task(self, coroutine: Any, **options: Any) -> Task:
        task, run = Task(coroutine, loop=self, **options), self.run
        if run.marks or run.sleeps.may_be_jobs:
            code = getattr(coroutine, "cr_code", None)
            if not code or code.co_filename != _source.main_file:
                actor, parent = _actor_of(task), run.actor()
                actor.parent, actor.origin = parent, _source.current_line() or parent.origin
        return task

    def _call_after(self, seconds: float, when: float, callback: Any, args: Any,
                    context: Any) -> _TimerHandle:
        self._check_closed()
        run, caller = self.run, sys._getframe(2)
        self._thread.clock_reads = 0
        handle = _TimerHandle(when, callback, args, self, context)
        delay = _timeline.microseconds(seconds)
        name = getattr(callback, "__qualname__", type(callback).__name__).lower()
        is_deadline = "timeout" in name or name == "_release_waiter"
        sleep = None
        if _source.is_users(caller):
            if delay == 0:
                delay = run.timeline.zero_wait(None)
            elif not is_deadline and name.rpartition(".")[2] not in ("cancel", "stop"):
                timer = Actor()  # It is not its task that waits.
                sleep = run.sleeps.begin(timer, delay, caller)
        handle.timer = run.timeline.set_timer(
            delay, functools.partial(self._fire, handle, is_deadline, sleep),
            _source.line_of(caller))
        return handle

    def _fire(self, handle: _TimerHandle, is_deadline: bool, sleep: _sleeps.Sleep | None) -> None:
        handle.timer = None
        if self._closed:
            return
        if is_deadline:
            self._ready.append(asyncio.Handle(self._note_deadline, (), self))
        self.run.sleeps.end(sleep, is_complete=True)
        self._ready.append(handle)
        self.wake()

    def _note_deadline(self) -> None:
        self.run.requests.deadline_step = self.run.timeline.step

    def _timer_handle_cancelled(self, handle: _TimerHandle) -> None:
        _timeline.cancel(handle.timer)

    def _write_to_self(self) -> None:
        self.wake()

    def _do_nothing(self) -> None:
        pass

    # Any thread may be the one that passes on an answer, and none needs a pipe to wake the loop.
    _make_self_pipe = _close_self_pipe = _check_thread = _do_nothing


@types.coroutine
def next_iteration() -> Generator[None, None, None]:
    yield


async def sleep(delay: float, result: Any = None) -> Any:
    length = _timeline.microseconds(delay)
    run, caller, begun = _run.current(), sys._getframe().f_back, None
    actor = run.actor()
    if length != 0:
        begun = run.sleeps.begin(actor, length, caller)
    elif caller and _source.is_users(caller):
        length = run.timeline.zero_wait(actor)
        run.scheduler.let_others_run()
    del caller
    if length == 0:
        await next_iteration()
        return result
    loop: Any = asyncio.get_running_loop()
    future = loop.create_future()
    timer = run.timeline.set_timer(length, functools.partial(loop.resolve, future), actor)
    try:
        await future
    finally:
        _timeline.cancel(timer)
        run.sleeps.end(begun, is_complete=future.done() and not future.cancelled())
    return result


def _leaving_requests_open(cancel_all: Callable[[Any], None]) -> Callable[[Any], None]:
    def cancel_all_tasks(loop: Any) -> None:
        requests = _run.current().requests
        requests.leaves_open = True
        try:
            cancel_all(loop)
        finally:
            requests.leaves_open = False

    return cancel_all_tasks


def _forgetting_unseen_loops(get_loop: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A file's demo must not bind a global semaphore to its own loop, before the caller's."""
    def get_seen_loop(self: Any) -> Any:
        if getattr(self._loop, "is_unseen", False):
            self._loop = None
        return get_loop(self)

    return get_seen_loop


def _reset() -> None:
    global _task_numbers
    _task_numbers = itertools.count(1)
    _asyncio.events._event_loop_policy = None  # It holds the loop of the run before.
    _asyncio._set_running_loop(None)


def _replace_loops(module: Any) -> None:
    for name, value in list(vars(module).items()):
        if name in ("SelectorEventLoop", "ProactorEventLoop", "EventLoop"):
            setattr(module, name, VirtualLoop)
        elif name.endswith("EventLoopPolicy") and hasattr(value, "_loop_factory"):
            value._loop_factory = VirtualLoop


def install() -> None:
    _source.loop_step = _asyncio.Handle._run.__code__
    _replace_loops(asyncio)
    _replace_loops(_asyncio.windows_events if sys.platform == "win32" else _asyncio.unix_events)
    _asyncio.sleep = _asyncio.tasks.sleep = sleep
    _asyncio.runners._cancel_all_tasks = _leaving_requests_open(_asyncio.runners._cancel_all_tasks)
    bound = _asyncio.mixins._LoopBoundMixin
    bound._get_loop = _forgetting_unseen_loops(bound._get_loop)

    # It would start coroutines in the order of their addresses, which differ from run to run.
    unordered = asyncio.as_completed
    _asyncio.as_completed = lambda fs, **options: unordered(
        [asyncio.ensure_future(each) for each in dict.fromkeys(fs)], **options)
    _patching.before_each_run(_reset)
