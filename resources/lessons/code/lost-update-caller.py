"""Calls `upload` from several threads, and pauses one between its read and its write."""

import threading
import time
from typing import Any

PAUSE_S = 10  # Longer than any two replies lie apart.
MAX_LATE_S = 10


class PausingCount(int):
    """The first thread to add to it is paused there, which splits even `count += 1`."""

    has_paused = False
    was_in_place = False

    def _pause(self) -> int:
        if not self.has_paused:
            self.has_paused = True
            time.sleep(PAUSE_S)
        return self.real

    def __int__(self) -> int:
        return self._pause()

    def __add__(self, other: int) -> int:
        return self._pause() + other

    def __radd__(self, other: int) -> int:
        return self._pause() + other

    def __iadd__(self, other: int) -> int:
        self.was_in_place = True
        return self._pause() + other


def upload_together(check: Any, jobs: list[int], count: int) -> None:
    upload = check.find("upload")
    check.wrap("count", lambda _: count)
    errors: list[Exception] = []

    def work(job: int) -> None:
        try:
            upload(job)
        except Exception as error:
            errors.append(error)
            raise

    threads = [threading.Thread(target=work, args=[job]) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    for job in jobs:
        if [sent.end is not None for sent in check.requests if sent.job == job] != [True]:
            check.fail("together", f"`upload({job})` must send job {job} once, and wait for its "
                                   "answer. Keep the line with `urlopen`")


def check_overlap(check: Any, jobs: list[int]) -> None:
    requests = [sent for sent in check.requests if sent.job in jobs]
    first, last = min(requests, key=lambda sent: float(sent.end)), requests[-1]
    if last.start >= first.end:
        check.fail("together",
                   f"job {last.job} was sent only after job {first.job} had its answer, so the "
                   "uploads went in turn. Let nothing wait before the request: take the lock "
                   "after it, only for the read and the write")


def advice(check: Any, zero: PausingCount) -> str:
    names = set(getattr(getattr(check.find("upload"), "__code__", None), "co_names", ()))
    if names & {"Lock", "RLock", "Semaphore"}:
        return ("Each call of `upload` makes a lock of its own, which keeps no other thread out. "
                "Make one lock, outside the function")
    if zero.was_in_place:
        return ("`count += 1` is a read and then a write too, though it is one line. Put it under "
                "a lock that all threads share")
    if "sleep" in names:
        return ("A sleep only changes the odds, since a thread can be paused for any time. Keep "
                "one shared lock from before the read until after the write")
    return "Keep one shared lock from before the read until after the write"


def caller(check: Any) -> None:
    zero = PausingCount(0)
    upload_together(check, [1, 2], zero)
    count = check.find("count")
    if count == 1 and zero.has_paused:
        check.fail("none_lost",
                   "after 2 uploads, `count` is 1. One thread read 0, and the check paused it "
                   "before its write. The other read 0 too, so both wrote 1. "
                   + advice(check, zero))
    if count != 2:
        check.fail("none_lost", f"after 2 uploads, `count` is {count!r}. Each call of `upload` "
                                "must add 1 to the global `count`")
    check_overlap(check, [1, 2])

    upload_together(check, [3, 4, 5], 10)
    count = check.find("count")
    if count != 13:
        check.fail("none_lost",
                   f"the check set `count` to 10, and after 3 more uploads it is {count!r}, not "
                   "13. Each call must add 1 to it, and keep one shared lock from its read until "
                   "after its write")
    check_overlap(check, [3, 4, 5])
    late = check.now() - max(sent.end for sent in check.requests)
    if late > MAX_LATE_S:
        check.fail("together", f"a thread went on for {late:.0f} s after the last answer. A sleep "
                               "only changes the odds. Take it out, and use one shared lock")
