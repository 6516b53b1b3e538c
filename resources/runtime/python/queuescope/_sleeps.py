"""The program's own sleeps: as jobs until its first request, and as signs of polling."""

from types import FrameType
from typing import TYPE_CHECKING, NamedTuple

from . import _source
from ._actor import Actor

if TYPE_CHECKING:
    from ._run import Run

REPEATS_OF_POLLING = 10
HELPER_NAMES = ("delay", "wait", "pause", "nap", "snooze")
# These only pass on a call of the program's, as in `pool.map(time.sleep, delays)`.
RELAYS = ("asyncio", "concurrent", "threading", "multiprocessing", "contextlib", "queuescope")
POLLS = ("The program waits for a slot by looking again and again, so a free slot stays idle until "
         "the next look; a semaphore or a queue would wake it at once.")


class Sleep(NamedTuple):
    actor: Actor
    number: int  # 0 if it cannot become a job.
    since: int
    line: int


def is_programs_own(caller: FrameType | None, actor: Actor) -> bool:
    for frame in _source.frames_from(caller):
        if _source.is_users(frame):
            return True
        if frame.f_globals.get("__name__", "").partition(".")[0] not in RELAYS:
            return False
    return actor.origin > 0


def _line_outside_helpers(caller: FrameType | None) -> int:
    line = 0
    for frame in _source.frames_from(caller):
        if frame.f_code.co_filename == _source.main_file:
            line, name = frame.f_lineno, frame.f_code.co_name.strip("_")
            if not name.startswith("sleep") and name not in HELPER_NAMES:
                break
    return line


class Sleeps:
    def __init__(self, run: "Run") -> None:
        self.may_be_jobs = not run.start.get("caller")
        self._run = run
        self._begun = 0
        self._woken: list[tuple[Actor, int]] = []  # In `_step`, with the start of each sleep.
        self._step = -1

    def begin(self, actor: Actor, delay: int | None, caller: FrameType | None) -> Sleep | None:
        """None if it is a library's."""
        if not (caller and _source.is_users(caller)) and not is_programs_own(caller, actor):
            return None
        if delay != actor.repeated_delay:
            actor.repeated_delay, actor.repeats = delay or 0, 0
        actor.repeats += 1
        if actor.repeats == REPEATS_OF_POLLING:
            actor.repeated_line = _line_outside_helpers(caller)
        if not self.may_be_jobs:
            return Sleep(actor, 0, self._run.timeline.now, 0)
        actor.sleep = self._begun = self._begun + 1
        if self._run.marks:
            self._run.marks.begin_sleep(actor)
        return Sleep(actor, self._begun, self._run.timeline.now,
                     _line_outside_helpers(caller) or actor.origin)

    def end(self, sleep: Sleep | None, is_complete: bool) -> None:
        if not sleep:
            return
        sleep.actor.sleep = 0
        if is_complete:
            self._note_woken(sleep.actor, sleep.since)
            if self.may_be_jobs and sleep.number:
                self._run.send({"type": "slept", "sleep": sleep.number, "line": sleep.line,
                                "since_us": sleep.since - self._run.timeline.epoch})

    def note_spin(self, actor: Actor, since: int, line: int) -> None:
        actor.repeats, actor.repeated_line = REPEATS_OF_POLLING + 1, max(line, 0)
        self._note_woken(actor, since)

    def note_zero_waits(self) -> None:
        self._run.note("polls", _source.current_line(), POLLS)

    def note_request(self) -> None:
        """It was polling if many equal sleeps led to nothing, until another request ended."""
        run = self._run
        self.may_be_jobs = False
        if self._step != run.timeline.step:
            return
        # Without threads, a step follows from one timer alone.
        requester = run.actor() if run.scheduler.has_threads else None
        for actor, since in self._woken:
            if not requester or actor in (requester, requester.parent):
                if actor.repeats > REPEATS_OF_POLLING and run.requests.last_end >= since:
                    run.note("polls", actor.repeated_line, POLLS)
                actor.repeats = 0

    def _note_woken(self, actor: Actor, since: int) -> None:
        if self._step != self._run.timeline.step:
            self._step, self._woken = self._run.timeline.step, []
        self._woken.append((actor, since))
