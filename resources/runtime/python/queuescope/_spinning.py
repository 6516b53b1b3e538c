"""Tells a thread that spins, waiting for another, from one that computes."""

from types import FrameType

from . import _source

MAX_LINES_IN_ROUND = 100
PLAIN = (int, float, bool, str, bytes, type(None))


def _summary(value: object, depth: int) -> object:
    """It differs once the value has changed in a way that a computation would change it."""
    kind = type(value)
    if kind in PLAIN:
        return value
    if kind.__module__ in ("builtins", "collections") and hasattr(kind, "__len__"):
        size = getattr(value, "__len__")()
        if depth and size <= 16 and isinstance(value, (list, dict)):
            return [_summary(each, depth - 1)
                    for each in (value.values() if isinstance(value, dict) else value)]
        return size
    if depth and kind.__module__ != "builtins":
        return [_summary(each, depth - 1) for each in getattr(value, "__dict__", {}).values()]
    return None


def _state_of(innermost: FrameType) -> list[object]:
    state = []
    for frame in filter(_source.is_users, _source.frames_from(innermost)):
        names = frame.f_globals
        values = [names[name] for name in frame.f_code.co_names if name in names]
        if frame.f_code.co_name != "<module>":
            values += frame.f_locals.values()
        state += [_summary(value, 2) for value in values]
    return state


class SpinWatch:
    """A thread spins if it comes back to a line again and again with nothing changed."""

    def __init__(self, frame: FrameType, line: int, locks_held: int) -> None:
        self.locks_held = locks_held
        self.state = _state_of(frame)
        self.first_line = self._line = line
        self._lines_since = 0
        self._rounds = 0

    def verdict(self, frame: FrameType, line: int) -> bool | None:
        """Whether it spins, or None if it is too early to say."""
        self._lines_since += 1
        self.first_line = min(self.first_line, line)
        if line != self._line:
            return None if self._lines_since < MAX_LINES_IN_ROUND else False
        if _state_of(frame) != self.state:
            return False
        self._lines_since = 0
        self._rounds += 1
        return True if self._rounds >= 3 else None
