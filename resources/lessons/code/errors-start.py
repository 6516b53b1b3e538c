import asyncio
import os

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])

todo = list(range(1, JOBS + 1))


async def send(job: int) -> None:
    """Raises on an error. Leave it so."""
    response = await fetch(f"{URL}/{job}")
    if not response.ok:
        raise OSError(f"{job} failed")


async def worker() -> None:
    try:
        while todo:
            job = todo.pop(0)
            await send(job)
    except OSError as error:
        print(error)


async def main() -> None:
    workers = [worker() for _ in range(LIMIT)]
    await asyncio.gather(*workers)


asyncio.run(main())
