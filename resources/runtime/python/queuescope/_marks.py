"""Tells the driver at which line each task and thread waits, and which request it goes on to."""

from collections import defaultdict
from typing import TYPE_CHECKING

from . import _source
from ._actor import Actor
from ._messages import WaitBegin
from ._scheduler import Thread
from ._steps import Steps

if TYPE_CHECKING:
    from ._run import Run


class _Waits:
    """Those of one task or thread."""

    def __init__(self) -> None:
        self.mark: int | None = None
        self.unnamed: list[int] = []
        self.named: list[int] = []  # Those named since a request of its last ended.
        self.job: object = None  # That they were named after.
        self.before_sleep: list[int] = []
        self.requests: dict[int, int] = {}  # The line of each open one.


class Marks:
    def __init__(self, run: "Run") -> None:
        self.steps = Steps(run)
        self._run = run
        self._waits: defaultdict[Actor, _Waits] = defaultdict(_Waits)
        self._moved: dict[Actor, None] = {}  # A set that keeps its order.
        self._owners: dict[int, Actor] = {}  # Of the open requests.
        self._unplaced: dict[int, int] = {}  # Requests without a mark, and where each was made.
        self._request_marks: dict[int, int] = {}
        self._begun = 0

    def note_moved(self, actor: Actor) -> None:
        """A thread has stopped, or a task is about to run."""
        self._moved[actor] = None
        if not isinstance(actor, Thread):
            self.steps.note_ready(actor)

    def begin_request(self, actor: Actor, line: int, request: int, job: object) -> None:
        if not line and not _source.current_line():
            # A library works in a task or a thread of its own, for the one that started it.
            line = actor.origin
            while actor.parent and actor.parent.thread_number == actor.thread_number:
                actor = actor.parent
                if actor.waiting_line():
                    break
        if isinstance(actor, Thread) and actor.parent and not isinstance(actor.parent, Thread):
            self._name_earlier_waits(self._waits[actor.parent], request)  # As with `to_thread`.
        self.steps.note_request(actor, request)
        waits = self._waits[actor]
        if waits.unnamed:
            waits.named, waits.unnamed, waits.job = waits.unnamed, [], job
            self._name(waits.named, request)
        elif waits.job != job:
            self._name(waits.named, 0)
            waits.named = []
        self._owners[request] = actor
        if line:
            self._place(request, line)
        else:
            self._unplaced[request] = _source.current_line()

    def end_request(self, request: int) -> None:
        if actor := self._owners.pop(request, None):
            self._waits[actor].named = []
            self._waits[actor].requests.pop(request, None)
            self._unplaced.pop(request, None)
            if request in self._request_marks:
                self._run.send({"type": "wait_end", "wait": self._request_marks.pop(request)})

    def begin_sleep(self, actor: Actor) -> None:
        waits = self._waits[actor]
        for wait in waits.before_sleep:
            self._run.send({"type": "wait_sleep", "wait": wait, "sleep": actor.sleep})
        waits.before_sleep = []

    def report(self) -> None:
        self.steps.report()
        for request, made_at in self._unplaced.items():
            if line := self._owners[request].waiting_line() or made_at:
                self._place(request, line)
        self._unplaced.clear()
        moved, self._moved = self._moved, {}
        for actor in moved:
            self._move(actor, self._waits[actor])

    def end_all(self) -> None:
        self.steps.finish()
        for waits in self._waits.values():
            if waits.mark is not None:
                self._run.send({"type": "wait_end", "wait": waits.mark})

    def _move(self, actor: Actor, waits: _Waits) -> None:
        if waits.mark is not None:
            self._run.send({"type": "wait_end", "wait": waits.mark})
            waits.mark = None
        sleep = actor.sleep if self._run.sleeps.may_be_jobs else 0
        line = actor.waiting_line() or (actor.origin if sleep else 0)
        if not line or line in waits.requests.values():
            return
        waits.mark = self._begin(actor, line, False, sleep)
        if not waits.requests:
            waits.unnamed.append(waits.mark)
        if not sleep and self._run.sleeps.may_be_jobs:
            waits.before_sleep.append(waits.mark)

    def _place(self, request: int, line: int) -> None:
        actor = self._owners[request]
        self._waits[actor].requests[request] = line
        self._request_marks[request] = self._begin(actor, line, True, 0)
        self._name([self._request_marks[request]], request)

    def _name_earlier_waits(self, waits: _Waits, request: int) -> None:
        self._name(waits.unnamed, request)
        waits.unnamed = []

    def _name(self, waits: list[int], request: int) -> None:
        for wait in waits:
            self._run.send({"type": "wait_request", "wait": wait, "request": request})

    def _begin(self, actor: Actor, line: int, is_request: bool, sleep: int) -> int:
        message: WaitBegin = {"type": "wait_begin", "line": line, "is_request": is_request}
        if self._run.scheduler.has_threads:
            message["thread"] = actor.thread_number
        if sleep:
            message["sleep"] = sleep
        self._run.send(message)
        self._begun += 1
        return self._begun - 1
