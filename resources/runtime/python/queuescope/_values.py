"""Short descriptions of the program's values, made without running any of its code.

No text leaves the program unless it is written in its file, since a recording must hold no secret.
"""

import os
import re
import sys
import types
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from . import _source

MAX_DEPTH = 2
MAX_WORD = 24
MAX_NAMED_KEYS = 8
UNSHOWN_TEXT = "text"
MANGLED = re.compile(r"^_[A-Z]\w*?(?=__)")
COUNTED = (r"\b(\w+)(?:['\"]\])?(?: *[-+]=|\.(?:append|add|put)\()", r"\b(\w+) *= *\w+ *[-+] *1\b")
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|PIN|OTP", re.IGNORECASE)
MIN_SECRET_DIGITS = 4
COLLECTIONS: tuple[Any, ...] = (list, tuple, deque, set, frozenset, dict)
ITERATORS: tuple[type, ...] = (type(iter(range(0))), type(iter([])), type(iter(())))


def is_exactly(value: object, kind: type) -> bool:
    """Unlike `isinstance`, it asks the value nothing."""
    return type(value) is kind


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count} items"


def _attributes(value: object) -> dict[str, Any]:
    try:
        own = dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        own = {}
    for name, slot in vars(type(value)).items():
        if is_exactly(slot, types.MemberDescriptorType):
            try:
                own[name] = slot.__get__(value)
            except AttributeError:
                pass
    return own


def _is_librarys_code(value: Any) -> bool:
    if is_exactly(value, types.FunctionType):
        return bool(value.__code__.co_filename != _source.main_file)
    if issubclass(type(value), type):
        return vars(value).get("__module__") not in ("__main__", "__program__")
    return is_exactly(value, types.ModuleType)


def _is_a(value: object, module: str, name: str) -> bool:
    return getattr(sys.modules.get(module), name, None) in type(value).__mro__


def _with_waiters(state: str, waiters: Any) -> str:
    """Those that have been woken, and have not yet left, are at the front."""
    waiters = waiters or ()
    woken = takewhile(lambda each: hasattr(each, "done") and each.done(), waiters)
    count = len(waiters) - len(list(woken))
    return f"{state}, {count} waiting" if count else state


def _describe_primitive(value: Any) -> str:
    """Of the locks, semaphores, events and queues of asyncio and threading."""
    if _is_a(value, "queuescope._locks", "Lock"):
        if not value.holder:
            return "free"
        number = value.holder.thread_number
        return "held by main thread" if number == 1 else f"held by thread {number}"
    own = _attributes(value)
    try:
        if _is_a(value, "asyncio", "Semaphore"):
            return _with_waiters(f"{own['_value']} free", own["_waiters"])
        if _is_a(value, "threading", "Semaphore"):
            return _with_waiters(f"{own['_value']} free", own["_cond"]._waiters)
        if _is_a(value, "asyncio", "Lock"):
            return _with_waiters("held" if own["_locked"] else "free", own["_waiters"])
        if _is_a(value, "asyncio", "Event") or _is_a(value, "threading", "Event"):
            return "set" if own.get("_value") or own.get("_flag") else "not set"
        if _is_a(value, "asyncio", "Queue") or _is_a(value, "queue", "SimpleQueue"):
            return _items(len(own["_queue"]))
        if _is_a(value, "queue", "Queue"):
            return _items(len(own["queue"]))
    except KeyError:  # It is still being made.
        pass
    return ""


class Describer:
    def __init__(self, source: str) -> None:
        self._source = source
        self._words = set(re.findall(r"\w+", source))
        self._secrets = {value.lstrip("0") for name, value in os.environ.items()
                         if SECRET_NAME.search(name) and len(value) >= MIN_SECRET_DIGITS}
        self._counted = {name for pattern in COUNTED for name in re.findall(pattern, source)}

    def scalar(self, value: Any) -> str:
        """Empty for anything else."""
        kind = type(value)
        if value is None or kind is bool:
            return str(value)
        if kind is int:
            is_shown = value.bit_length() < 64 and str(value) not in self._secrets
            return str(value) if is_shown else "a number"
        if kind is float:
            return str(round(value, 3))
        if kind is str:
            return f'"{value}"' if self._is_written(value) else UNSHOWN_TEXT
        return ""

    def parts(self, name: str, value: Any, seen: set[int],
              depth: int = 0) -> Iterator[tuple[str, str]]:
        """The name and the description of the value, or else of each of its fields."""
        if text := self.scalar(value):
            yield name, text
            return
        if id(value) in seen or _is_librarys_code(value):
            return
        seen.add(id(value))
        if text := self._whole(name, value):
            yield name, text
        elif depth < MAX_DEPTH:
            for suffix, inner in self._fields(value):
                yield from self.parts(name + suffix, inner, seen, depth + 1)

    def is_counter(self, name: str, description: str) -> bool:
        """Whether it is a lock, or the file counts it or adds to it."""
        if name[0].isupper() and name not in self._source:
            return False  # It is a class's default, and each object counts its own.
        return description.endswith("free") or re.findall(r"\w+", name)[-1] in self._counted

    def _is_written(self, text: str) -> bool:
        return len(text) <= MAX_WORD and any(f"{q}{text}{q}" in self._source for q in "\"'")

    def _has_named_keys(self, value: Any) -> bool:
        return dict in type(value).__mro__ and 0 < dict.__len__(value) <= MAX_NAMED_KEYS and all(
            type(key) is str and self._is_written(key) for key in dict.keys(value))

    def _whole(self, name: str, value: Any) -> str:
        kind = type(value)
        is_box = kind is list and len(value) == 1 and type(value[0]) is int
        if is_box and re.search(rf"\b{re.escape(name)}\[0\] *[-+]?=[^=]", self._source):
            return f"[{self.scalar(value[0])}]"
        if kind in ITERATORS:
            return f"{value.__length_hint__()} left"
        if base := next((each for each in COLLECTIONS if each in kind.__mro__), None):
            return "" if self._has_named_keys(value) else _items(base.__len__(value))
        return "" if is_exactly(value, types.FunctionType) else _describe_primitive(value)

    def _fields(self, value: Any) -> Iterator[tuple[str, Any]]:
        if self._has_named_keys(value):
            yield from ((f'["{key}"]', inner) for key, inner in dict.items(value))
            return
        is_function = is_exactly(value, types.FunctionType)
        own = dict(vars(value)) if is_function else _attributes(value)
        if is_function:
            for name, cell in zip(value.__code__.co_freevars, value.__closure__ or ()):
                try:
                    own[name] = cell.cell_contents
                except ValueError:  # It has no value yet.
                    pass
        for name, inner in own.items():
            # Python spells a class's `__count` as `_Class__count`.
            plain = name if name in self._words else MANGLED.sub("", str(name))
            if plain in self._words and not plain.endswith("__"):
                yield f".{plain}", inner
