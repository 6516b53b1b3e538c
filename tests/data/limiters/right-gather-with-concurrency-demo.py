# RIGHT: each coroutine is first awaited inside one shared semaphore.
import asyncio
import random


async def gather_with_concurrency(n, *coros):
    permits = asyncio.Semaphore(n)

    async def when_permitted(coro):
        async with permits:
            return await coro

    return await asyncio.gather(*map(when_permitted, coros))


async def square(number):
    await asyncio.sleep(random.uniform(0.1, 0.9))
    return number * number


async def main():
    print(await gather_with_concurrency(3, *(square(number) for number in range(12))))


if __name__ == "__main__":
    asyncio.run(main())
