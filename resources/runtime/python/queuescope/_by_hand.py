"""Who runs next, when the user is the scheduler."""

from collections import deque
from typing import TYPE_CHECKING

from ._messages import Choice
from ._timeline import Timeline

if TYPE_CHECKING:
    from ._scheduler import Thread


class ByHand:
    def __init__(self, choices: list[Choice], timeline: Timeline) -> None:
        self._choices = deque(choices)
        self._timeline = timeline
        self._held: set[Thread] = set()
        self._locks_before: dict[Thread, int] = {}  # How many it held when it was last chosen.

    def hold(self, thread: "Thread") -> None:
        """It runs again only when it is chosen."""
        self._held.add(thread)

    def has_locked_in_line(self, thread: "Thread") -> bool:
        return thread.locks_held > self._locks_before.get(thread, 0)

    def choose(self, ready: list["Thread"]) -> "Thread | None":
        """A thread that is new, or has been woken, first goes on to a line by itself."""
        if free := [each for each in ready if each not in self._held]:
            return free[0]
        timeline, choices = self._timeline, self._choices
        if not choices or timeline.has_news() or timeline.epoch + choices[0]["at_us"] > timeline.now:
            return None
        chosen = next((each for each in ready if each.thread_number == choices[0]["thread"]), None)
        if chosen:
            choices.popleft()
            self._held.remove(chosen)
            self._locks_before[chosen] = chosen.locks_held
        return chosen
