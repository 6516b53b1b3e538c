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


async def upload(job: int) -> None:
    # Write this: a rate, a timeout and retries.
    await send(job)


async def main() -> None:
    # And this: a limit.
    await asyncio.gather(*map(upload, todo))


asyncio.run(main())
