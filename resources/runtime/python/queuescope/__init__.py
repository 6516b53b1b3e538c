"""What a program that Queuescope runs can ask of it."""

import asyncio
import sys
from collections.abc import AsyncIterator, Coroutine
from dataclasses import dataclass
from typing import Any

from . import _run

__all__ = ["Response", "arrivals", "fetch"]


class Headers(dict[str, str]):
    """Names count in any letter case."""

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(name.lower())

    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name.lower(), default)


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers
    text: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def fetch(url: str) -> Coroutine[Any, Any, Response]:
    """Requests `url`, once awaited. Raises ConnectionError if the connection is dropped."""
    run = _run.current()
    # The caller is known only now, since `wait_for` and `gather` await it in a task of their own.
    return _fetch(run, str(url), _run.line_in(run.file, sys._getframe()), run.task())


async def _fetch(run: _run.Run, url: str, line: int, caller: object) -> Response:
    reply = await run.request(url, line, caller)
    headers = Headers({"content-length": str(len(reply["body"]))})
    if "retry_after_s" in reply:
        headers["retry-after"] = str(reply["retry_after_s"])
    return Response(reply["status"], headers, reply["body"])


setattr(_fetch, "__qualname__", "fetch")  # For Python's warning that it was never awaited.


class _Arrivals:
    """Several tasks may share one, which a generator would not allow."""

    def __init__(self) -> None:
        self._taken = 0

    def __aiter__(self) -> "_Arrivals":
        return self

    async def __anext__(self) -> int:
        run = _run.current()
        while len(run.arrived) == self._taken < run.jobs:
            run.awaiting_arrival.append(asyncio.get_running_loop().create_future())
            await run.awaiting_arrival[-1]
        if self._taken == run.jobs:
            raise StopAsyncIteration
        self._taken += 1
        return run.arrived[self._taken - 1]


def arrivals() -> AsyncIterator[int]:
    """The number of each job, as it arrives."""
    return _Arrivals()
