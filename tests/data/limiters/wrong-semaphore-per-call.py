# WRONG: every call makes a semaphore of its own, so nothing is limited.
import asyncio
import functools


def max_concurrent(limit):
    def decorator(coroutine_function):
        @functools.wraps(coroutine_function)
        async def wrapper(*args, **kwargs):
            async with asyncio.Semaphore(limit):
                return await coroutine_function(*args, **kwargs)

        return wrapper

    return decorator
