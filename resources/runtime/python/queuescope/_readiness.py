"""`select` and `poll` for virtual sockets, with which pools look at their idle connections."""

import itertools
import select
import weakref
from collections.abc import Iterable
from select import select as real_select
from typing import Any

from . import _patching, _run, _timeline

FIRST_DESCRIPTOR = 1 << 20  # Above those of real files.
POLLIN, POLLOUT = 1, 4

_real_poll = getattr(select, "poll", None)  # Windows has none.
_sockets: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
_descriptors = itertools.count(FIRST_DESCRIPTOR)


def register(socket: object) -> int:
    descriptor = next(_descriptors)
    _sockets[descriptor] = socket
    return descriptor


def _descriptor_of(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())


def socket_of(file: Any) -> Any:
    """None for a real file."""
    return _sockets.get(_descriptor_of(file))


def _wait(readers: list[Any], seconds: float | None) -> None:
    scheduler = _run.current().scheduler
    thread = scheduler.current
    for socket in readers:
        socket.readers.append(thread)
    try:
        scheduler.wait_until(lambda: any(socket.is_readable() for socket in readers),
                             None if seconds is None else _timeline.microseconds(seconds), [])
    finally:
        for socket in readers:
            socket.readers.remove(thread)


def _select(read: Iterable[Any], write: Iterable[Any], fail: Iterable[Any],
            timeout: float | None = None) -> tuple[list[Any], list[Any], list[Any]]:
    read, write = list(read), list(write)
    if (read or write) and not any(map(socket_of, read + write)):
        return real_select(read, write, fail, timeout)
    writable = list(filter(socket_of, write))
    read = list(filter(socket_of, read))
    if not writable:
        _wait([socket_of(each) for each in read], timeout)
    return [each for each in read if socket_of(each).is_readable()], writable, []


class _Poll:
    def __init__(self) -> None:
        self._events: dict[int, int] = {}

    def register(self, file: Any, events: int = POLLIN | POLLOUT) -> None:
        self._events[_descriptor_of(file)] = events

    modify = register

    def unregister(self, file: Any) -> None:
        del self._events[_descriptor_of(file)]

    def poll(self, milliseconds: float | None = None) -> list[tuple[int, int]]:
        if _real_poll and self._events and not any(map(socket_of, self._events)):
            real = _real_poll()
            for descriptor, events in self._events.items():
                real.register(descriptor, events)
            return list(real.poll(milliseconds))
        read, write = ([each for each, events in self._events.items() if events & event]
                       for event in (POLLIN, POLLOUT))
        seconds = None if milliseconds is None or milliseconds < 0 else milliseconds / 1000
        read, write, _ = _select(read, write, [], seconds)
        return [(each, POLLIN * (each in read) | POLLOUT * (each in write))
                for each in dict.fromkeys(read + write)]


def _patch_selectors(selectors: Any) -> None:
    class PollSelector(selectors._PollLikeSelector):  # type: ignore[misc]
        """It reports sockets in the order of their registration, as `SelectSelector` does not."""

        _selector_cls, _EVENT_READ, _EVENT_WRITE = _Poll, POLLIN, POLLOUT

    selectors.SelectSelector._select = staticmethod(_select)
    selectors.DefaultSelector = PollSelector
    if _real_poll:
        selectors.PollSelector = PollSelector


def install() -> None:
    setattr(select, "select", _patching.as_builtin(_select))
    if _real_poll:
        setattr(select, "poll", _Poll)
    _patching.when_imported("selectors", _patch_selectors)
