import asyncio
import os

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])

todo = list(range(1, JOBS + 1))
bodies: dict[int, str] = {}  # By job.


async def worker() -> None:
    while todo:
        job = todo.pop(0)
        response = await fetch(f"{URL}/{job}")
        bodies[job] = response.text


async def main() -> None:
    workers = [worker() for _ in range(LIMIT)]
    await asyncio.gather(*workers)
    # Here every job has its answer.
    for job in sorted(bodies):
        print(bodies[job])


asyncio.run(main())
