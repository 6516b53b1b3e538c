"""Virtual time: the timers, the driver's inputs, and the turns in which both come."""

import heapq
import math
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _channel
from ._actor import Actor
from ._messages import Arrive, Idle, Reply, ToDriver

if TYPE_CHECKING:
    from ._run import Run

FOREVER_S = 1e11
MAX_TIMERS_IN_TURN = 2000
MAX_UNSEEN_TIMERS = 5000
POLLING_DELAY = 1000

# When it is due, its number, its action (None once it is cancelled), its owner or line, its length.
Timer = list[Any]


def microseconds(seconds: float) -> int | None:
    """Rounded up, apart from the noise of floats. None is for ever."""
    if seconds <= 0:
        return 0
    return max(1, math.ceil(seconds * 1e6 - 1e-3)) if seconds < FOREVER_S else None


def cancel(timer: Timer | None) -> None:
    if timer:
        timer[2] = timer[3] = None


class Timeline:
    def __init__(self, run: "Run", now: int) -> None:
        self.now = now  # In microseconds, as the program sees it.
        self.epoch = now  # The driver's time 0. It is later than 0 after unseen work.
        self.step = 0  # Counts the times that the program was woken.
        self.stretch = 0  # Counts the instants, the requests and the inputs.
        self.must_stop = False  # The driver has to act at this instant.
        self.pause = 0  # The longest timer that has fired at this instant, since the last abort.
        self._run = run
        self._told = now
        self._until: float = 0
        self._inputs: deque[Arrive | Reply] = deque()
        self._timers: list[Timer] = []
        self._timers_set = 0
        self._fired = 0
        self._longest = 0
        self._wants_line = False
        self._line = 0
        self._zero_waits = 0
        self._is_polling = False

    def restart(self) -> None:
        """Makes the present the driver's time 0."""
        self.epoch = self._told = self.now
        self._fired = self._longest = self._zero_waits = 0
        self._is_polling = False

    def send(self, message: ToDriver) -> None:
        if self._told != self.now:
            self._told = self.now
            _channel.send({"type": "clock", "now_us": self.now - self.epoch})
        _channel.send(message)

    def set_timer(self, delay: int | None, action: Callable[[], object],
                  owner: Actor | int = 0) -> Timer | None:
        if delay is None:
            return None
        self._timers_set += 1
        timer = [self.now + delay, self._timers_set, action, owner, delay]
        heapq.heappush(self._timers, timer)
        if delay > self._longest:
            self._longest = delay
        return timer

    def drop_timers(self) -> None:
        while self._timers:
            cancel(self._timers.pop())

    def begin_stretch(self) -> None:
        self.stretch += 1
        self._zero_waits = 0

    def zero_wait(self, actor: Actor | None) -> int:
        """How long a wait of 0 takes. Many tasks that each wait once are not polling."""
        if self._is_polling:
            return POLLING_DELAY
        if actor and actor.zero_wait_stretch != self.stretch:
            actor.zero_wait_stretch = self.stretch
            return 0
        self._fired += 1
        self._zero_waits += 1
        if self._zero_waits > self._run.start["max_zero_waits"]:
            self._is_polling = True
            self._run.sleeps.note_zero_waits()
        return 0

    def advance(self, all_at_once: bool) -> None:
        """Lets the next thing happen, or all those of this instant, or moves on in time."""
        self.step += 1
        has_happened = False
        while self._inputs:
            self.begin_stretch()
            self._run.take_input(self._inputs.popleft())
            if not all_at_once:
                return
            has_happened = True
        while (due := self.next_due()) is not None and due <= self.now:
            self._fire(heapq.heappop(self._timers))
            if not all_at_once:
                return
            has_happened = True
        if not has_happened:
            self._end_instant(due)

    def _idle_message(self, due: int | None) -> Idle:
        idle: Idle = {"type": "idle", "next_timer_us": None if due is None else due - self.epoch,
                      "keeps_alive": due is not None}
        if self._fired:
            idle["timers_fired"] = self._fired
        if self._longest:
            idle["longest_timer_us"] = self._longest
        if self._line:
            idle["timer_line"] = self._line
        return idle

    def has_news(self) -> bool:
        """Whether an input or a timer of this instant is still to happen."""
        due = self.next_due()
        return bool(self._inputs) or (due is not None and due <= self.now)

    def next_due(self) -> int | None:
        timers = self._timers
        while timers and timers[0][2] is None:
            heapq.heappop(timers)
        return timers[0][0] if timers else None

    def _fire(self, timer: Timer) -> None:
        _, _, action, owner, length = timer
        self.pause = max(self.pause, length)
        self._fired += 1
        if self._wants_line and not self._line:
            self._line = owner if isinstance(owner, int) else owner.waiting_line()
        action()

    def _end_instant(self, due: int | None) -> None:
        run = self._run
        if run.is_unseen:
            if due is None or self._fired > MAX_UNSEEN_TIMERS:
                run.end_with({"type": "exit", "code": 0, "is_stuck": True})
            else:
                self._move_to(due)
            return
        if run.marks:
            run.marks.report()
        if due is None:
            if not run.scheduler.has_ready_threads():
                run.end_if_stuck()
            if run.is_over:
                return
        elif due < self._until and not self.must_stop and self._fired < MAX_TIMERS_IN_TURN:
            self._move_to(due)
            return
        self._take_turn(due)

    def _move_to(self, time: int) -> None:
        if time > self.now:
            self.now, self.pause = time, 0
            self.begin_stretch()

    def _take_turn(self, due: int | None) -> None:
        self.send(self._idle_message(due))
        message = _channel.receive()
        if message["type"] == "start":
            self._run.give_way_to(message)
            return
        self._move_to(self.epoch + message["now_us"])
        self._told = self.now
        until = message["until_us"]
        self._until = math.inf if until is None else self.epoch + until
        self._inputs.extend(message["inputs"])
        self._wants_line = message.get("wants_timer_line", False)
        self._fired = self._longest = self._line = 0
        self.must_stop = False
