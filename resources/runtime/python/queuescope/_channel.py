"""The pipe to the driver: one line of JSON each way. _messages.py declares the messages."""

import io
import json
import os
from os import _exit
from typing import BinaryIO

from ._messages import Start, ToDriver, Turn

MAX_HELD = 2000

_from_driver: BinaryIO = io.BytesIO()  # Until they are connected.
_to_driver: BinaryIO = io.BytesIO()
_held: list[ToDriver] = []
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def connect(from_driver: str, to_driver: str) -> None:
    """In this order, in which the driver waits for them. A pipe is not created or truncated."""
    global _from_driver, _to_driver
    binary = getattr(os, "O_BINARY", 0)
    _from_driver = open(os.open(from_driver, os.O_RDONLY | binary), "rb")
    _to_driver = open(os.open(to_driver, os.O_WRONLY | binary), "wb")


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
