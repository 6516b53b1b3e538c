"""One run of the program: its parts, what it tells the driver, and how it ends."""

import sys
from collections.abc import Callable
from typing import NoReturn

from . import _channel, _errors, _source
from ._actor import Actor
from ._evidence import Blocker, Evidence
from ._marks import Marks
from ._messages import Arrive, Reply, Start, ToDriver
from ._requests import Requests
from ._scheduler import RunIsOver, Scheduler, unwind
from ._sleeps import Sleeps
from ._timeline import Timeline

EAGER_PRINTS = 200  # So many are sent at once, in case the program never comes back.


class Run:
    def __init__(self, start: Start, now: int = 0) -> None:
        self.start = start
        self.is_over = False
        self.is_unseen = False  # It runs in private time, and the driver hears nothing.
        self.ending: ToDriver | None = None
        self.next_start: Start | None = None
        self.marks = Marks(self) if start["marks_lines"] else None
        self.timeline: Timeline = Timeline(self, now)
        self.scheduler: Scheduler = Scheduler(self)
        self.requests: Requests = Requests(self)
        self.sleeps: Sleeps = Sleeps(self)
        self.evidence: Evidence = Evidence(self)
        self.arrived: list[int] = []
        self.awaiting_arrival: list[Callable[[], object]] = []
        self.exit_handlers: list[tuple[object, Callable[[], object]]] = []
        self.prints = 0
        self._uses_arrivals = False
        self._notes: set[tuple[str, int]] = set()

    def hide(self, max_lines: int) -> None:
        self.is_unseen, self.marks = True, None
        self.arrived = list(range(1, self.start["jobs"] + 1))
        self.scheduler.lines_left = max_lines
        self.scheduler.update_line_hook()

    def reveal(self) -> None:
        self.is_unseen, self.arrived = False, []
        self.marks = Marks(self) if self.start["marks_lines"] else None
        self.timeline.restart()
        if self.scheduler.has_threads:
            self.send({"type": "uses_threads"})
        self.scheduler.lines_left = None
        self.scheduler.update_line_hook()

    def actor(self) -> Actor:
        """The task that is running, or else the thread."""
        thread = self.scheduler.current
        return thread.loop and thread.loop.current_actor() or thread

    def send(self, message: ToDriver) -> None:
        if not self.is_over and not self.is_unseen:
            self.timeline.send(message)

    def print(self, text: str, is_error: bool) -> None:
        if not text or self.is_over or self.is_unseen:
            return
        self.send({"type": "print", "text": _errors.valid_unicode(text), "is_error": is_error})
        self.prints += 1
        if self.prints < EAGER_PRINTS or len(text) > 1000:
            _channel.flush()

    def note(self, kind: str, line: int, text: str) -> None:
        if (kind, line) not in self._notes and not self.is_unseen:
            self._notes.add((kind, line))
            self.send({"type": "note", "kind": kind, "line": line, "text": text})

    def note_if_loop_is_blocked(self, blocker: Blocker) -> None:
        if self.scheduler.current.loop:
            self.evidence.note_blocked_loop(blocker)

    def use_arrivals(self) -> None:
        if not self._uses_arrivals and not self.is_unseen:
            self._uses_arrivals = self.timeline.must_stop = True
            self.send({"type": "uses_arrivals"})

    def take_input(self, message: Arrive | Reply) -> None:
        if message["type"] == "reply":
            self.requests.take_reply(message)
            return
        self.arrived += message["jobs"]
        waiting, self.awaiting_arrival = self.awaiting_arrival, []
        for wake in waiting:
            wake()

    def end_with(self, message: ToDriver | None) -> None:
        if self.is_over:
            return
        if message:
            if self.marks and message["type"] == "exit" and not message.get("is_stuck"):
                self.marks.end_all()
            elif self.marks and message["type"] == "error":
                self.marks.steps.end("ended")
            self.send(message)
        self.is_over, self.ending = True, message
        _source.set_line_hook(unwind)  # No handler of the program's can then keep it going.

    def drop_references(self) -> None:
        """To the program's objects, so that they can be freed while the run is still current."""
        self.marks = None
        self.timeline.drop_timers()
        self.scheduler.drop_threads()
        self.requests.open, self.awaiting_arrival, self.exit_handlers = {}, [], []

    def give_way_to(self, start: Start) -> None:
        self.next_start = start
        self.end_with(None)

    def fail(self, error: BaseException) -> None:
        if not self.is_over:
            self.end_with(_errors.describe(error, self.requests.has_failure))

    def refuse(self, what: str) -> NoReturn:
        line = _source.current_line() or self.actor().origin
        self.end_with({"type": "unsupported", "line": line, "what": what})
        raise RunIsOver

    def has_something_pending(self) -> bool:
        return bool(self.requests.open or self.awaiting_arrival
                    or self.timeline.next_due() is not None)

    def end_if_stuck(self) -> None:
        """For when no thread can run, and no timer is set."""
        if self.has_something_pending():
            return
        main = self.scheduler.main
        if not main.loop or any(each.waiting_line() for each in self.scheduler.threads.values()):
            from ._deadlock import describe_deadlock
            self.end_with(describe_deadlock(self.scheduler))
        elif self.start.get("caller"):
            self.end_with({"type": "exit", "code": 0, "is_stuck": True})


# Libraries take locks and read clocks while the runtime loads, too.
_current = Run({"type": "start", "file": "", "source": "", "runs_alone": False, "url": "",
                "jobs": 0, "limit": 0, "seed": 0, "marks_lines": False,
                "max_zero_waits": sys.maxsize})


def begin(start: Start, now: int = 0) -> Run:
    global _current
    _current = Run(start, now)
    _source.set_line_hook(None)
    return _current


def current() -> Run:
    return _current


def refusing(what: str) -> Callable[..., NoReturn]:
    return lambda *_values, **_options: _current.refuse(what)
