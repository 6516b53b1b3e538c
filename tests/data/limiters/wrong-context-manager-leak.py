# WRONG: the context manager has no finally, so a request that raises never returns its slot.
import asyncio
import os
from contextlib import asynccontextmanager

import aiohttp


@asynccontextmanager
async def slot(semaphore):
    await semaphore.acquire()
    yield
    semaphore.release()


async def get_text(session, semaphore, url):
    async with slot(semaphore):
        async with session.get(url, raise_for_status=True) as response:
            return await response.text()


async def main():
    semaphore = asyncio.Semaphore(int(os.environ["QUEUESCOPE_LIMIT"]))
    base, count = os.environ["QUEUESCOPE_URL"], int(os.environ["QUEUESCOPE_JOBS"])
    async with aiohttp.ClientSession() as session:
        calls = [get_text(session, semaphore, f"{base}/{n + 1}") for n in range(count)]
        for outcome in await asyncio.gather(*calls, return_exceptions=True):
            print(repr(outcome))


asyncio.run(main())
