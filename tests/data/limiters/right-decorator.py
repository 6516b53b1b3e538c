# RIGHT: all calls share the semaphore that is made with the decorator.
import asyncio
from functools import wraps


def limit_concurrency(max_calls):
    semaphore = asyncio.Semaphore(max_calls)

    def decorate(func):
        @wraps(func)
        async def limited(*args, **kwargs):
            async with semaphore:
                return await func(*args, **kwargs)

        return limited

    return decorate
