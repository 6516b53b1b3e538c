"""Who runs next, when the user is the scheduler."""

from collections import deque
from typing import TYPE_CHECKING

from ._messages import Choice

if TYPE_CHECKING:
    from ._run import Run
    from ._scheduler import Thread


class ByHand:
    def __init__(self, choices: list[Choice], run: "Run") -> None:
        self._choices = deque(choices)
        self._timeline = run.timeline
        self._lines = run.start["source"].split("\n")
        self._held: set[Thread] = set()
        self._locks_before: dict[Thread, int] = {}  # How many it held when it was last chosen.

    def stops_at(self, line: int) -> bool:
        """Only at those of the main file that do something."""
        return 0 < line <= len(self._lines) and not self._lines[line - 1].lstrip().startswith(
            ("global ", "nonlocal ", "try:"))

    def hold(self, thread: "Thread") -> None:
        """It runs again only when it is chosen."""
        self._held.add(thread)

    def has_locked_in_line(self, thread: "Thread") -> bool:
        return thread.locks_held > self._locks_before.get(thread, 0)

    def choose(self, ready: list["Thread"]) -> "Thread | None":
        """A thread that is new, or has been woken, first goes on to a line by itself."""
        if len(ready) == 1 and ready[0].thread_number == 1:
            self._held.discard(ready[0])  # The main thread has no rival.
        if free := [each for each in ready if each not in self._held]:
            return free[0]
        timeline, choices = self._timeline, self._choices
        now = timeline.now - timeline.epoch
        if not choices or timeline.has_news() or choices[0]["at_us"] > now:
            return None
        chosen = next((each for each in ready if each.thread_number == choices[0]["thread"]), None)
        if chosen:
            choices.popleft()
            self._held.remove(chosen)
            self._locks_before[chosen] = chosen.locks_held
        return chosen
