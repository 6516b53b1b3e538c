"""The user's files: which they are, how they are compiled, and where a stack is in them.

Each statement is preceded by a call of the line hook, if one is set. Unlike `sys.settrace`, that
leaves libraries at full speed, and cannot write stale values back into a closure.
"""

import _ast
import builtins
import functools
import os
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any

HOOK = "<line hook>"  # No program can spell it.

main_file = ""
users_files: set[str] = set()
loop_step: CodeType | None = None  # The frames above it are not those of the task that it runs.


def set_main_file(file: str) -> None:
    global main_file
    main_file = file.replace("/", os.sep)  # As an import would spell it.
    users_files.add(main_file)


def set_line_hook(hook: Callable[[int], None] | None) -> None:
    """It gets the number of the line, which is negative in a file other than the main one."""
    setattr(builtins, HOOK, hook)


def _is_beside_or_below(path: str, file: str) -> bool:
    folder = os.path.join(os.path.dirname(file), "")
    return os.path.normcase(path).startswith(os.path.normcase(folder))


def is_in_users_folder(path: str) -> bool:
    return (bool(main_file) and _is_beside_or_below(path, main_file) and "-packages" not in path
            and not any(_is_beside_or_below(path, library) for library in (os.__file__, __file__)))


def is_users(frame: FrameType) -> bool:
    return frame.f_code.co_filename in users_files


def frames_from(frame: FrameType | None) -> Iterator[FrameType]:
    """Outwards, to the start of the task or the thread."""
    while frame and frame.f_code is not loop_step:
        yield frame
        frame = frame.f_back


def line_of(frame: FrameType | None) -> int:
    """The innermost line of the main file in the task or the thread, or 0."""
    while frame and (code := frame.f_code) is not loop_step:
        if code.co_filename == main_file:
            return frame.f_lineno or 0
        frame = frame.f_back
    return 0


def current_line() -> int:
    return line_of(sys._getframe(1))


def parse(source: str | bytes, file: str) -> Any:
    return compile(source, file, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)


def _hook_call(node: Any, sign: int) -> Any:
    place = {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}
    hook = _ast.Name(HOOK, _ast.Load(), **place)
    call = _ast.Call(hook, [_ast.Constant(sign * node.lineno, **place)], [], **place)
    return _ast.BoolOp(_ast.And(), [hook, call], **place)


def _must_stay_first(node: Any) -> bool:
    return (isinstance(node, _ast.Expr) and isinstance(getattr(node.value, "value", None), str)
            or isinstance(node, _ast.ImportFrom) and node.module == "__future__")


def _add_hooks(node: Any, sign: int) -> None:
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        _add_hooks(part, sign)
    for field in ("body", "orelse", "finalbody"):
        hooked = []
        for statement in getattr(node, field, ()):
            _add_hooks(statement, sign)
            call = _hook_call(statement, sign)
            place = {name: getattr(call, name) for name in call._attributes}
            if isinstance(statement, _ast.While):
                statement.test = _ast.BoolOp(_ast.Or(), [call, statement.test], **place)
            elif not _must_stay_first(statement):
                hooked.append(_ast.Expr(call, **place))
            hooked.append(statement)
        if hooked:
            setattr(node, field, hooked)


@functools.lru_cache(maxsize=64)
def compiled(source: str | bytes, file: str) -> CodeType:
    users_files.add(file)
    code: CodeType
    try:
        tree = parse(source, file)
        _add_hooks(tree, 1 if file == main_file else -1)
        code = compile(tree, file, "exec", dont_inherit=True)
    except RecursionError:  # A tree may not be as deep as a text.
        code = compile(source, file, "exec", dont_inherit=True)
    return code


def forget_users_modules() -> None:
    """They start afresh in each run. Libraries would take too long to load again."""
    if len(users_files) > 1:
        for name, module in list(sys.modules.items()):
            if getattr(module, "__dict__", {}).get("__file__") in users_files:
                del sys.modules[name]


def install() -> None:
    get_code = SourceFileLoader.get_code

    def get_hooked_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_in_users_folder(loader.path):
            return compiled(loader.get_data(loader.path), loader.path)
        return get_code(loader, name)

    setattr(SourceFileLoader, "get_code", get_hooked_code)
    set_line_hook(None)
    # Python may be installed on Windows with no bytecode, and compiling asyncio takes a second of
    # the program's time. The user's files are still not cached.
    if sys.platform == "win32":
        sys.dont_write_bytecode = False
