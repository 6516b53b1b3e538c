"""What a caller works with: the tasks, the hard cases, and the calls for threads."""

import contextlib
import functools
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from .. import _run, arrivals, fetch
from .._messages import Reply
from .._scheduler import RunIsOver
from .._strategies import random_numbers
from ._evidence import TaskFailed, result_of
from ._ledger import Ledger

probed: list[Ledger] = []  # Those of unseen runs, for the search to take.


class Trial:
    def __init__(self) -> None:
        run = self._run = _run.current()
        self.limit = run.start["limit"]
        self.ledger = Ledger(run)
        if run.is_unseen:
            probed[:] = [self.ledger]
        self._hard_case = run.start.get("hard_case", "")
        self._random = random_numbers(run.start["seed"] + (3 << 32))
        self._extras: dict[int, str] = {}  # What each does: throws, rejects or cancels.
        self._failures_left = 1 + self._below(self.limit + 1) if self._hard_case == "throws" else 0
        self._outstanding: set[int] = set()  # The jobs that hold a slot or wait for one.
        self._held: deque[int] = deque()
        self._enough_outstanding = self.limit + 1 + self._below(2)

    @functools.cached_property
    def items(self) -> list[int]:
        """Every job, among any extra items of the hard case. The limiter may change the list."""
        return list(self._items)

    def bind(self, task: Callable[[int], Any], job: int) -> Callable[[], Any]:
        """The task of one job, as a function without arguments."""
        if self._extras.get(job) != "throws":
            return functools.partial(task, job)

        def throw() -> None:
            with self._running(job):
                pass

        return throw

    async def fetch(self, job: int) -> str:
        """Requests the job. Gives a value of its own, or raises if the answer is not ok."""
        with self._running(job):
            if job in self._extras:
                await self._run_extra(job)
                return result_of(job)
            try:
                status = (await fetch(self._url_of(job))).status
            except ConnectionError:
                status = 0
            return self._outcome(job, status)

    def get(self, job: int) -> str:
        """The same as `fetch`, for a thread."""
        with self._running(job):
            replies: list[Reply] = []
            thread = self._run.scheduler.current

            def take(reply: Reply) -> None:
                replies.append(reply)
                thread.wake()

            self._run.requests.send("GET", self._url_of(job), b"", take)
            self._run.scheduler.wait_until(replies.__len__, None, [])
            return self._outcome(job, replies[0]["status"])

    @functools.cached_property
    def _items(self) -> list[int]:
        return [each for job in range(1, self._run.start["jobs"] + 1)
                for each in (*self._extras_before(job), job)]

    def _below(self, bound: int) -> int:
        return int(self._random() * bound)

    def _url_of(self, job: int) -> str:
        return f"{self._run.start['url']}/{job}"

    def _outcome(self, job: int, status: int) -> str:
        if not 200 <= status < 300:
            raise TaskFailed(job, f"status {status}" if status else "the connection was dropped")
        return result_of(job)

    @contextlib.contextmanager
    def _running(self, job: int) -> Iterator[None]:
        if type(job) is not int or not 0 < job <= self._run.start["jobs"] + len(self._extras):
            raise TypeError(f"the task takes one item, but was given {type(job).__name__}")
        self.ledger.begin(job)
        try:
            if self._extras.get(job) in ("throws", "rejects"):
                raise TaskFailed(job, "its task raises at once")
            yield
        except BaseException as error:
            self.ledger.end(job, error)
            raise
        else:
            self.ledger.end(job, None)
        finally:
            if not self._run.is_over:
                self._on_task_end(job)

    async def _run_extra(self, job: int) -> None:
        """It takes no time, so the driver sees no idle slot."""

    def _add_extra(self, kind: str) -> int:
        job = self._run.start["jobs"] + len(self._extras) + 1
        self._extras[job] = kind
        return job

    def _extras_before(self, job: int) -> list[int]:
        extras = []
        while self._failures_left and (job > self.limit + 1 or self._random() < 0.4):
            self._failures_left -= 1
            extras.append(self._add_extra("throws" if self._random() < 0.7 else "rejects"))
        while self._hard_case == "cancels" and self._random() < 0.4:
            extras.append(self._add_extra("cancels"))
        return extras

    def _take_arrival(self, job: int) -> None:
        """A job is held back only while others wait, and comes when the next slot is freed."""
        if self._hard_case == "same_step" and len(self._outstanding) >= self._enough_outstanding:
            self._held.append(job)
            return
        for extra in self._extras_before(job):
            self._call(extra)
        self._outstanding.add(job)
        self._call(job)

    def _on_task_end(self, job: int) -> None:
        if job in self._outstanding:
            self._outstanding.remove(job)
            if self._held:
                self._outstanding.add(self._held[0])
                self._call_as_slot_is_freed(self._held.popleft())

    def _call(self, job: int) -> None:
        raise NotImplementedError

    def _call_as_slot_is_freed(self, job: int) -> None:
        self._call(job)

    def _finish(self) -> NoReturn:
        """The limiter's own workers may never end, and need not."""
        self.ledger.has_finished = not self._run.is_over
        self._run.end_with({"type": "exit", "code": 0, "is_stuck": False})
        raise RunIsOver


def is_thread_future(value: object) -> bool:
    return any(kind.__module__ == "concurrent.futures._base" and kind.__name__ == "Future"
               for kind in type(value).__mro__)


def limiter_in(call: Callable[..., object]) -> object:
    cells = dict(zip(call.__code__.co_freevars, call.__closure__ or ()))
    return [cell.cell_contents for name, cell in cells.items() if name.startswith("limiter")]


def _settled(value: Any) -> Any:
    if is_thread_future(value):
        return value.result()
    if type(value).__module__ == "multiprocessing.pool" and hasattr(value, "get"):
        return value.get()
    return value


def _in_place(value: object) -> object:
    try:
        return _settled(value)
    except Exception as error:
        return error


class ThreadTrial(Trial):
    def conduct(self, caller: Callable[["ThreadTrial"], object]) -> None:
        caller(self)
        self._finish()

    def in_background(self, work: Callable[[], object]) -> None:
        threading.Thread(target=work, daemon=True).start()

    def call_for_each_job(self, call: Callable[[int], object], gives_results: bool = True) -> None:
        """Each call has a thread of its own, and must get its own task's result or error."""
        self._callee, self._gives_results = call, gives_results
        self._unanswered: set[int] = set()
        self._main = self._run.scheduler.current
        for job in arrivals():
            self._take_arrival(job)
        self._run.scheduler.wait_until(self._is_done, None, [])

    def call_once(self, call: Callable[[], object], gives_results: bool = True) -> None:
        """The call must end after all its tasks, and lose no result or error."""
        try:
            results = _settled(call())
            if isinstance(results, (list, Iterator)):
                results = [_in_place(each) for each in results]
        except Exception as error:
            self.ledger.judge_stop(error)
        else:
            self.ledger.judge_results(self._items, results, gives_results, limiter_in(call))

    def _is_done(self) -> bool:
        is_busy = not self._gives_results and self.ledger.running
        return not (self._unanswered or self._outstanding or is_busy)

    def _call(self, job: int) -> None:
        self._unanswered.add(job)
        threading.Thread(target=self._answer, args=(job,)).start()

    def _answer(self, job: int) -> None:
        try:
            value = _settled(self._callee(job))
        except Exception as error:
            self.ledger.judge_error(job, error)
            self._on_task_end(job)
        else:
            self.ledger.judge_value(job, value, self._gives_results)
            if self._gives_results:
                self._on_task_end(job)
        self._unanswered.remove(job)
        self._wake_if_done()

    def _on_task_end(self, job: int) -> None:
        super()._on_task_end(job)
        self._wake_if_done()

    def _wake_if_done(self) -> None:
        if hasattr(self, "_main") and self._is_done():
            self._main.wake()
