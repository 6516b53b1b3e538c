"""A wait of 0 in a loop, and a token bucket that needs its timers never to fire early."""
import asyncio
import time

RATE = 70


async def main() -> None:
    waiting = asyncio.create_task(asyncio.sleep(0.02))
    while not waiting.done():
        await asyncio.sleep(0)
    tokens, start = 0.0, time.monotonic()
    last = start
    for _ in range(7):
        while tokens < 1:
            await asyncio.sleep((1 - tokens) / RATE)
            now = time.monotonic()
            tokens, last = tokens + (now - last) * RATE, now
        tokens -= 1
    print(time.monotonic() - start > 6.9 / RATE)


asyncio.run(main())
