"""What the program prints, and what Python itself prints about it."""

import codecs
import io
import os
import sys
import warnings
from typing import Any

from . import _patching, _run, _source


class _Output(io.BufferedIOBase):
    """The bytes under `sys.stdout` or `sys.stderr`."""

    def __init__(self, is_error: bool) -> None:
        self._is_error = is_error
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        # The program may have put a text stream of its own in front, which translates newlines.
        text = self._decoder.decode(bytes(data)).replace(os.linesep, "\n")
        _run.current().print(text, self._is_error)
        return len(data)

    def close(self) -> None:
        """A library that stays loaded may print to it in the next run."""


def _report_unraisable(report: Any) -> None:
    if not _run.current().is_over:
        sys.__unraisablehook__(report)


def _warn_of_unawaited(coroutine: Any) -> None:
    run, code = _run.current(), coroutine.cr_code
    own_line = code.co_firstlineno if code.co_filename == _source.main_file else 0
    is_callers = own_line > run.start["source"].removesuffix("\n").count("\n") + 1
    if run.is_over or is_callers:
        return
    made_at = run.evidence.note_unawaited(coroutine)
    if not run.requests.leaves_open:
        run.note("never_awaited", _source.current_line() or own_line,
                 f"{coroutine.__name__}() was called but never awaited, so it never ran; "
                 "await it, or pass it to asyncio.create_task().")
    words = f"coroutine '{coroutine.__qualname__}' was never awaited"
    if made_at and not _source.current_line():  # It is freed at the end, by this runtime.
        shown = vars(sys.modules["__main__"]).setdefault("__warningregistry__", {})
        warnings.warn_explicit(words, RuntimeWarning, _source.main_file, made_at, registry=shown)
    else:
        warnings.warn(words, RuntimeWarning, 2)


def _reset() -> None:
    for name in ("stdout", "stderr"):
        buffer: Any = _Output(name == "stderr")
        setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "replace", write_through=True))
    sys.excepthook, sys.unraisablehook = sys.__excepthook__, _report_unraisable
    getattr(warnings, "_filters_mutated")()  # Each run shows a warning once.


def _quote_this_version(linecache: Any) -> None:
    """The file on disk may hold another version of the program."""
    def remember() -> None:
        source, file = _run.current().start["source"], _source.main_file
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)

    _patching.before_each_run(remember)


def install() -> None:
    _patching.when_imported("linecache", _quote_this_version)
    setattr(warnings, "_warn_unawaited_coroutine", _warn_of_unawaited)
    _patching.before_each_run(_reset)
