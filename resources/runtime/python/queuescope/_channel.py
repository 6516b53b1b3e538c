"""The pipe to the driver: one line of JSON each way. _messages.py declares the messages."""

import json
import os
from os import _exit

from ._messages import Start, ToDriver, Turn

MAX_HELD = 2000

_from_driver = os.fdopen(3, "rb")
_to_driver = os.fdopen(4, "wb")
_held: list[ToDriver] = []
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def flush() -> None:
    global _held
    messages, _held = _held, []  # A finalizer may send while these are encoded.
    _to_driver.write(_encode(messages).encode() + b"\n")
    _to_driver.flush()


def send(message: ToDriver) -> None:
    _held.append(message)
    if len(_held) >= MAX_HELD:
        flush()


def receive() -> Start | Turn:
    """Blocks until the driver speaks."""
    flush()
    line = _from_driver.readline()
    if not line:
        _exit(0)
    message: Start | Turn = json.loads(line.decode())
    return message
