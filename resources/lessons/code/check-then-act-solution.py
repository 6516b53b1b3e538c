import asyncio
import os

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]
JOBS = int(os.environ["QUEUESCOPE_JOBS"])
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])

todo = list(range(1, JOBS + 1))
busy = 0
tasks = asyncio.TaskGroup()


async def start_one() -> None:
    """Starts a job if a slot is free."""
    global busy
    if busy >= LIMIT:  # The check.
        return
    busy += 1  # The claim, with no await before.
    await asyncio.sleep(0.05)  # Getting ready.
    if not todo:
        return
    job = todo.pop(0)
    tasks.create_task(start_one())  # One more?
    await fetch(f"{URL}/{job}")
    busy -= 1
    tasks.create_task(start_one())


async def main() -> None:
    async with tasks:
        tasks.create_task(start_one())


asyncio.run(main())
