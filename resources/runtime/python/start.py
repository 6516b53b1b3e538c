"""Runs a user's Python in virtual time, one run after another, as the driver asks."""

import asyncio
import codecs
import io
import itertools
import os
import random
import signal
import socket
import sys
import threading
import time
import types
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from queuescope import _channel, _run
from queuescope._loop import VirtualLoop
from queuescope._messages import Start, Turn

START_OF_TIME = 946_684_800  # 2000-01-01, in seconds.


class Output(io.BufferedIOBase):
    """The bytes under `sys.stdout` or `sys.stderr`."""

    def __init__(self, is_error: bool) -> None:
        self._is_error = is_error
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        _run.current().print(self._decoder.decode(bytes(data)), self._is_error)
        return len(data)

    def close(self) -> None:
        """A library that stays loaded may print to it in the next run."""


def replace_output() -> None:
    for name in ("stdout", "stderr"):
        buffer: Any = Output(name == "stderr")
        setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "replace", write_through=True))


def refusing(what: str) -> Callable[..., NoReturn]:
    return lambda *_values, **_options: _run.current().refuse_real(what)


def replace_world() -> None:
    """Puts the run's time and random numbers in the place of Python's own."""
    clocks = {"time": START_OF_TIME, "monotonic": 0, "perf_counter": 0}
    for name, zero in clocks.items():
        setattr(time, name, lambda zero=zero: zero + _run.current().now / 1e6)
        setattr(time, f"{name}_ns", lambda zero=zero: zero * 10**9 + _run.current().now * 1000)
    setattr(time, "sleep", lambda seconds: _run.current().block_for(seconds))

    shared = getattr(random, "_inst")  # The module's functions are its methods.
    seeded = shared.random
    shared.random = random.random = lambda: _run.current().random(seeded)

    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect"),
                        (socket.socket, "listen")):
        setattr(owner, name, refusing("a socket"))
    setattr(threading.Thread, "start", refusing("a thread"))

    # It would start coroutines in the order of their addresses, which differ from run to run.
    unordered = asyncio.as_completed
    setattr(asyncio, "as_completed", lambda waits, **options: unordered(
        [asyncio.ensure_future(each) for each in dict.fromkeys(waits)], **options))


def place_in_path(is_alone: bool) -> int:
    """In an answer that is being marked, no file beside it hides a standard module."""
    installed = [index for index, folder in enumerate(sys.path) if "-packages" in folder]
    return min(installed, default=len(sys.path)) if is_alone else 0


def execute(run: _run.Run, start: Start, is_first: bool) -> None:
    folder = os.path.dirname(run.file)
    sys.argv = [run.file]
    if is_first:
        sys.path.insert(place_in_path(start["runs_alone"]), folder)
    os.environ.update(QUEUESCOPE_URL=run.url, QUEUESCOPE_JOBS=str(run.jobs),
                      QUEUESCOPE_LIMIT=str(start["limit"]))
    replace_output()
    random.seed(start["seed"])
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        asyncio.set_event_loop_policy(None)  # The old one holds the loop of the run before.
        setattr(asyncio.get_event_loop_policy(), "new_event_loop", VirtualLoop)
    known = set(sys.modules)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = run.file
    try:
        try:
            exec(compile(start["source"], run.file, "exec"), main.__dict__)
        finally:
            sys.stdout.flush()  # The program may have put a buffer of its own in front.
        run.end_with({"type": "exit", "code": 0})
    except SystemExit as leaving:
        if isinstance(leaving.code, str):
            run.print(leaving.code + "\n", True)
        code = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        run.end_with({"type": "exit", "code": code})
    except BaseException as error:
        run.fail(error)

    # The user's other files start afresh. Libraries would take too long to load again.
    for name in set(sys.modules) - known:
        file = getattr(sys.modules[name], "__file__", None) or ""
        if file.startswith(folder) and "-packages" not in file and not file.startswith(
                os.path.dirname(os.__file__)):
            del sys.modules[name]


def tell_where_it_is(_signal: int, frame: types.FrameType | None) -> None:
    """The driver interrupts a program that does not come back."""
    run = _run.current()
    os.write(2, f"\n{run.file}:{_run.line_in(run.file, frame)}\n".encode())
    os._exit(1)


def serve() -> None:
    if sys.hexversion < 0x030B0000:
        sys.exit(f"It is Python {sys.version.split()[0]}.")
    del sys.path[0]  # The prelude's own folder, which is about to go.
    signal.signal(signal.SIGINT, tell_where_it_is)
    replace_world()
    start: Start | Turn | None = None
    for number in itertools.count():
        while start is None or start["type"] != "start":
            _channel.send({"type": "idle", "next_timer_us": None, "keeps_alive": False})
            start = _channel.receive()
        run = _run.begin(start)
        execute(run, start, number == 0)
        start = run.next_start


if __name__ == "__main__":
    serve()
