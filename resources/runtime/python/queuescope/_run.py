"""One run of the program: its requests, its time and its random numbers."""

import asyncio
import re
import sys
import traceback
from collections import deque
from collections.abc import Callable
from types import FrameType
from typing import NoReturn

from . import _channel
from ._marks import Marks
from ._messages import Arrive, Reply, Start, ToDriver

EAGER_PRINTS = 200  # So many are sent at once, in case the program never comes back.
JOB = re.compile(r"/([1-9]\d{0,8})")


class RunIsOver(SystemExit):
    """Unwinds a program that has failed, or that the driver has left waiting."""


def line_in(file: str, frame: FrameType | None) -> int:
    while frame and frame.f_code.co_filename != file:
        frame = frame.f_back
    return (frame.f_lineno or 0) if frame else 0


def valid_unicode(text: str) -> str:
    """Without lone surrogates, which the driver would not read."""
    return text.encode(errors="replace").decode()


class Run:
    def __init__(self, start: Start) -> None:
        self.file = start["file"]
        self.url = start["url"]
        self.jobs = start["jobs"]
        self.marks = Marks(self.file, self.send)
        self.shows_marks = start["marks_lines"]
        self.now = 0  # In microseconds.
        self.is_over = False
        self.next_start: Start | None = None
        self.arrived: list[int] = []
        self.awaiting_arrival: list[asyncio.Future[None]] = []
        self.is_timing_out = False  # What is cancelled now is cancelled by a deadline.
        self._max_quiet_steps = start["max_quiet_timers"]
        self._quiet_steps = 0
        self._quiet_since = 0
        self._inputs: deque[Arrive | Reply] = deque()
        self._requests: dict[int, asyncio.Future[Reply]] = {}
        self._requests_made = 0
        self._next_random: float | None = None
        self._prints = 0

    def send(self, message: ToDriver) -> None:
        if not self.is_over:
            _channel.send(message)

    def end_with(self, message: ToDriver) -> None:
        self.send(message)
        self.is_over = True

    def fail(self, error: BaseException) -> None:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__)
                 if frame.f_code.co_filename == self.file]
        words = str(error)
        if isinstance(error, SyntaxError) and error.filename == self.file:
            lines, words = [error.lineno or 0], error.msg
        words = f"{type(error).__name__}: {words}" if words else type(error).__name__
        self.end_with({"type": "error", "line": lines[-1] if lines else 0,
                       "text": valid_unicode(words)})

    def refuse_real(self, what: str) -> NoReturn:
        self.end_with({"type": "unsupported", "line": line_in(self.file, sys._getframe()),
                       "what": what})
        raise RunIsOver

    def print(self, text: str, is_error: bool) -> None:
        self.send({"type": "print", "text": valid_unicode(text), "is_error": is_error})
        self._prints += 1
        if not self.is_over and (self._prints < EAGER_PRINTS or len(text) > 1000):
            _channel.flush()

    def random(self, seeded: Callable[[], float]) -> float:
        planned, self._next_random = self._next_random, None
        return seeded() if planned is None else planned

    def task(self) -> object:
        try:
            return asyncio.current_task()
        except RuntimeError:
            return None

    async def request(self, url: str, line: int, caller: object) -> Reply:
        if not url.startswith(self.url):
            if host := re.match(r"https?://(?:[^/]*@)?([^/?#]+)", url):
                self.refuse_real(f"a request to {host[1]}")
            raise ValueError(f"unknown url type: {url!r}")
        path = re.split(r"[?#]", url[len(self.url):])[0] or "/"
        job = int(found[1]) if (found := JOB.fullmatch(path)) else 0
        number = self._requests_made = self._requests_made + 1
        self._requests[number] = asyncio.get_running_loop().create_future()
        end_mark = self.marks.begin_request(caller, line, job) if self.shows_marks else None
        self.send({"type": "fetch", "request": number, "job": job,
                   "path": valid_unicode(path[:200])})
        self._note_progress()
        try:
            return await self._requests[number]
        finally:
            if self._requests.pop(number, None):
                self.send({"type": "abort", "request": number, "timed_out": self.is_timing_out})
            if end_mark:
                end_mark()

    def count_quiet_step(self, find_line: Callable[[], int]) -> None:
        """Ends a run that goes round and round without a request."""
        self._quiet_steps += 1
        has_moved = self.now > self._quiet_since
        if self._quiet_steps > self._max_quiet_steps * (5 if has_moved and self._requests else 1):
            self.end_with({"type": "endless", "line": find_line(), "time_moves": has_moved})
            raise RunIsOver

    def wait(self, until: int | None) -> None:
        """Until the driver has an input, or until that time."""
        if self.is_over:
            raise RunIsOver
        if self.shows_marks:
            self.marks.report()
        _channel.send({"type": "idle", "next_timer_us": until, "keeps_alive": until is not None})
        message = _channel.receive()
        if message["type"] == "start":
            self.is_over, self.next_start = True, message
            raise RunIsOver
        self.now = message["now_us"]
        self._inputs.extend(message["inputs"])

    def block_for(self, seconds: float) -> None:
        """`time.sleep`, during which answers come but no task runs."""
        until = self.now + round(seconds * 1e6)
        self.count_quiet_step(lambda: line_in(self.file, sys._getframe()))
        while self.now < until:
            self.wait(until)

    def take_input(self) -> bool:
        """Passes on the next input from the driver, if there is one."""
        self._next_random = None
        self.is_timing_out = False
        if not self._inputs:
            return False
        self._note_progress()
        message = self._inputs.popleft()
        if message["type"] == "arrive":
            self.arrived += message["jobs"]
            for waiter in self.awaiting_arrival:
                if not waiter.done():
                    waiter.set_result(None)
            self.awaiting_arrival.clear()
            return True
        self._next_random = message.get("next_random")
        answer = self._requests.pop(message["request"], None)
        if answer and not answer.done():
            if message["status"]:
                answer.set_result(message)
            else:
                answer.set_exception(ConnectionResetError("the server closed the connection"))
        return True

    def _note_progress(self) -> None:
        self._quiet_steps, self._quiet_since = 0, self.now


_current: list[Run] = []


def begin(start: Start) -> Run:
    _current[:] = [Run(start)]
    return _current[0]


def current() -> Run:
    return _current[0]
