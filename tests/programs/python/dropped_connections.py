# server: server.drop_rate=1
"""Each client raises its own error if the connection is dropped."""
import asyncio
import os
import urllib.request

import aiohttp
import httpx
import requests

API = os.environ["API_URL"]

try:
    urllib.request.urlopen(f"{API}/a")
except OSError:
    print("urllib")
try:
    requests.get(f"{API}/b")
except requests.ConnectionError:
    print("requests")
try:
    httpx.get(f"{API}/c")
except httpx.TransportError:
    print("httpx")


async def main() -> None:
    async with aiohttp.ClientSession() as session:
        try:
            await session.post(f"{API}/d")
        except aiohttp.ClientConnectionError:
            print("aiohttp")


asyncio.run(main())
