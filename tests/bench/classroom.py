#!/usr/bin/env python3
"""300 clients at once, each with five requests of 1 s: at `serve`, and at the watching window."""

import asyncio
import subprocess
import sys
import time

from measuring import verdict

CLIENTS = 300
REQUESTS_EACH = 5
DELAY_MS = 1000


async def client(port: int, number: int) -> list[float]:
    """How many milliseconds late each answer was, counting the time to connect."""
    late = []
    began = time.perf_counter()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for turn in range(REQUESTS_EACH):
        path = f"/{number}-{turn}"
        writer.write(f"GET {path}?delay_ms={DELAY_MS}&status=200 HTTP/1.1\r\n"
                     "Host: class\r\n\r\n".encode())
        answer = await reader.readuntil(f"OK,from {path} after {DELAY_MS}ms".encode())
        if not answer.startswith(b"HTTP/1.1 200"):
            sys.exit(f"{path} got {answer!r}")
        late.append((time.perf_counter() - began) * 1000 - DELAY_MS)
        began = time.perf_counter()
    writer.close()
    return late


async def whole_class(port: int) -> list[float]:
    clients = asyncio.gather(*(client(port, number) for number in range(CLIENTS)))
    return sorted(late for each in await asyncio.wait_for(clients, 60) for late in each)


def visit(name: str, server: "subprocess.Popen[str]") -> None:
    assert server.stdout is not None
    late = asyncio.run(whole_class(int(server.stdout.readline().rsplit(":", 1)[1])))
    print(f"{name}: {len(late):,} right answers, late by {late[len(late) // 2]:.0f} ms at the "
          f"median and {late[-1]:.0f} ms at worst")


def main(program: str, watching_window: str) -> int:
    with subprocess.Popen([program, "serve", "--port", "0"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as serve:
        try:
            visit("serve", serve)
        finally:
            serve.terminate()
        held = f" {CLIENTS} in flight" in serve.communicate()[0]

    with subprocess.Popen([watching_window, str(CLIENTS * REQUESTS_EACH)], stdout=subprocess.PIPE,
                          text=True) as window:
        try:
            visit("the window", window)
            seen, peak, longest_ms = map(int, window.communicate(timeout=60)[0].split())
        finally:
            window.kill()
    met = verdict(f"serve held {CLIENTS} at once", held)
    met &= verdict(f"the window saw {seen:,} answers and {peak} at once", peak == CLIENTS)
    met &= verdict(f"its longest pause was {longest_ms} ms, against 100", longest_ms <= 100)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
