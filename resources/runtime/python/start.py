"""Runs a user's Python in virtual time, one run after another, as the driver asks."""

import gc
import os
import signal
import sys
from os import _exit

if sys.hexversion < 0x030B0000:
    sys.exit(f"It is Python {sys.version.split()[0]}.")

from queuescope import _channel, _program, _run, _source, _world  # noqa: E402
from queuescope._messages import Start  # noqa: E402


def tell_where_it_is(_signal: int, _frame: object) -> None:
    """The driver interrupts a program that does not come back."""
    frame = sys._current_frames().get(_run.current().scheduler.current.real_ident)
    os.write(2, f"\n{_source.main_file}:{_source.line_of(frame)}\n".encode())
    _exit(1)


def next_start() -> Start:
    while True:
        _channel.send({"type": "idle", "next_timer_us": None, "keeps_alive": False})
        message = _channel.receive()
        if message["type"] == "start":
            return message


def execute(start: Start) -> _run.Run:
    signal.signal(signal.SIGINT, tell_where_it_is)
    if start.get("finds_caller"):
        from queuescope.checking._finder import answer_with_caller
        return answer_with_caller(start)
    return _program.run_with_caller(start) if start.get("caller") else _program.run_alone(start)


def serve() -> None:
    del sys.path[0]  # The runtime's own folder.
    _world.install()
    gc.freeze()
    start = next_start()
    while True:
        run = execute(start)
        _program.clear_up(run)
        if not _program.is_reusable:
            _channel.send({"type": "no_reuse"})
        start = run.next_start or next_start()


if __name__ == "__main__":
    serve()
