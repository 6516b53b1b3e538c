# RIGHT: a semaphore covers each request, and the first failure ends the program with that error.
import asyncio

import aiohttp

URLS = [f"http://api.example.invalid/posts/{number}" for number in range(1, 13)]
MAX_CONCURRENT = 3


async def get_json(session, semaphore, url):
    async with semaphore, session.get(url) as response:
        response.raise_for_status()
        return await response.json()


async def main():
    semaphore = asyncio.Semaphore(MAX_CONCURRENT)
    async with aiohttp.ClientSession() as session:
        tasks = [asyncio.create_task(get_json(session, semaphore, url)) for url in URLS]
        try:
            posts = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
    print(f"fetched {len(posts)} posts")


if __name__ == "__main__":
    asyncio.run(main())
