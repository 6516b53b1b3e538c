import asyncio
import os

from queuescope import fetch

URL = os.environ["QUEUESCOPE_URL"]


async def get(job: int) -> str:
    """Sends a job, and waits for its answer."""
    await fetch(f"{URL}/{job}")
    return f"answer {job}"


async def main() -> None:
    """Run plays this. Check has its own calls."""
    print(await in_turn(1, 2))
    print(await one_then_two(3, 4, 5))
    both = asyncio.gather(later(6), later(7))
    print(await both)


async def in_turn(a: int, b: int) -> object:
    """Sends a, then b, and gives both answers."""
    first = await get(a)
    second = await get(b)
    return [first, second]


async def one_then_two(a: int, b: int,
                       c: int) -> object:
    """Sends a, and then b and c together."""
    first = await get(a)
    both = asyncio.gather(get(b), get(c))
    second, third = await both
    return [first, second, third]


async def later(job: int) -> str:
    """Waits 1 s while others go on, and sends."""
    await asyncio.sleep(1)
    return await get(job)


if __name__ == "__main__":
    asyncio.run(main())
