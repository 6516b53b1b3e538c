"""aiohttp with a bounded connector, an error status and a total timeout."""
import asyncio
import os

import aiohttp

API = os.environ["API_URL"]


async def status_of(session: aiohttp.ClientSession, path: str, seconds: float = 30) -> object:
    try:
        async with session.post(API + path, json={"path": path},
                                timeout=aiohttp.ClientTimeout(total=seconds)) as answer:
            await answer.read()
            return answer.status
    except aiohttp.ClientResponseError as error:
        return f"refused with {error.status}"
    except asyncio.TimeoutError:
        return "too slow"


async def main() -> None:
    connector = aiohttp.TCPConnector(limit=2)
    async with aiohttp.ClientSession(connector=connector, raise_for_status=True) as session:
        print(await asyncio.gather(*(status_of(session, f"/{item}") for item in range(5))))
        print(await status_of(session, "/bad?status=503"))
        print(await status_of(session, "/slow?delay_ms=5000", 0.05))


asyncio.run(main())
