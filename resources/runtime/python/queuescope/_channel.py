"""The pipe to the driver: one line of JSON each way. _messages.py declares the messages."""

import json
import os

from ._messages import Start, ToDriver, Turn

MAX_HELD = 2000

_from_driver = os.fdopen(3, "rb")
_to_driver = os.fdopen(4, "wb")
_held: list[ToDriver] = []
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def flush() -> None:
    _to_driver.write(_encode(_held).encode() + b"\n")
    _to_driver.flush()
    _held.clear()


def send(message: ToDriver) -> None:
    _held.append(message)
    if len(_held) >= MAX_HELD:
        flush()


def receive() -> Start | Turn:
    """Blocks until the driver speaks."""
    flush()
    line = _from_driver.readline()
    if not line:
        os._exit(0)
    message: Start | Turn = json.loads(line.decode())
    return message
