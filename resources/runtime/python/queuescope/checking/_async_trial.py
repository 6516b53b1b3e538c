"""The calls and the hard cases for asyncio."""

import asyncio
import re
import sys
from collections.abc import AsyncIterable, Awaitable, Callable, Iterator
from inspect import isawaitable, iscoroutine
from typing import Any

from .. import _run, arrivals
from .._loop import next_iteration
from ._trial import Trial, is_thread_future, limiter_in

CALLERS_TASK = re.compile(r"caller_?\.<locals>\.task_?")
# In iterations of the loop after a task's end. Most races lie in the first few.
SAME_STEP_OFFSETS = (0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8)
CANCEL_OFFSETS = (0, 0, 0, 0, 1, 1, 2, 3)

_wait = asyncio.Condition.wait


async def _wait_and_pass_on(condition: asyncio.Condition) -> bool:
    try:
        return await _wait(condition)
    except asyncio.CancelledError:
        if _run.current().start.get("hard_case") == "cancels":
            condition.notify()
        raise


# Before 3.13, a cancelled waiter takes its notification with it. That is not the limiter's fault.
if sys.version_info < (3, 13):
    setattr(asyncio.Condition, "wait", _wait_and_pass_on)


class AsyncTrial(Trial):
    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[int, asyncio.Task[None]] = {}  # Those without an answer yet.
        self._cancelled: set[int] = set()
        self._background: list[asyncio.Future[Any]] = []
        self._done: asyncio.Future[None] | None = None
        self._gives_results = True

    def conduct(self, caller: Callable[["AsyncTrial"], Awaitable[object]]) -> None:
        async def main() -> None:
            self._loop = asyncio.get_running_loop()
            await caller(self)
            self._finish()

        asyncio.run(main())

    def in_background(self, work: Callable[[], Awaitable[object]]) -> None:
        self._background.append(asyncio.ensure_future(work()))

    async def call_for_each_job(self, call: Callable[[int], Awaitable[object]],
                                gives_results: bool = True) -> None:
        """Each call has a task of its own, and must get its own task's result or error."""
        self._callee, self._gives_results = call, gives_results
        async for job in arrivals():
            self._take_arrival(job)
        while not self._is_done():
            self._done = self._loop.create_future()
            await self._done

    async def call_once(self, call: Callable[[], Awaitable[object]],
                        gives_results: bool = True) -> None:
        """The call must end after all its tasks, and lose no result or error."""
        try:
            results = await self._collected(await self._settled(await call()))
        except Exception as error:
            self.ledger.judge_stop(error)
        else:
            self.ledger.judge_results(self._items, results, gives_results, limiter_in(call))

    def _is_raw_task(self, value: object) -> bool:
        return iscoroutine(value) and bool(CALLERS_TASK.fullmatch(value.cr_code.co_qualname))

    async def _settled(self, value: Any) -> Any:
        self.ledger.was_awaitable |= isawaitable(value)
        self.ledger.was_bypassed |= self._is_raw_task(value)
        while isawaitable(value):
            value = await value
        return value

    async def _in_place(self, value: Any) -> Any:
        self.ledger.was_bypassed |= self._is_raw_task(value)
        try:
            if is_thread_future(value):
                value = asyncio.wrap_future(value)
            return await value if isawaitable(value) else value
        except Exception as error:
            return error

    async def _collected(self, results: Any) -> Any:
        if isinstance(results, AsyncIterable):
            return [await self._in_place(each) async for each in results]
        if isinstance(results, Iterator):
            return [await self._in_place(each) for each in results]
        if isinstance(results, (list, set)) and any(map(isawaitable, results)):
            return await asyncio.gather(*map(self._in_place, results))
        return results

    def _is_done(self) -> bool:
        is_busy = not self._gives_results and self.ledger.running
        return not (self._outstanding or is_busy or self._calls.keys() - self._cancelled)

    def _wake_if_done(self) -> None:
        if self._done and not self._done.done() and self._is_done():
            self._done.set_result(None)

    def _after(self, iterations: int, action: Callable[[int], object], job: int) -> None:
        if iterations:
            self._loop.call_soon(self._after, iterations - 1, action, job)
        else:
            action(job)

    def _call(self, job: int) -> None:
        self._calls[job] = self._loop.create_task(self._answer(job))
        if self._extras.get(job) == "cancels" and self._random() < 0.2:
            self._after(1 + self._below(4), self._cancel_if_waiting, job)

    def _call_as_slot_is_freed(self, job: int) -> None:
        self._after(SAME_STEP_OFFSETS[self._below(len(SAME_STEP_OFFSETS))], self._call, job)

    async def _answer(self, job: int) -> None:
        is_settled = True
        try:
            value = await self._settled(await self._callee(job))
        except asyncio.CancelledError:
            if self._run.is_over:
                raise
            if self._cancelled and job not in self._cancelled:
                self.ledger.judge_cancellation(job)
        except Exception as error:
            self.ledger.judge_error(job, error)
        else:
            is_settled = self._gives_results
            if job not in self._cancelled:
                self.ledger.judge_value(job, value, self._gives_results)
        del self._calls[job]
        if is_settled:
            Trial._on_task_end(self, job)
        self._wake_if_done()

    def _on_task_end(self, job: int) -> None:
        super()._on_task_end(job)
        self._wake_if_done()
        if self._hard_case != "cancels":
            return
        # The slot is about to be freed, and a limiter wakes the first or the last that waits.
        waiting = [each for each in self._calls if self._is_waiting(each)]
        for each in waiting[:1] + waiting[-1:] * (self._random() < 0.3):
            if each in self._extras and self._random() < 0.8:
                self._after(1 + CANCEL_OFFSETS[self._below(len(CANCEL_OFFSETS))],
                            self._cancel_if_waiting, each)

    def _is_waiting(self, job: int) -> bool:
        return job in self._calls and job not in self.ledger.started and job not in self._cancelled

    def _cancel_if_waiting(self, job: int) -> None:
        if self._is_waiting(job):
            self._cancel(job)

    def _cancel(self, job: int) -> None:
        self._cancelled.add(job)
        self._calls[job].cancel()
        self._wake_if_done()

    async def _run_extra(self, job: int) -> None:
        if job in self._calls and job not in self._cancelled and self._random() < 0.7:
            self._cancel(job)
        for _ in range(3):
            await next_iteration()
