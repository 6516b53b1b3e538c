"""What the driver needs to name a mistake. model/program/program_report.h says what each means."""

import sys
from typing import TYPE_CHECKING, Any, Literal

from . import _source

if TYPE_CHECKING:
    from ._run import Run

MAX_REQUESTS = 300
ORIGIN_DEPTH = 3  # `fetch` makes its coroutine a call further in.

Blocker = Literal["sleep", "request", "clock", "lock", "arrivals"]
# The cause and the fix.
BLOCKERS: dict[Blocker, tuple[str, str]] = {
    "sleep": ("time.sleep()", "use await asyncio.sleep()"),
    "request": ("This request", "use aiohttp, httpx.AsyncClient or asyncio.to_thread()"),
    "clock": ("Spinning on the clock", "use await asyncio.sleep()"),
    "lock": ("This wait for a thread", "use asyncio's own Semaphore, Event or Queue"),
    "arrivals": ("A plain for over arrivals()", "use async for")}

# Stacks take time, so of a check's many runs in one process only the first gives them.
_has_given_stacks = False


class Evidence:
    def __init__(self, run: "Run") -> None:
        self._run = run
        self._stacks_left = 0 if _has_given_stacks else MAX_REQUESTS
        sys.set_coroutine_origin_tracking_depth(ORIGIN_DEPTH if self._stacks_left else 0)

    def call_lines(self) -> list[int]:
        """The lines of the main file whose calls are under way, innermost first."""
        if not self._stacks_left:
            return []
        return [frame.f_lineno for frame in _source.frames_from(sys._getframe(1))
                if frame.f_code.co_filename == _source.main_file]

    def note_request(self, job: int, lines: list[int] | None) -> None:
        global _has_given_stacks
        if not self._stacks_left:
            return
        lines = lines or self.call_lines() or [self._run.actor().origin]
        self._run.send({"type": "note", "kind": "evidence:request", "line": 0,
                        "text": " ".join(map(str, [job, *lines]))})
        _has_given_stacks = True
        self._stacks_left -= 1
        if not self._stacks_left:
            sys.set_coroutine_origin_tracking_depth(0)

    def note_blocked_loop(self, blocker: Blocker) -> None:
        line, (cause, fix) = _source.current_line(), BLOCKERS[blocker]
        self._run.note("blocks_loop", line,
                       f"{cause} blocks the event loop, so no other task runs meanwhile; {fix}.")
        self._run.note("evidence:blocked", line, blocker)

    def note_unawaited(self, coroutine: Any) -> int:
        """Gives the line at which it was made, or 0."""
        lines = [line for file, line, _ in coroutine.cr_origin or () if file == _source.main_file]
        self._run.note("evidence:unawaited", lines[0] if lines else _source.current_line(),
                       coroutine.__name__)
        return int(lines[0]) if lines else 0
