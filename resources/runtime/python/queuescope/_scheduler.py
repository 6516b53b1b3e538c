"""Real threads, of which only the one that holds the baton runs.

A thread that finds no other to hand the baton to moves time on, until one is woken.
"""

import heapq
import sys
from _thread import allocate_lock, get_ident, stack_size, start_new_thread
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import _source, _timeline
from ._actor import Actor
from ._by_hand import ByHand
from ._spinning import SpinWatch
from ._strategies import Strategy, strategy_for

if TYPE_CHECKING:
    from ._run import Run

# A switch costs as much as a hundred lines, so threads that compute for long get few of them.
MAX_SWITCHES_IN_STEP = 3000
LINES_BEFORE_WATCH = 40
LINES_BETWEEN_WATCHES = 2000
# A thread that counts while it spins looks as if it computes. Time passes for it during these
# lines, ever faster, and after them the driver's bound on computing applies.
LINES_THAT_TAKE_TIME = range(300_000, 3_000_000)
LINES_PER_SPEEDUP = 50_000
MAX_SPIN_PAUSE = 1_000_000
MAX_UNWINDINGS = 1000
# Stacks count against the bound on memory, so they shrink once so many threads exist.
STACK_SIZES = ((512, 256 << 10), (64, 1 << 20), (0, 4 << 20))


class RunIsOver(SystemExit):
    """Unwinds a program that has failed, or that the driver has left waiting."""


def unwind(_line: int) -> None:
    raise RunIsOver


class Thread(Actor):
    def __init__(self, scheduler: "Scheduler", number: int, is_daemon: bool) -> None:
        self.scheduler = scheduler
        self.thread_number = number
        self.is_daemon = is_daemon
        self.body: Callable[[], object] | None = None  # Until it begins.
        self.real_ident = 0
        self.baton = allocate_lock()
        self.baton.acquire()
        self.is_blocked = False
        self.has_ended = False
        self.is_starting_others = False
        self.frame: FrameType | None = None  # While it does not run.
        self.timer: _timeline.Timer | None = None
        self.joiners: list[Thread] = []
        self.loop: Any = None  # The event loop that it is running.
        self.planned_random: tuple[int, float | None] = (0, None)  # With the step that it is for.
        self.line = 0
        self.locks_held = 0
        self.unwindings = 0
        # These count from its last wait.
        self.clock_reads = 0
        self.lines = 0
        self.next_watch = LINES_BEFORE_WATCH
        self.watch: SpinWatch | None = None
        self.spin_state: object = None
        self.spin_pause = 0

    def waiting_line(self) -> int:
        """While its event loop is idle, it is the tasks that wait."""
        return 0 if self.loop and self.loop.is_idle else _source.line_of(self.frame)

    def wake(self) -> None:
        self.scheduler.wake(self)


class Scheduler:
    def __init__(self, run: "Run") -> None:
        self.main = self.current = Thread(self, 1, False)
        self.main.real_ident = get_ident()
        self.threads = {1: self.main}  # Those that have not ended.
        self.has_threads = False
        self.deaths: list[tuple[Thread, str, int]] = []  # With the error's class, and its line.
        self.lines_left: int | None = None  # A bound on unseen work.
        self._run = run
        self._timeline = run.timeline
        self._strategy = Strategy(float)
        choices = run.start.get("choices")
        self._by_hand = None if choices is None else ByHand(choices, run)
        self._started = 1
        self._runnable: list[tuple[float, int, Thread]] = []
        self._spinners: list[Thread] = []
        self._has_progressed = False  # Since the spinners last looked.
        self._is_switching = False
        self._switches = 0

    def start_thread(self, body: Callable[[], object], is_daemon: bool) -> Thread:
        if self._run.is_over:
            raise RunIsOver
        if not self.has_threads:
            self.has_threads = True
            self._run.send({"type": "uses_threads"})
            self._strategy = strategy_for(self._run.start["seed"])
            self.current.line = _source.current_line()
            self.update_line_hook()
        self._started += 1
        thread = self.threads[self._started] = Thread(self, self._started, is_daemon)
        thread.body, thread.parent = body, self.current
        thread.origin = _source.current_line() or self.current.origin
        thread.is_blocked = True
        self.wake(thread)
        self.current.is_starting_others = self._strategy.spares_starters or bool(self._by_hand)
        self.current.lines = 0
        return thread

    def update_line_hook(self) -> None:
        is_needed = self.has_threads or self.lines_left is not None
        _source.set_line_hook(self.at_line if is_needed else None)

    def wake(self, thread: Thread) -> None:
        if thread.is_blocked:
            thread.is_blocked = False
            number = thread.thread_number
            rank = self._strategy.rank_when_woken(number) if self.has_threads else 0
            heapq.heappush(self._runnable, (rank, number, thread))
            if self._run.marks:
                self._run.marks.steps.note_ready(thread)

    def has_ready_threads(self) -> bool:
        return bool(self._runnable)

    def block(self, delay: int | None = None) -> None:
        """Until the thread is woken, which it is after `delay` at the latest."""
        thread = self.current
        self._has_progressed = True
        thread.spin_pause = thread.lines = thread.clock_reads = 0
        self._suspend(thread, delay)

    def wait_until(self, is_done: Callable[[], object], delay: int | None,
                   watchers: list[Thread], is_mutex: bool = False) -> bool:
        """Whoever changes the answer of `is_done` wakes the `watchers`. False if time is up."""
        thread, timeline = self.current, self._timeline
        due = None if delay is None else timeline.now + delay
        while not is_done():
            if due is not None and timeline.now >= due:
                return False
            watchers.append(thread)
            try:
                left = None if due is None else due - timeline.now
                if is_mutex:
                    self._block_on_mutex(left)
                else:
                    self.block(left)
            finally:
                watchers.remove(thread)
        return True

    def join(self, thread: Thread, delay: int | None = None) -> None:
        self.wait_until(lambda: thread.has_ended, delay, thread.joiners)

    def let_others_run(self) -> None:
        if self._runnable:
            self._give_way(self._strategy.last_rank(self.current.thread_number))

    def at_line(self, line: int) -> None:
        thread = self.current
        if self._is_switching or get_ident() != thread.real_ident:
            return  # It is in a finalizer.
        if self.lines_left is not None:
            self.lines_left -= 1
            if self.lines_left < 0:
                self._run.end_with({"type": "exit", "code": 0, "is_stuck": True})
                raise RunIsOver
            if not self.has_threads:
                return
        if line > 0:
            thread.line = line
        if self._by_hand and self._is_users_to_choose(thread):
            if self._by_hand.stops_at(line):
                self._by_hand.hold(thread)
                self._give_way(0)
            return
        thread.lines += 1
        if thread.lines == 1:
            thread.watch, thread.next_watch = None, LINES_BEFORE_WATCH
        elif thread.lines >= thread.next_watch:
            self._watch_for_spinning(thread, sys._getframe(1), line)
        if (self._runnable and self._switches < MAX_SWITCHES_IN_STEP
                and thread.lines < LINES_BETWEEN_WATCHES):
            self.offer_switch(line)

    def offer_switch(self, place: int) -> None:
        thread = self.current
        if self._by_hand and not self._run.is_unseen:
            if self._is_users_to_choose(thread) and self._by_hand.has_locked_in_line(thread):
                self._by_hand.hold(thread)
                self._give_way(0)
        elif self._runnable and not thread.is_starting_others and not self._is_switching:
            rank = self._strategy.rank_at_line(thread.thread_number, place)
            if rank is not None and rank > self._runnable[0][0]:
                self._give_way(rank)

    def stop_threads(self) -> bool:
        """Unwinds them, once the run is over. False if one would not end."""
        for thread in list(self.threads.values()):
            if thread is not self.main and thread.real_ident:
                self.current = thread
                thread.baton.release()
                self.main.baton.acquire()
        return not any(each.real_ident for each in self.threads.values() if each is not self.main)

    def retire(self) -> None:
        """No other thread runs from now on."""
        if self._run.marks:
            self._run.marks.steps.finish()
        self._is_switching = True

    def drop_threads(self) -> None:
        for thread in self.threads.values():
            thread.body = None

    def _is_users_to_choose(self, thread: Thread) -> bool:
        """The main thread goes on by itself while it starts others, or has no rival."""
        return not (self._run.is_unseen or self._is_switching or thread.loop
                    or thread.is_starting_others or (thread is self.main and not self._runnable))

    def _block_on_mutex(self, delay: int | None) -> None:
        """Threads that spin around a lock wait for it too, and are still spinning."""
        thread, step = self.current, self._timeline.step
        self._has_progressed |= not thread.spin_pause
        if self._by_hand and self._is_users_to_choose(thread) and _source.current_line():
            self._by_hand.hold(thread)
        self._suspend(thread, delay)
        if step != self._timeline.step:
            thread.spin_pause = thread.lines = thread.clock_reads = 0

    def _watch_for_spinning(self, thread: Thread, frame: FrameType, line: int) -> None:
        watch = thread.watch
        # It is paused where it holds the fewest locks, or it would keep the others out.
        if not watch or thread.locks_held < watch.locks_held:
            thread.watch = SpinWatch(frame, line, thread.locks_held)
            return
        spins = watch.verdict(frame, line)
        if spins is None:
            return
        thread.watch = None
        if spins:
            self._pause_spinner(thread, watch)
            return
        lines = thread.lines
        if lines in LINES_THAT_TAKE_TIME and self._run.has_something_pending():
            speed = 1 + (lines - LINES_THAT_TAKE_TIME.start) // LINES_PER_SPEEDUP
            self.block(_timeline.POLLING_DELAY * speed)
        else:
            self.let_others_run()
        thread.lines, thread.next_watch = lines, lines + min(lines, LINES_BETWEEN_WATCHES)

    def _pause_spinner(self, thread: Thread, watch: SpinWatch) -> None:
        """Until another thread has done something, or for a time, which grows while none does."""
        is_same = watch.state == thread.spin_state
        self._has_progressed |= not (is_same and thread.spin_pause)
        thread.spin_state = watch.state
        thread.spin_pause = _timeline.POLLING_DELAY if thread.clock_reads else min(
            MAX_SPIN_PAUSE, max(_timeline.POLLING_DELAY, 4 * thread.spin_pause))
        since = self._timeline.now
        self._spinners.append(thread)
        try:
            self._suspend(thread, thread.spin_pause)
        finally:
            self._spinners.remove(thread)
        thread.clock_reads, thread.lines, thread.next_watch = 0, 1, 0
        if self._timeline.now > since:
            self._run.sleeps.note_spin(thread, since, watch.first_line)

    def _suspend(self, thread: Thread, delay: int | None) -> None:
        if self._run.is_over:
            self._unwind(thread)
        if self._is_switching:
            raise RuntimeError("a finalizer cannot wait in virtual time")
        thread.is_blocked = True
        thread.is_starting_others = False
        thread.frame = sys._getframe(1)
        if delay is not None:
            thread.timer = self._timeline.set_timer(delay, thread.wake, thread)
        if self._run.marks:
            self._run.marks.note_moved(thread)
        try:
            self._pass_baton(thread)
        finally:
            _timeline.cancel(thread.timer)
            thread.frame = thread.timer = None

    def _give_way(self, rank: float) -> None:
        self._switches += 1
        thread = self.current
        heapq.heappush(self._runnable, (rank, thread.thread_number, thread))
        if not self._run.marks:
            self._pass_baton(thread)
            return
        if self._by_hand:
            self._run.marks.note_moved(thread)
        thread.frame = sys._getframe(1)
        try:
            self._pass_baton(thread)
        finally:
            thread.frame = None

    def _pass_baton(self, thread: Thread) -> None:
        run = self._run
        if run.marks:
            run.marks.steps.end("waiting" if thread.is_blocked else "ready")
        following = self._next_thread()
        if following is not thread:
            self._hand_to(following)
            thread.baton.acquire()
        if run.is_over:
            raise RunIsOver
        if run.marks:
            run.marks.steps.begin(run.actor())

    def _next_thread(self) -> Thread:
        run = self._run
        self._is_switching = True
        try:
            while not run.is_over:
                if following := self._take_runnable():
                    return following
                if self._spinners and self._has_progressed:
                    self._has_progressed = False
                    for spinner in self._spinners:
                        self.wake(spinner)
                else:
                    self._switches = 0
                    self._timeline.advance(all_at_once=self.has_threads)
        finally:
            self._is_switching = False
        return self.main

    def _take_runnable(self) -> Thread | None:
        if not self._by_hand:
            return heapq.heappop(self._runnable)[2] if self._runnable else None
        thread = self._by_hand.choose([each for _, _, each in sorted(self._runnable)])
        self._runnable = sorted(each for each in self._runnable if each[2] is not thread)
        return thread

    def _hand_to(self, thread: Thread) -> None:
        self.current = thread
        if not thread.body:
            thread.baton.release()
            return
        try:
            stack_size(next(size for count, size in STACK_SIZES if len(self.threads) > count))
            start_new_thread(self._live, (thread,))
        except (RuntimeError, MemoryError):
            self._run.end_with({
                "type": "error", "line": thread.origin, "kind": "mistake",
                "text": f"There is no room for {len(self.threads):,} threads at once. "
                        "Use a pool of threads, such as ThreadPoolExecutor."})
            self._hand_to(self.main)

    def _live(self, thread: Thread) -> None:
        thread.real_ident = get_ident()
        body, thread.body = thread.body, None
        if self._run.marks:
            self._run.marks.steps.begin(thread)
        try:
            if body:
                body()
        except SystemExit:
            pass
        except BaseException as error:
            self._run.fail(error)
        del body
        thread.has_ended = self._has_progressed = True
        del self.threads[thread.thread_number]
        for joiner in thread.joiners:
            self.wake(joiner)
        if self._run.marks:
            self._run.marks.note_moved(thread)
            self._run.marks.steps.end("ended")
        self._hand_to(self._next_thread())

    def _unwind(self, thread: Thread) -> None:
        thread.unwindings += 1
        if thread.unwindings > MAX_UNWINDINGS and thread is not self.main:
            self._hand_to(self.main)  # It catches everything, so it stays here for good.
            thread.baton.acquire()
        raise RunIsOver
