"""Puts virtual time behind `time` and `datetime`."""

import gc
import sys
import time
from collections.abc import Callable
from time import asctime, ctime, gmtime, localtime, strftime
from typing import Any

from . import _patching, _run, _timeline

START_OF_TIME = 946_684_800  # 2000-01-01, in seconds.
# After so many reads without a wait, and two for each job, the program is spinning on the clock.
FREE_READS = 5000
READS_PER_SPEEDUP = 2000
READS_BEFORE_NOTE = 5000


def read() -> int:
    """The time in microseconds."""
    run = _run.current()
    thread = run.scheduler.current
    thread.clock_reads += 1
    if thread.clock_reads > FREE_READS:
        _pass_time_by_reading(run)
    return run.timeline.now


def _pass_time_by_reading(run: _run.Run) -> None:
    """The steps start small, for a program that merely stamps many things with the time."""
    thread = run.scheduler.current
    reads = thread.clock_reads
    extra = reads - FREE_READS - 2 * run.start["jobs"]
    if extra <= 0:
        return
    if extra == READS_BEFORE_NOTE:
        run.note_if_loop_is_blocked("clock")
    step = 1 + extra // READS_PER_SPEEDUP
    if len(run.scheduler.threads) == 1:
        run.timeline.now += step
    elif extra % 100 == 0:
        run.scheduler.block(1000 * step)
        thread.clock_reads = reads


def wall_time() -> float:
    return START_OF_TIME + read() / 1e6


def virtual_sleep(seconds: float, /) -> None:
    if not hasattr(seconds, "__index__") and not isinstance(seconds, float):
        raise TypeError(f"'{type(seconds).__name__}' object cannot be interpreted as an integer")
    if not seconds >= 0:
        raise ValueError("sleep length must be non-negative")
    run = _run.current()
    scheduler = run.scheduler
    delay = _timeline.microseconds(seconds)
    if delay == 0:
        if delay := run.timeline.zero_wait(scheduler.current):
            scheduler.block(delay)
        else:
            scheduler.current.lines = 0
            scheduler.let_others_run()
        return
    run.note_if_loop_is_blocked("sleep")
    begun = run.sleeps.begin(run.actor(), delay, sys._getframe().f_back)
    scheduler.wait_until(bool, delay, [])
    run.sleeps.end(begun, is_complete=True)


def _of_now(convert: Callable[[float], object]) -> Callable[..., object]:
    return lambda seconds=None, /: convert(wall_time() if seconds is None else seconds)


def _patch_datetime(module: Any) -> None:
    def now(kind: Any, tz: Any = None) -> Any:
        seconds, fraction = divmod(read(), 10**6)
        return kind.fromtimestamp(START_OF_TIME + seconds, tz).replace(microsecond=fraction)

    def utcnow(kind: Any) -> Any:
        return now(kind, module.timezone.utc).replace(tzinfo=None)

    def today(kind: Any) -> Any:
        return kind.fromtimestamp(wall_time())

    # A subclass in their place would fail the checks of exact types that libraries make.
    date_methods, datetime_methods = (gc.get_referents(vars(kind))[0]
                                      for kind in (module.date, module.datetime))
    date_methods["today"] = classmethod(today)
    datetime_methods.update(now=classmethod(now), utcnow=classmethod(utcnow))
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def install() -> None:
    def zero_of(clock: int) -> int:
        return START_OF_TIME if clock == getattr(time, "CLOCK_REALTIME") else 0

    replacements: dict[str, Callable[..., object]] = {
        "time": wall_time,
        "time_ns": lambda: START_OF_TIME * 10**9 + read() * 1000,
        "clock_gettime": lambda clock: zero_of(clock) + read() / 1e6,
        "clock_gettime_ns": lambda clock: zero_of(clock) * 10**9 + read() * 1000,
        "sleep": virtual_sleep,
        "localtime": _of_now(localtime),
        "gmtime": _of_now(gmtime),
        "ctime": _of_now(ctime),
        "asctime": lambda moment=None, /: asctime(moment or localtime(wall_time())),
        "strftime": lambda form, moment=None, /: strftime(form, moment or localtime(wall_time()))}
    for name in ("monotonic", "perf_counter", "process_time", "thread_time"):
        replacements[name] = lambda: read() / 1e6
        replacements[f"{name}_ns"] = lambda: read() * 1000
    _patching.replace_everywhere(time, replacements)
    _patching.when_imported("datetime", _patch_datetime)
