"""Runs a user's Python in virtual time, one run after another, as the driver asks.

Its two arguments name the pipes from the driver and to it.
"""

import gc
import sys

if sys.hexversion < 0x030B0000:
    sys.exit(f"It is Python {sys.version.split()[0]}.")

from queuescope import _channel, _interrupt, _program, _run, _world  # noqa: E402
from queuescope._messages import Start  # noqa: E402


def next_start() -> Start:
    while True:
        _channel.send({"type": "idle", "next_timer_us": None, "keeps_alive": False})
        message = _channel.receive()
        if message["type"] == "start":
            return message


def execute(start: Start) -> _run.Run:
    _interrupt.set_handlers()
    if start.get("finds_caller"):
        from queuescope.checking._finder import answer_with_caller
        return answer_with_caller(start)
    return _program.run_with_caller(start) if start.get("caller") else _program.run_alone(start)


def serve() -> None:
    del sys.path[0]  # The runtime's own folder.
    _channel.connect(*sys.argv[-2:])
    _interrupt.install()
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
