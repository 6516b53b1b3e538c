# RIGHT: workers drain a queue, and wait_for cancels a slow request before the next one starts.
import asyncio
import os

import httpx


async def worker(client, queue):
    while True:
        url = await queue.get()
        try:
            response = await asyncio.wait_for(client.get(url), timeout=4)
            print(url, response.status_code)
        except (asyncio.TimeoutError, httpx.HTTPError) as error:
            print(url, repr(error))
        finally:
            queue.task_done()


async def main():
    queue = asyncio.Queue()
    for number in range(1, int(os.environ["QUEUESCOPE_JOBS"]) + 1):
        queue.put_nowait(f"{os.environ['QUEUESCOPE_URL']}/{number}")
    async with httpx.AsyncClient(timeout=None) as client:
        count = int(os.environ["QUEUESCOPE_LIMIT"])
        workers = [asyncio.create_task(worker(client, queue)) for _ in range(count)]
        await queue.join()
        for task in workers:
            task.cancel()
        await asyncio.gather(*workers, return_exceptions=True)


asyncio.run(main())
