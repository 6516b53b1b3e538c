"""What a program that Queuescope runs can ask of it."""

import functools
from collections.abc import Coroutine
from typing import Any

from . import _run, _source
from ._actor import Actor
from ._messages import Reply

__all__ = ["Arrivals", "Response", "arrivals", "fetch"]


class Headers(dict[str, str]):
    """Names count in any letter case."""

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(name.lower())

    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name.lower(), default)


class Response:
    def __init__(self, status: int, headers: Headers, text: str) -> None:
        self.status, self.headers, self.text = status, headers, text

    def __repr__(self) -> str:
        return f"Response(status={self.status}, headers={self.headers}, text={self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Response) and vars(self) == vars(other)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def fetch(url: str) -> Coroutine[Any, Any, Response]:
    """Requests `url`, once awaited. Raises ConnectionError if the connection is dropped."""
    run = _run.current()
    # The caller is known only now, since `wait_for` and `gather` await it in a task of their own.
    lines = run.evidence.call_lines()
    if run.marks:
        return _fetch(run, str(url), run.actor(), _source.current_line(), lines)
    return _fetch(run, str(url), None, 0, lines)


async def _fetch(run: _run.Run, url: str, caller: Actor | None, line: int,
                 call_lines: list[int]) -> Response:
    loop = run.scheduler.current.loop
    answer = loop.create_future()

    def take(reply: Reply) -> None:
        loop.plan_random(reply.get("next_random"))
        loop.resolve(answer, reply)

    request = run.requests.send("GET", url, b"", take, caller, line, call_lines)
    try:
        reply: Reply = await answer
    finally:
        run.requests.abort(request)
    if not reply["status"]:
        raise ConnectionResetError("the server closed the connection")
    headers = Headers({"content-length": str(len(reply["body"]))})
    if "retry_after_s" in reply:
        headers["retry-after"] = str(reply["retry_after_s"])
    return Response(reply["status"], headers, reply["body"])


_fetch.__name__ = _fetch.__qualname__ = "fetch"  # For the warning that it was never awaited.


class Arrivals:
    """Several tasks or threads may share one, which a generator would not allow."""

    def __init__(self) -> None:
        self._run = _run.current()
        self._taken = 0
        self._run.use_arrivals()

    def __aiter__(self) -> "Arrivals":
        return self

    def __iter__(self) -> "Arrivals":
        return self

    async def __anext__(self) -> int:
        while self._must_wait():
            loop = self._run.scheduler.current.loop
            arrival = loop.create_future()
            self._run.awaiting_arrival.append(functools.partial(loop.resolve, arrival))
            await arrival
        return self._take(StopAsyncIteration)

    def __next__(self) -> int:
        while self._must_wait():
            self._run.note_if_loop_is_blocked("arrivals")
            self._run.awaiting_arrival.append(self._run.scheduler.current.wake)
            self._run.scheduler.block()
        return self._take(StopIteration)

    def _must_wait(self) -> bool:
        return len(self._run.arrived) == self._taken < self._run.start["jobs"]

    def _take(self, end: type[Exception]) -> int:
        if self._taken == self._run.start["jobs"]:
            raise end
        self._taken += 1
        return self._run.arrived[self._taken - 1]


def arrivals() -> Arrivals:
    """The number of each job, as it arrives, for `async for` or, in a thread, for `for`."""
    return Arrivals()
