"""An asyncio event loop whose time moves only when nothing is left to do."""

import asyncio
import heapq
import itertools
import selectors
from collections.abc import Callable
from typing import Any

from . import _run

# The callbacks with which `asyncio.timeout` and `wait_for` give up.
DEADLINES = ("Timeout._on_timeout", "_release_waiter")


class NumberedTask(asyncio.Task[Any]):
    """Sets of these have the same order in every run, which a hash by address would not give."""

    def __init__(self, number: int, *values: Any, **options: Any) -> None:
        self._number = number
        super().__init__(*values, **options)

    def __hash__(self) -> int:
        return self._number


class VirtualSelector(selectors.SelectSelector):
    def __init__(self, pass_time: Callable[[bool], None]) -> None:
        super().__init__()
        self._pass_time = pass_time

    def select(self, timeout: float | None = None) -> list[Any]:
        self._pass_time(timeout is None)
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """It keeps its own timers, since asyncio fires those of one instant in no fixed order."""

    def __init__(self) -> None:
        self._run = _run.current()
        self._timers: list[tuple[int, int, asyncio.TimerHandle, Callable[..., object],
                                 tuple[Any, ...], Any]] = []
        self._numbers = itertools.count()
        self._last_woken: asyncio.Task[Any] | None = None
        super().__init__(VirtualSelector(self._pass_time))
        self.set_task_factory(lambda loop, coroutine, **options: NumberedTask(
            next(self._numbers), coroutine, loop=loop, **options))

    def time(self) -> float:
        return self._run.now / 1e6

    def call_at(self, when: float, callback: Any, *args: Any,
                context: Any = None) -> asyncio.TimerHandle:
        handle = asyncio.TimerHandle(when, callback, args, self, context)
        if when < 1e11:
            heapq.heappush(self._timers, (round(when * 1e6), next(self._numbers), handle, callback,
                                          args, context))
        return handle

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> asyncio.Handle:
        task = getattr(callback, "__self__", None)
        if isinstance(task, asyncio.Task):
            self._last_woken = task
            if self._run.shows_marks:
                self._run.marks.note_woken(task)
        return super().call_soon(callback, *args, context=context)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            self._run.fail(error)

    async def subprocess_exec(self, *values: Any, **options: Any) -> Any:
        self._run.refuse_real("another program")

    async def subprocess_shell(self, *values: Any, **options: Any) -> Any:
        self._run.refuse_real("another program")

    def run_in_executor(self, *values: Any) -> Any:
        self._run.refuse_real("a thread")

    def _line_of_last_task(self) -> int:
        return self._run.marks.line_of(self._last_woken) if self._last_woken else 0

    def _pass_time(self, is_idle: bool) -> None:
        """Starts the next thing that happens, once all that follows from the last is done."""
        run = self._run
        if not is_idle:
            run.count_quiet_step(self._line_of_last_task)
            return
        while not run.take_input():
            while self._timers and self._timers[0][2].cancelled():
                heapq.heappop(self._timers)
            if self._timers and self._timers[0][0] <= run.now and not run.is_over:
                *_, callback, values, context = heapq.heappop(self._timers)
                run.is_timing_out = getattr(callback, "__qualname__", "") in DEADLINES
                self.call_soon(callback, *values, context=context)
                return
            run.wait(self._timers[0][0] if self._timers else None)
