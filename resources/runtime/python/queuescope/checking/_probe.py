"""Tries one way to call a limiter, in private time, and says what happened."""

import ast
from dataclasses import dataclass, replace
from typing import Any

from .. import _program
from .._messages import Error, Start, ToDriver
from . import _trial
from ._recipe import Recipe, source_of, source_that_makes

LIMIT, JOBS = 7, 18  # No default is likely to be 7.
MAX_LINES = 60_000
FAILING_JOB = 2
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class Outcome:
    recipe: Recipe  # With what was learned about it.
    started: int = 0
    reruns: int = 0
    peak: int = 0
    results: int = 0
    has_finished: bool = False
    is_stuck: bool = False

    @property
    def closeness(self) -> int:
        """How much it behaved like a limiter with the limit that it was given."""
        if not self.started:
            return 0
        if abs(self.peak - LIMIT) <= 1:
            return 4 if self.peak == LIMIT else 3
        return 2 if 1 < self.peak < JOBS and self.started > self.peak else 1

    @property
    def is_perfect(self) -> bool:
        return self.peak == LIMIT and self.started == JOBS and self.has_finished


def without_demo(source: str) -> str:
    """The file is loaded for each try, so statements after its definitions are left out."""
    body = ast.parse(source).body
    while body and not isinstance(body[-1], (*DEFINITIONS, ast.Assign, ast.AnnAssign)):
        if any(isinstance(node, DEFINITIONS) for node in ast.walk(body[-1])):
            break
        body.pop()
    return "\n".join(source.split("\n")[:body[-1].end_lineno if body else 0])


class Prober:
    def __init__(self, start: Start) -> None:
        self.probes = 0
        self.errors: list[Error] = []  # That tries have ended with, inside the user's file.
        self._start = start.copy()
        self._start["source"] = without_demo(start["source"])
        self._start["limit"], self._start["jobs"] = LIMIT, JOBS
        self._start["marks_lines"], self._start["hard_case"] = False, ""
        self._start["max_zero_waits"] = 200

    def value_of(self, expression: str, is_async: bool) -> Any:
        """None if it cannot be evaluated."""
        found: list[Any] = []
        self._run(source_that_makes(expression, is_async), {"_keep": found.append})
        return found[0] if found else None

    def probe(self, recipe: Recipe, has_failure: bool = False) -> Outcome:
        ending = self._run(source_of(replace(recipe, gives_results=False)), {}, has_failure)
        if not _trial.probed or (ledger := _trial.probed[0]).was_bypassed:
            return Outcome(recipe)
        # A call that waits for its task and gives nothing back has lost the result.
        gives_results = bool(ledger.results_given) or not (
            recipe.takes_items or ledger.early_answers)
        learned = replace(recipe, gives_results=gives_results,
                          awaits=recipe.awaits or ledger.was_awaitable and not recipe.closing)
        return Outcome(learned, len(ledger.started), ledger.starts - len(ledger.started),
                       ledger.peak, ledger.results_given, ledger.has_finished,
                       is_stuck=bool(ending and ending.get("is_stuck")))

    def _run(self, caller: str, more: dict[str, Any], has_failure: bool = False) -> ToDriver | None:
        self.probes += 1
        _trial.probed.clear()
        self._start["caller"] = caller
        run, names, _ = _program.load_unseen(self._start)
        run.scheduler.lines_left = MAX_LINES
        run.requests.unseen_answer = lambda job: (
            20_000 + 1000 * (job * 5 % 11), 500 if has_failure and job == FAILING_JOB else 200)
        _program.run_caller(run, names | more, caller)
        del names
        _program.clear_up(run)
        last_line = self._start["source"].count("\n") + 1
        if run.ending and run.ending["type"] == "error" and 0 < run.ending["line"] <= last_line:
            self.errors.append(run.ending)
        return run.ending
