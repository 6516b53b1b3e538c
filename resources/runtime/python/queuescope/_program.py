"""Runs the user's file, alone or before a caller, and clears up after it."""

import gc
import os
import sys
import types
from collections.abc import Callable, MutableMapping
from typing import Any

from . import _patching, _run, _source, _threads
from ._messages import Start
from ._run import Run

# Under another name than `__main__`, a demo behind the usual test does not run at all.
UNSEEN_NAME = "__program__"
MAX_UNSEEN_LINES = 2_000_000
MAX_SETTLING_S = 100

Scope = MutableMapping[str, Any]
# Runs before the file. It is given the file's names, and gives the scope of its top level.
Prepare = Callable[[dict[str, Any]], Scope]

is_reusable = True
_path: list[str] = []


def _place_in_path(is_alone: bool) -> int:
    """In an answer that is being marked, no file beside it hides a standard module."""
    installed = [index for index, folder in enumerate(sys.path) if "-packages" in folder]
    return min(installed, default=len(sys.path)) if is_alone else 0


def begin(start: Start, now: int = 0) -> Run:
    _source.set_main_file(start["file"])
    if not _path:
        sys.path.insert(_place_in_path(start["runs_alone"]), os.path.dirname(_source.main_file))
        _path.extend(sys.path)
    sys.argv = [_source.main_file]
    os.environ.update(QUEUESCOPE_URL=start["url"], QUEUESCOPE_JOBS=str(start["jobs"]),
                      QUEUESCOPE_LIMIT=str(start["limit"]))
    run = _run.begin(start, now)
    _patching.reset_modules()
    return run


def stop(run: Run) -> None:
    global is_reusable
    run.end_with(None)
    is_reusable &= run.scheduler.stop_threads()


def clear_up(run: Run) -> None:
    """Finalizers run now, unheard, and not in the middle of the next run."""
    stop(run)
    for name in ("__main__", UNSEEN_NAME):
        sys.modules[name] = types.ModuleType(name)
    _source.forget_users_modules()
    sys.path[:] = _path
    _patching.reset_modules()
    run.drop_references()
    gc.collect()
    gc.freeze()  # What is left belongs to libraries, and need not be looked through again.


def _new_module(name: str) -> dict[str, Any]:
    module = sys.modules["__main__"] = sys.modules[name] = types.ModuleType(name)
    module.__file__ = _source.main_file
    return vars(module)


def exit_code(run: Run, work: Callable[[], object]) -> int:
    try:
        try:
            work()
        finally:
            if not run.is_over:
                sys.stdout.flush()  # The program may have put a buffer of its own in front.
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return (leaving.code or 0) % 256
        run.print(f"{leaving.code}\n", True)
        return 1
    except BaseException as error:
        run.fail(error)
    return 0


def execute(run: Run, source: str, names: dict[str, Any], prepare: Prepare | None = None) -> int:
    return exit_code(run, lambda: exec(_source.compiled(source, _source.main_file), names,
                                       prepare(names) if prepare else names))


def _finalize(run: Run, names: dict[str, Any]) -> None:
    """Python reports unasked errors and unawaited coroutines as it frees them."""
    run.requests.leaves_open = True
    run.scheduler.retire()
    for name, value in list(names.items()):
        if not callable(value) and not isinstance(value, (types.ModuleType, str, int, float)):
            names[name] = value = None
    gc.collect()


def run_alone(start: Start, prepare: Prepare | None = None) -> Run:
    run = begin(start)
    names = _new_module("__main__")
    code = execute(run, start["source"], names, prepare)
    if not run.is_over:
        exit_code(run, lambda: _threads.shut_down(run))
    if not run.is_over:
        _finalize(run, names)
    run.end_with({"type": "exit", "code": code, "is_stuck": False})
    return run


def _let_threads_settle(run: Run) -> None:
    scheduler = run.scheduler
    for _ in range(MAX_SETTLING_S):
        if not run.requests.open and all(
                each.is_daemon or each.is_blocked and not each.timer
                for each in scheduler.threads.values() if each is not scheduler.main):
            return
        scheduler.block(1_000_000)
    run.end_with(None)


def load_unseen(start: Start, prepare: Prepare | None = None) -> tuple[Run, dict[str, Any], Run]:
    """Gives a hidden run to go on in, the file's names, and the run that loaded them."""
    run = loading = begin(start)
    run.hide(MAX_UNSEEN_LINES)
    names = _new_module(UNSEEN_NAME)
    execute(run, start["source"], names, prepare)
    if not run.is_over:
        exit_code(run, lambda: _let_threads_settle(loading))
    if run.is_over:  # Its demo has failed, or would not end.
        stop(run)
        run.drop_references()
        gc.collect()
        run = begin(start, run.timeline.now)
        run.hide(MAX_UNSEEN_LINES)
    return run, names, loading


def run_caller(run: Run, names: dict[str, Any], caller: str) -> None:
    """Its lines follow the file's, and its names do not replace the file's."""
    lines = run.start["source"].removesuffix("\n").count("\n") + 1
    code = execute(run, "\n" * lines + caller, dict(names))
    run.end_with({"type": "exit", "code": code, "is_stuck": False})


def run_with_caller(start: Start) -> Run:
    if start.get("hard_case") == "lesson":
        from .checking._lesson import LessonCheck
        return LessonCheck(start).conduct(start)
    run, names, _ = load_unseen(start)
    gc.collect()
    run.reveal()
    run_caller(run, names, start["caller"])
    return run
