"""Unasked errors end nothing; groups, timeouts and asyncio.run cancel tasks."""
import asyncio


async def fail() -> None:
    raise ValueError("no")


async def linger(name: str) -> None:
    try:
        await asyncio.sleep(600)
    finally:
        print(name, "was cancelled")


async def main() -> None:
    asyncio.create_task(fail())
    asyncio.get_running_loop().call_soon(int, "no number")
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(linger("a sibling"))
            group.create_task(fail())
    except ExceptionGroup as errors:
        print(errors.exceptions)
    try:
        await asyncio.wait_for(linger("a slow one"), 0.02)
    except TimeoutError:
        print("timed out")
    left = asyncio.create_task(linger("the last"), name="left behind")
    await asyncio.sleep(0)
    print(left.get_name(), len(asyncio.all_tasks()))


asyncio.run(main())
