import asyncio
import os
import time

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])

todo = list(range(1, JOBS + 1))


async def send(job: int) -> None:
    response = await fetch(f"{URL}/{job}")
    print(job, response.status)


GAP_SECONDS = 0.5 / 5
next_start = 0.0


async def my_turn() -> None:
    """Returns when the next may start."""
    global next_start
    now = time.monotonic()
    mine = max(now, next_start)
    next_start = mine + GAP_SECONDS
    await asyncio.sleep(mine - now)


async def worker() -> None:
    while todo:
        job = todo.pop(0)
        await my_turn()
        await send(job)


async def main() -> None:
    workers = [worker() for _ in range(LIMIT)]
    await asyncio.gather(*workers)


asyncio.run(main())
