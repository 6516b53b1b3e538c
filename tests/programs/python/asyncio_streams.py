"""HTTP written by hand, over asyncio's streams and over a bare socket."""
import asyncio
import os
import select
import socket
import urllib.parse

API = urllib.parse.urlsplit(os.environ["API_URL"])
REQUEST = f"GET /a HTTP/1.1\r\nHost: {API.netloc}\r\nConnection: close\r\n\r\n".encode()


async def main() -> None:
    reader, writer = await asyncio.open_connection(API.hostname, API.port or 80)
    for part in (REQUEST[:7], REQUEST[7:]):
        writer.write(part)
        await writer.drain()
    print((await reader.readline()).split()[1], bool(await reader.read()), reader.at_eof())
    writer.close()
    await writer.wait_closed()


asyncio.run(main())
with socket.create_connection((API.hostname, API.port or 80)) as connection:
    print(select.select([connection], [], [], 0)[0])
    connection.sendall(REQUEST)
    print(select.select([connection], [], [], 30)[0] == [connection])
    print(connection.recv(12))
