"""Tells the driver which task or thread runs, which are ready and which wait.

A step lasts from when one of them gets to run until it waits, ends or must let another run.
"""

import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import _source
from ._actor import Actor
from ._messages import TaskState
from ._scheduler import Thread
from ._variables import Variables

if TYPE_CHECKING:
    from ._run import Run

MAX_STEPS = 5000


def _task_of(actor: Actor) -> Any:
    return None if isinstance(actor, Thread) else getattr(actor, "_task")()


def _is_shown(actor: Actor) -> bool:
    """A thread whose event loop is running takes no steps of its own: its tasks do."""
    if isinstance(actor, Thread):
        return not actor.loop
    task = _task_of(actor)
    return not getattr(task and task.get_coro(), "__qualname__", "").startswith("BaseEventLoop.")


def _follow_handles() -> None:
    """Everything that an event loop runs is a handle."""
    from . import _loop, _run
    handle: Any = sys.modules["asyncio"].Handle
    run_handle = handle._run
    if run_handle.__module__ == __name__:
        return

    def run_as_step(self: Any) -> None:
        marks = _run.current().marks
        if not marks:
            run_handle(self)
            return
        task = getattr(self._callback, "__self__", None)
        is_task = isinstance(task, sys.modules["asyncio"].Task)
        marks.steps.end("waiting")
        if is_task:
            marks.steps.begin(_loop._actor_of(task))
        run_handle(self)
        if is_task:
            marks.steps.end("waiting")
        elif code := getattr(self._callback, "__code__", None):
            if code.co_filename == _source.main_file:
                marks.steps.note_callback(code.co_name, code.co_firstlineno)

    handle._run = run_as_step


class Steps:
    def __init__(self, run: "Run") -> None:
        self._run = run
        source = run.start["source"] + run.start.get("caller", "")
        self._variables = Variables(source, self._frames_of)
        self._numbers: dict[Actor, int] = {}
        self._tasks = 0
        self._woken: dict[Actor, None] = {}  # Since the last step. A set that keeps its order.
        self._running: Actor | None = None
        self._steps = 0
        self._is_over = False

    def note_ready(self, actor: Actor) -> None:
        if not isinstance(actor, Thread):
            _follow_handles()
        if not self._is_over:
            self._woken[actor] = None

    def note_request(self, actor: Actor, request: int) -> None:
        self._begin_program()
        if actor in self._numbers and not self._is_over:
            self._run.send(
                {"type": "task_request", "task": self._numbers[actor], "request": request})

    def note_callback(self, name: str, line: int) -> None:
        if self._may_begin():
            task = self._begin_task(name)
            self._move(task, "running", line)
            self._tell_changes(None)
            self._move(task, "ended", 0)

    def begin(self, actor: Actor) -> None:
        self._woken.pop(actor, None)
        if _is_shown(actor) and not self._has_left_file(actor) and self._may_begin():
            self._running = actor
            self._tell(actor, "running")

    def end(self, state: TaskState) -> None:
        self._begin_program()
        actor = self._running
        if not actor or self._is_over:
            return
        self._tell_changes(actor)
        if actor in self._woken:
            del self._woken[actor]
            state = "ready"
        self._tell_woken()
        self._running = None
        task = _task_of(actor)
        has_ended = task.done() if task else self._has_left_file(actor)
        self._tell(actor, "ended" if has_ended else state)

    def finish(self) -> None:
        """The main program has come to its end."""
        scheduler = self._run.scheduler
        if self._steps and not self._running and not scheduler.has_threads and self._may_begin():
            self._running = scheduler.main  # After its event loop.
            self._tell(scheduler.main, "running")
        self.end("ended")
        self._is_over = True

    def report(self) -> None:
        if not self._is_over:
            self._tell_woken()

    def _begin_program(self) -> None:
        """Its first step is told late, since the run is not whole when that begins."""
        if not self._steps:
            self._steps, self._running = 1, self._run.scheduler.main
            self._move(self._number_of(self._running), "running", 1)

    def _has_left_file(self, actor: Actor) -> bool:
        """The main thread then only waits for the others to end."""
        return actor is self._run.scheduler.main and not self._frames_of(actor)

    def _may_begin(self) -> bool:
        if self._is_over:
            return False
        self._tell_woken()
        self._steps += 1
        if self._steps > MAX_STEPS:
            self._is_over = True
            self._run.send({"type": "steps_cut"})
        return not self._is_over

    def _frames_of(self, actor: Actor) -> list[FrameType]:
        """Those in the main file, the innermost last."""
        frames: list[FrameType] = []
        if isinstance(actor, Thread):
            is_current = actor is self._run.scheduler.current
            frame: FrameType | None = sys._getframe() if is_current else actor.frame
            while frame:
                # Beyond a step of its event loop lie the frames of a task.
                frames = [] if frame.f_code is _source.loop_step else [frame, *frames]
                frame = frame.f_back
        elif task := _task_of(actor):
            waiting = task.get_coro()
            if getattr(waiting, "cr_running", False) and actor is self._run.actor():
                frames = list(_source.frames_from(sys._getframe()))[::-1]
            else:
                while frame := getattr(waiting, "cr_frame", None):
                    frames.append(frame)
                    waiting = waiting.cr_await
        return [each for each in frames if each.f_code.co_filename == _source.main_file]

    def _tell_changes(self, actor: Actor | None) -> None:
        for message in self._variables.changes(actor, self._steps - 1):
            self._run.send(message)

    def _tell_woken(self) -> None:
        woken, self._woken = self._woken, {}
        for actor in woken:
            if _is_shown(actor) and not self._has_left_file(actor):
                self._tell(actor, "ready")

    def _tell(self, actor: Actor, state: TaskState) -> None:
        frames = [] if state == "ended" else self._frames_of(actor)
        line = 0
        if frames:
            line = frames[-1].f_lineno or 0
        elif state != "ended" and not isinstance(actor, Thread):
            line = actor.origin  # The task is a library's.
        own = self._variables.own_of(actor) if frames and state != "running" else ""
        self._move(self._number_of(actor), state, line, own)

    def _move(self, task: int, state: TaskState, line: int, own: str = "") -> None:
        self._run.send(
            {"type": "task_move", "task": task, "state": state, "line": line, "own": own})

    def _number_of(self, actor: Actor) -> int:
        if actor not in self._numbers:
            if not isinstance(actor, Thread):
                task = _task_of(actor)
                number = self._begin_task(getattr(task and task.get_coro(), "__name__", "task"))
            elif actor.thread_number == 1:
                may_have_others = "thread" in self._run.start["source"].lower()
                number = self._begin_task("main thread" if may_have_others else "top level", 1)
            else:
                number = self._begin_task(f"thread {actor.thread_number}", actor.thread_number)
            self._numbers[actor] = number
        return self._numbers[actor]

    def _begin_task(self, name: str, thread: int = 0) -> int:
        self._run.send({"type": "task_begin", "name": name, "thread": thread})
        self._tasks += 1
        return self._tasks - 1
