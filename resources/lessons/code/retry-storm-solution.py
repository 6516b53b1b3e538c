import asyncio
import os
import random  # noqa: F401

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
RETRIES = 4


async def call(job: int) -> None:
    """Each call stands for another client."""
    for retry in range(RETRIES + 1):
        if retry > 0:
            longest = 2 ** (retry - 1)  # Seconds.
            wait = random.random() * longest
            await asyncio.sleep(wait)
        response = await fetch(f"{URL}/{job}")
        if response.ok:
            return
    print(job, "gave up")


async def main() -> None:
    every = range(1, JOBS + 1)
    await asyncio.gather(*map(call, every))


asyncio.run(main())
