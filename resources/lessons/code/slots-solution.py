import asyncio
import os

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])


async def send(job: int) -> None:
    """Sends a job, and waits for the answer."""
    response = await fetch(f"{URL}/{job}")
    print(job, response.status)


todo = list(range(1, JOBS + 1))


async def worker() -> None:
    """One slot: a job, its answer, the next."""
    while todo:
        await send(todo.pop(0))


async def main() -> None:
    workers = [worker() for _ in range(LIMIT)]
    await asyncio.gather(*workers)


asyncio.run(main())
