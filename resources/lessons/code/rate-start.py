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


async def my_turn() -> None:
    """Returns when the next may start."""
    now = time.monotonic()  # In seconds.
    mine = now  # Write this.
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
