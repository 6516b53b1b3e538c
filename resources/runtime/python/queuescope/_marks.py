"""Tells the driver at which line each task waits, and which job it goes on to request."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from ._messages import ToDriver


@dataclass(eq=False)
class _Task:
    mark: int | None = None
    unnamed: list[int] = field(default_factory=list)
    named: list[int] = field(default_factory=list)  # Those named since it last waited.
    job: int = 0  # That they were named after.
    lines_of_requests: list[int] = field(default_factory=list)


class Marks:
    def __init__(self, file: str, send: Callable[[ToDriver], None]) -> None:
        self._file = file
        self._send = send
        self._tasks: WeakKeyDictionary[Any, _Task] = WeakKeyDictionary()
        self._woken: dict[asyncio.Task[Any], None] = {}  # A set that keeps its order.
        self._reported = 0

    def note_woken(self, task: "asyncio.Task[Any]") -> None:
        self._woken[task] = None

    def begin_request(self, caller: object, line: int, job: int) -> Callable[[], None]:
        """Returns what ends its mark."""
        task = self._tasks.setdefault(caller, _Task()) if caller else _Task()
        if task.unnamed:
            task.named, task.unnamed, task.job = task.unnamed, [], job
        elif task.job != job:
            task.job = 0
        for earlier in task.named:
            self._send({"type": "wait_job", "wait": earlier, "job": task.job})
        if task.job == 0:
            task.named = []
        mark = self._begin(line, True)
        self._send({"type": "wait_job", "wait": mark, "job": job})
        task.lines_of_requests.append(line)

        def end() -> None:
            task.named = []
            task.lines_of_requests.remove(line)
            self._send({"type": "wait_end", "wait": mark})

        return end

    def report(self) -> None:
        for woken in self._woken:
            task = self._tasks.setdefault(woken, _Task())
            if task.mark is not None:
                self._send({"type": "wait_end", "wait": task.mark})
            line = self.line_of(woken)
            task.mark = None
            if line and line not in task.lines_of_requests:
                task.mark = self._begin(line, False)
                if not task.lines_of_requests:
                    task.unnamed.append(task.mark)
        self._woken.clear()

    def line_of(self, task: "asyncio.Task[Any]") -> int:
        """The innermost line of the user's file at which it waits, or 0."""
        line = 0
        waiting: Any = task.get_coro()
        while frame := getattr(waiting, "cr_frame", None):
            line = frame.f_lineno if frame.f_code.co_filename == self._file else line
            waiting = waiting.cr_await
        return line

    def _begin(self, line: int, is_request: bool) -> int:
        self._send({"type": "wait_begin", "line": line, "is_request": is_request})
        self._reported += 1
        return self._reported - 1
