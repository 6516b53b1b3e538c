"""Tells the driver of the program's variables as they change.

They are those of the file, and those of each function that only one task or thread has run.
"""

import sys
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ._actor import Actor
from ._messages import ToDriver
from ._values import UNSHOWN_TEXT, Describer, is_exactly

MAX_VARIABLES = 100
MAX_OWN = 4
IS_FUNCTION = 1  # Among the flags of a code object.

Owner = types.CodeType | None  # None is the file.
FramesOf = Callable[[Actor], list[types.FrameType]]


@dataclass
class _Variable:
    value: str
    since: int
    number: int | None = None  # Until it changes.


def _names_in(frame: types.FrameType) -> dict[str, Any]:
    """Without those of an outer function."""
    code, names = frame.f_code, frame.f_locals
    own = {name: value for name, value in names.items() if name not in code.co_freevars}
    if code.co_flags & IS_FUNCTION and type(names) is dict:
        names.clear()  # It is a copy, which would keep the values alive.
    return own


def _is_defined_in(value: Any, code: types.CodeType) -> bool:
    return is_exactly(value, types.FunctionType) and value.__code__ in code.co_consts


def _title(owner: Owner, name: str) -> str:
    return f"{owner.co_name}: {name}" if owner and owner.co_name != "main" else name


class Variables:
    def __init__(self, source: str, frames_of: FramesOf) -> None:
        self._describer = Describer(source)
        self._frames_of = frames_of
        self._runners: dict[types.CodeType, Actor] = {}
        self._shared: set[Owner] = set()  # The functions that several have run.
        self._known: dict[tuple[Owner, str], _Variable] = {}
        self._told = 0

    def own_of(self, actor: Actor) -> str:
        """Such as `job = 2, seen = 0`: the plain values in the innermost function that has any."""
        for frame in reversed(self._frames_of(actor)):
            if frame.f_code.co_flags & IS_FUNCTION:
                own = [f"{name} = {text}" for name, value in _names_in(frame).items()
                       if name.isidentifier() and name != "_"
                       and (text := self._describer.scalar(value)) not in ("", UNSHOWN_TEXT)]
                if own:
                    return ", ".join(own[-MAX_OWN:])
        return ""

    def changes(self, actor: Actor | None, step: int) -> Iterator[ToDriver]:
        """Since the last call. `actor` has just run."""
        for frame in self._frames_of(actor) if actor else ():
            if actor and self._runners.setdefault(frame.f_code, actor) is not actor:
                self._shared.add(frame.f_code)
        values, owners = self._read_all()
        for key, value in values.items():
            self._known.setdefault(key, _Variable(value, step))
        for key, known in list(self._known.items()):
            # Those of a function that has returned keep their last values.
            value = values.get(key, "" if key[0] in owners else known.value)
            if key[0] in self._shared or (known.number is None and not value):
                del self._known[key]
                if known.number is not None:
                    yield {"type": "variable_set", "variable": known.number, "value": None}
                continue
            # A counter or a lock is shown even if it is the same after every step.
            is_due = value != known.value or (
                known.since == step and self._describer.is_counter(key[1], value))
            if known.number is None and is_due and self._told < MAX_VARIABLES:
                known.number, self._told = self._told, self._told + 1
                yield {"type": "variable_found", "name": _title(*key), "value": known.value,
                       "since_step": known.since}
            if known.number is not None and value != known.value:
                known.value = value
                yield {"type": "variable_set", "variable": known.number, "value": value}

    def _scopes(self) -> Iterator[tuple[Owner, dict[str, Any]]]:
        of_file = vars(sys.modules["__main__"])
        yield None, dict(of_file)
        alone = (actor for code, actor in self._runners.items() if code not in self._shared)
        for actor in dict.fromkeys(alone):
            for frame in self._frames_of(actor):
                code = frame.f_code
                if code.co_flags & IS_FUNCTION and code not in self._shared:
                    yield code, {name: value for name, value in _names_in(frame).items()
                                 if not _is_defined_in(value, code)}

    def _read_all(self) -> tuple[dict[tuple[Owner, str], str], set[Owner]]:
        values: dict[tuple[Owner, str], str] = {}
        owners: set[Owner] = set()
        seen: set[int] = set()
        for owner, names in self._scopes():
            owners.add(owner)
            for name, value in names.items():
                if name.isidentifier() and name != "_" and not name.startswith("__"):
                    values.update(((owner, part), text)
                                  for part, text in self._describer.parts(name, value, seen))
        return values, owners
