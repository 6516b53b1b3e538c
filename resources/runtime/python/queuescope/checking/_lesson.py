"""Runs the caller that a lesson brings. docs/teaching.md describes what it may do."""

import ast
import gc
from collections import UserDict
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutine
from typing import Any, NoReturn

from .. import _program, _run, _source
from .._messages import Reply, Start, ToDriver
from .._requests import JOB
from .._scheduler import RunIsOver

Wrapper = Callable[[Any], object]


@dataclass
class Sent:
    job: int
    start: float  # In seconds.
    end: float | None = None
    status: int | None = None


class _WrappingScope(UserDict[str, Any]):
    """The file's top level, in which a function is wrapped as soon as it is defined."""

    def __init__(self, names: dict[str, Any], wrappers: dict[str, Wrapper]) -> None:
        self.data, self._wrappers = names, wrappers

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = self._wrappers[name](value) if name in self._wrappers else value


class LessonCheck:
    def __init__(self, start: Start) -> None:
        self.url, self.jobs = start["url"], start["jobs"]
        self.limit, self.seed = start["limit"], start["seed"]
        self.requests: list[Sent] = []  # In order of start.
        # The caller may set it, to hear of each as it starts.
        self.on_request: Callable[[Sent], object] = lambda request: None
        self._source = start["source"]
        self._names: dict[str, Any] | None = None  # Once the file has run.
        self._wrappers: dict[str, Wrapper] = {}
        self._failure: ToDriver | None = None  # With which the file's own work has ended.

    def now(self) -> float:
        timeline = _run.current().timeline
        return (timeline.now - timeline.epoch) / 1e6

    def find(self, name: str) -> Any:
        """What the file has under that name, at its top level."""
        if self._names is None or name not in self._names:
            self._lacks(name)
        return self._names[name]

    def wrap(self, name: str, wrapper: Wrapper) -> None:
        """`wrapper` is given that function of the file's, and gives what takes its place."""
        if self._names is not None:
            self._names[name] = wrapper(self.find(name))
        elif any(getattr(node, "name", None) == name for node in self._statements()):
            self._wrappers[name] = wrapper
        else:
            self._lacks(name)

    def fail(self, rule: str, sentence: str) -> NoReturn:
        """Ends the run."""
        _run.current().send({"type": "wrong_result", "text": f"{rule}: {sentence}"})
        self._end_with({"type": "exit", "code": 0, "is_stuck": False})

    def _statements(self) -> list[ast.stmt]:
        return ast.parse(self._source, _source.main_file).body

    def _lacks(self, name: str) -> NoReturn:
        text = (f"The check needs `{name}`. Keep it at the top level of the file, declared as in "
                "the starter.")
        self._end_with(self._failure or {"type": "error", "line": 0, "text": text,
                                         "kind": "cannot_run"})

    def _end_with(self, message: ToDriver) -> NoReturn:
        _run.current().end_with(message)
        raise RunIsOver

    def _follow_requests(self) -> None:
        requests = _run.current().requests
        send, abort = requests.send, requests.abort
        by_number: dict[int, Sent] = {}

        def send_and_note(method: str, url: str, body: bytes, on_reply: Callable[[Reply], None],
                          *rest: Any, **options: Any) -> int:
            job = JOB.match(url.removeprefix(self.url))
            sent = Sent(int(job[1]) if job else 0, self.now())

            def take(reply: Reply) -> None:
                sent.end, sent.status = self.now(), reply["status"]
                on_reply(reply)

            self.requests.append(sent)
            self.on_request(sent)
            number = send(method, url, body, take, *rest, **options)
            by_number[number] = sent
            return number

        def abort_and_note(number: int, timed_out: bool = False) -> None:
            if number in by_number and by_number[number].end is None:
                by_number[number].end = self.now()
            abort(number, timed_out)

        vars(requests).update(send=send_and_note, abort=abort_and_note)

    def conduct(self, start: Start) -> _run.Run:
        # Its names are its own, and no thread is switched between its lines.
        functions: dict[str, Any] = {"__name__": "caller"}
        try:
            code = compile(start["caller"], "<caller>", "exec", dont_inherit=True)
        except SyntaxError as error:
            run = _program.begin(start)
            run.end_with({"type": "error", "line": 0, "kind": "cannot_run",
                          "text": f"The lesson's caller has a mistake: {error}"})
            return run
        calls_file = "caller" in code.co_names

        def prepare(names: dict[str, Any]) -> _program.Scope:
            if not calls_file:
                self._follow_requests()
            exec(code, functions)
            if "prepare" in functions:
                functions["prepare"](self)
            self._names = names
            return _WrappingScope(names, self._wrappers) if self._wrappers else names

        if not calls_file:
            return _program.run_alone(start, prepare)
        run, _, loading = _program.load_unseen(start, prepare)
        gc.collect()
        run.reveal()
        self._follow_requests()
        if loading.ending and loading.ending["type"] == "error":
            self._failure = loading.ending
            if loading.ending["kind"] == "cannot_run" or "caller" not in functions:
                run.end_with(loading.ending)
                return run
        exit_code = _program.exit_code(run, lambda: self._call(functions["caller"]))
        run.end_with({"type": "exit", "code": exit_code, "is_stuck": False})
        return run

    def _call(self, caller: Callable[["LessonCheck"], object]) -> None:
        if iscoroutine(work := caller(self)):
            import asyncio
            asyncio.run(work)
