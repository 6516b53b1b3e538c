"""Turns an uncaught exception into a message: its line, its words and its kind."""

import os
import sys
from types import TracebackType

from . import _source
from ._messages import Error, ErrorKind

MAX_TEXT = 2000
HTTP_MODULES = ("http.client", "urllib.error")


def valid_unicode(text: str) -> str:
    """Without lone surrogates, which the driver would not read."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _steps(error: BaseException) -> list[TracebackType]:
    steps = []
    step = error.__traceback__
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def _is_from_raise_statement(error: BaseException) -> bool:
    from opcode import opname
    return any(_source.is_users(step.tb_frame)
               and opname[step.tb_frame.f_code.co_code[step.tb_lasti]] == "RAISE_VARARGS"
               for step in _steps(error)[-1:])


def kind_of(error: BaseException, has_failed_request: bool) -> ErrorKind:
    kind = type(error)
    if isinstance(error, (SyntaxError, ImportError)):
        return "cannot_run"
    if kind is Exception or _is_from_raise_statement(error):
        return "raised"
    if isinstance(error, (ConnectionError, TimeoutError)) or kind.__module__ in HTTP_MODULES:
        return "raised"
    if kind.__name__ == "JSONDecodeError":  # The body of a failed answer is no JSON.
        return "raised" if has_failed_request else "mistake"
    is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    is_bad_value = isinstance(error, (ValueError, TypeError, LookupError, AttributeError))
    return "mistake" if is_standard or is_bad_value else "raised"


def _python_command() -> str:
    """Windows' installer puts only the launcher on the PATH."""
    if os.name == "nt" and os.path.dirname(sys.executable).lower() not in (
            os.path.normpath(folder).lower() for folder in os.get_exec_path()):
        return "py"
    return os.path.basename(sys.executable)


def _words(error: BaseException) -> str:
    try:
        words = str(error)
    except Exception:
        words = ""
    if isinstance(error, SyntaxError) and error.filename == _source.main_file:
        words = error.msg
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        words += f". Install it with: {_python_command()} -m pip install {error.name}"
    return f"{type(error).__name__}: {words}" if words else type(error).__name__


def describe(error: BaseException, has_failed_request: bool) -> Error:
    line = 0
    while True:
        for step in _steps(error):
            if step.tb_frame.f_code.co_filename == _source.main_file:
                line = step.tb_lineno or line
        if not isinstance(error, BaseExceptionGroup):
            break
        error = error.exceptions[0]
    if isinstance(error, SyntaxError) and error.filename == _source.main_file:
        line = error.lineno or 0
    return {"type": "error", "line": line, "text": valid_unicode(_words(error)[:MAX_TEXT]),
            "kind": kind_of(error, has_failed_request)}
