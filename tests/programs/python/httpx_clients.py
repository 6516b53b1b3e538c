"""httpx with and without asyncio: a pool of two connections, a stream and timeouts."""
import asyncio
import os

import httpx

API = os.environ["API_URL"]

with httpx.Client(base_url=API) as client:
    print([client.get(f"/plain/{item}").status_code for item in range(2)])
    try:
        client.get("/slow?delay_ms=5000", timeout=0.05)
    except httpx.TimeoutException:
        print("too slow")


async def main() -> None:
    async with httpx.AsyncClient(base_url=API, limits=httpx.Limits(max_connections=2)) as client:
        answers = await asyncio.gather(*(client.post(f"/{item}", json=item) for item in range(5)))
        print([answer.status_code for answer in answers])
        async with client.stream("GET", "/stream?status=500") as answer:
            print(answer.is_server_error, bool(await answer.aread()))
        try:
            await client.get("/slower?delay_ms=5000", timeout=0.05)
        except httpx.TimeoutException:
            print("too slow")


asyncio.run(main())
