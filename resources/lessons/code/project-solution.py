import asyncio
import os
import random  # noqa: F401
import time

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])

todo = list(range(1, JOBS + 1))


async def send(job: int) -> bool:
    """One attempt. Returns whether it worked."""
    start = time.monotonic()
    response = await fetch(f"{URL}/{job}")
    ms = round(1000 * (time.monotonic() - start))
    print(f"job {job}: {response.status} in {ms} ms")
    return response.ok


LIMIT = 5
GAP_SECONDS = 1 / 10
TIMEOUT = 4  # Seconds.
RETRIES = 10
next_start = 0.0


async def my_turn() -> None:
    global next_start
    now = time.monotonic()
    mine = max(now, next_start)
    next_start = mine + GAP_SECONDS
    await asyncio.sleep(mine - now)


async def attempt(job: int) -> bool:
    await my_turn()  # A retry counts too.
    try:
        async with asyncio.timeout(TIMEOUT):
            return await send(job)
    except TimeoutError:
        print(job, "timed out")
        return False


async def upload(job: int) -> None:
    for retry in range(RETRIES + 1):
        if retry > 0:
            half = min(0.5 * 2**retry, 4) / 2
            wait = half + random.random() * half
            await asyncio.sleep(wait)
        if await attempt(job):
            return
    print(job, "gave up")


async def worker() -> None:
    while todo:
        await upload(todo.pop(0))


async def main() -> None:
    workers = [worker() for _ in range(LIMIT)]
    await asyncio.gather(*workers)


asyncio.run(main())
