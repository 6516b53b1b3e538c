"""Calls the student's Semaphore. The file's own demo gets no jobs."""

import asyncio
import contextlib
import math
import os
from inspect import isawaitable
from typing import Any

from queuescope import fetch


def prepare(check: Any) -> None:
    os.environ["QUEUESCOPE_JOBS"] = "0"


async def release(slots: Any) -> None:
    if isawaitable(released := slots.release()):
        await released


async def take_and_give_back(check: Any, slots: Any) -> None:
    """With nobody asleep, a slot that is given back must be free again."""
    for fault in ("`acquire` waited although a slot was free. It should take a free slot at once",
                  "`acquire` waited although every slot had been given back. When nobody sleeps, "
                  "`release` must count the slot as free"):
        timer = asyncio.get_running_loop().call_later(1e-6, check.fail, "given_back", fault)
        for _ in range(check.limit):
            await slots.acquire()
        timer.cancel()
        for _ in range(check.limit):
            await release(slots)


async def caller(check: Any) -> None:
    slots = check.find("Semaphore")(check.limit)
    await take_and_give_back(check, slots)
    holders: dict[int, float] = {}  # For each job that has a slot, when it asked.
    faults: list[str] = []
    last_release = -1.0
    todo = iter(range(1, check.jobs + 1))

    async def acquire(job: int) -> None:
        asked = check.now()
        await slots.acquire()
        got = check.now()
        if len(holders) >= check.limit:
            newcomers = [other for other in holders if holders[other] == got]
            if got > asked and newcomers:
                cause = (f"was woken for a free slot, but job {newcomers[0]} had just arrived and "
                         "took it first, and both went on. Let `release` hand its slot straight "
                         "to the sleeper, or test again after waking, with `while` in place of "
                         "`if`")
            elif got > asked:
                cause = ("got a slot when none was free. One `release` frees one slot, so it may "
                         "let only one sleeper go on")
            else:
                cause = ("got a slot when none was free. `acquire` must count the slots that are "
                         "taken, and wait when none is left")
            faults.append(f"job {job} {cause}")
            # By then the request that is one too many is on the stage.
            asyncio.get_running_loop().call_later(0.0005, check.fail, "one_each", faults[0])
        if got > asked and got > last_release:
            check.fail("woken",
                       f"job {job} got its slot {math.ceil((got - last_release) * 1000 - 1e-6)} ms "
                       "after it was freed, because a timer woke it. Let it sleep until `release` "
                       "wakes it")
        holders[job] = asked

    async def reader() -> None:
        """It asks for its next slot just as it has freed one, as a newcomer might."""
        nonlocal last_release
        for job in todo:
            await acquire(job)
            with contextlib.suppress(ConnectionError):
                await fetch(f"{check.url}/{job}")
            del holders[job]
            last_release = check.now()
            await release(slots)
            for _ in range((check.seed + job) % 3):
                await asyncio.sleep(0)

    await asyncio.gather(*[reader() for _ in range(check.limit + 3)])
