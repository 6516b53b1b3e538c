# WRONG: only a release from a full limiter wakes anyone, so tasks that end together wake just one.
import asyncio


class Limiter:
    def __init__(self, limit):
        self.limit = limit
        self.active = 0
        self.has_room = asyncio.Condition()

    async def __aenter__(self):
        async with self.has_room:
            await self.has_room.wait_for(lambda: self.active < self.limit)
            self.active += 1

    async def __aexit__(self, *exc_info):
        async with self.has_room:
            was_full = self.active == self.limit
            self.active -= 1
            if was_full:
                self.has_room.notify()


async def job(limiter, number):
    async with limiter:
        await asyncio.sleep(1)
        print(f"job {number} done")


async def main():
    limiter = Limiter(3)
    await asyncio.gather(*(job(limiter, number) for number in range(12)))


if __name__ == "__main__":
    asyncio.run(main())
