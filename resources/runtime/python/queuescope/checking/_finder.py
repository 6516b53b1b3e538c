"""Finds the limiter in a file by trying calls, and answers with a caller for it."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .. import _program
from .._messages import Caller, Error, Start, ToDriver
from .._run import Run
from ._candidates import argument_lists, codes_of, methods_of, parameters_of, required_count
from ._probe import JOBS, Outcome, Prober
from ._recipe import Recipe, roles_in, source_of

MAX_PROBES = 1000
MAX_NAMES_TOLD = 8
# Names decide only about code that limits nothing: it is a wrong limiter, or something else.
HELPER = re.compile(r"retr[yi]|timeout|timed|timer|sleep|delay|backoff|cache|log|repeat|main|demo")
LIMITER = re.compile(r"limit|sem|pool|sched|throttl|queue|concurr|gate|bound|slot|parallel|bulk")
ACQUIRE = re.compile(r"acquire|take|enter|^\.(wait|lock|get|down|p|request|obtain|claim)(_|$)")
RELEASE = re.compile(r"release|give|leave|exit|^\.(signal|unlock|put|up|v|done|free|post)(_|$)")
STARTER = re.compile(r"start|run|open|serve|work|process|join|wait|drain|gather")
THREADS = re.compile(r"thread|concurrent|multiprocessing|import queue|from queue", re.IGNORECASE)

ITEM_ROLES = (("items", "task"), ("tasks",))
# Among the methods of one limiter, that of the highest shape is the one meant for use.
SLOT, CONTEXT, EACH, ITEMS = range(4)


@dataclass
class _Found:
    name: str
    outcome: Outcome
    shape: int
    uses: set[str]  # The names in its code.
    others: tuple[str, ...] = ()  # The calls of other methods, which it is not built on.


def _names_in(value: object) -> set[str]:
    return {name for code in codes_of(value) for name in code.co_names}


def _outermost(found: list[_Found]) -> list[_Found]:
    """Without those that another is built on."""
    return [each for each in found if not any(
        each.name in other.uses and other.name not in each.uses for other in found)] or found


def _calls_that_limit(found: Iterable[_Found]) -> tuple[str, ...]:
    return tuple(each.outcome.recipe.call for each in found if each.outcome.closeness >= 3)


def _awaited(function: object, call: str) -> str:
    return "await " * inspect.iscoroutinefunction(function) + call


class _Finder:
    def __init__(self, start: Start) -> None:
        self._prober = Prober(start)
        self.other_calls: list[str] = []
        text = start["source"] + start.get("call", "")
        uses_asyncio = "async" in text or "aio" in text
        self._styles = [True] * uses_asyncio + [False] * (
            not uses_asyncio or bool(THREADS.search(text)))

    def best_of(self, definitions: dict[str, Any]) -> Outcome | None:
        found = []
        for name, value in definitions.items():
            if best := self.in_callable(name, value):
                uses = _names_in(value)
                for _ in range(3):
                    uses = uses.union(*(_names_in(definitions.get(each)) for each in uses))
                found.append(_Found(name, best.outcome, best.shape, uses, best.others))
        ranked = sorted(_outermost(found), key=lambda each: (
            not HELPER.search(each.name.lower()), "limit" in roles_in(each.outcome.recipe.call),
            each.outcome.closeness >= 3 or bool(LIMITER.search(each.name.lower()))))
        if not ranked:
            return None
        self.other_calls = [*ranked[-1].others, *_calls_that_limit(ranked[:-1])]
        return ranked[-1].outcome

    def in_callable(self, name: str, value: Any) -> _Found | None:
        found = None if isinstance(value, type) else self._as_function(name, value)
        if found:
            return found
        if inspect.iscoroutinefunction(value) or inspect.isasyncgenfunction(value):
            return None
        best: _Found | None = None
        for roles in (("limit",), ("limit", "task"), ("limit", "items", "task"),
                      ("limit", "tasks"), ()):
            if best and best.outcome.closeness >= 3 or not roles and name == "main":
                break
            for words in argument_lists(value, roles):
                found = self.in_product(f"{name}({words})")
                if found and (not best or found.outcome.closeness > best.outcome.closeness):
                    best = found
                if best and best.outcome.closeness == 4:
                    break
        return best

    def in_product(self, maker: str) -> _Found | None:
        """In what an expression makes: a wrapper, or an object with methods."""
        limiter = next((made for is_async in self._styles
                        if (made := self._prober.value_of(maker, is_async)) is not None), None)
        if limiter is None or type(limiter).__module__ == "builtins" and not callable(limiter):
            return None
        methods, given = methods_of(limiter), roles_in(maker)
        found = []
        for method, function in methods.items():
            calls = self._calls_of(maker + method, function, given)
            outcome = self._best(recipe for call in calls for recipe in self._recipes(call))
            if not outcome or not outcome.started:
                outcome = self._best(self._with_starts(calls, method, limiter)) or outcome
            if outcome and self._is_limiter(outcome):
                shape = ITEMS if outcome.recipe.takes_items else EACH
                found.append(_Found(method[1:], outcome, shape, _names_in(function)))
        if not found and not given - {"limit"}:
            found = self._as_slots(maker, limiter, methods)
        if not found:
            return None
        found = _outermost(found)
        best = max(found, key=lambda each: (
            each.outcome.started == JOBS, each.shape, each.outcome.results,
            "job" not in roles_in(each.outcome.recipe.call)))
        return replace(best, others=_calls_that_limit(each for each in found if each is not best))

    def as_written(self, call: str) -> Outcome | None:
        roles = roles_in(call)
        if roles & {"task", "tasks"}:
            calls = [call, f"{call}(job)"] if roles <= {"task", "limit"} else [call]
            outcome = self._best(recipe for each in calls for recipe in self._recipes(each))
            tree = ast.parse(call, mode="eval").body
            if (not outcome or not outcome.started) and isinstance(tree, ast.Call) and isinstance(
                    tree.func, ast.Attribute):
                limiter = self._prober.value_of(ast.unparse(tree.func.value), self._styles[0])
                outcome = self._best(self._with_starts(calls, f".{tree.func.attr}", limiter))
            if outcome and outcome.started:
                return outcome
        found = self.in_product(call)
        return found.outcome if found else None

    def hard_cases(self, recipe: Recipe) -> list[str]:
        # A limiter that retries would wait out the backoff of an extra task in a slot.
        may_throw = not self._prober.probe(recipe, has_failure=True).reruns
        cases = ["throws"] * (may_throw and not recipe.opening.endswith(":"))
        if not recipe.takes_items:
            cases += ["same_step", *["cancels"] * (recipe.is_async and recipe.gives_results)]
        return cases

    def slip(self, definitions: Iterable[str]) -> Error | None:
        """An error that wrong arguments would not explain, such as a misspelled name."""
        causes = ("NameError", "UnboundLocalError", "ModuleNotFoundError",
                  *(f"AttributeError: '{name}' object" for name in definitions))
        return next((each for each in self._prober.errors if each["text"].startswith(causes)), None)

    def _as_function(self, name: str, function: Any) -> _Found | None:
        for shape, choices in ((ITEMS, [(*roles, "limit") for roles in ITEM_ROLES]),
                               (ITEMS, ITEM_ROLES), (EACH, [("task", "limit"), ("task",)])):
            calls = [f"{name}({words})" for roles in choices
                     for words in argument_lists(function, roles)]
            outcome = self._best(recipe for call in calls for recipe in self._recipes(call))
            if outcome and self._is_limiter(outcome) and (shape == ITEMS or outcome.closeness > 1):
                return _Found(name, outcome, shape, set())
        return None

    def _calls_of(self, callee: str, function: Any, given: set[str]) -> list[str]:
        choices: list[tuple[str, ...]]
        if given & {"items", "tasks"}:
            choices = [()]
        elif "task" in given:
            choices = [("job",), ("items",)]
        else:
            choices = [("task",), ("task", "job"), *ITEM_ROLES]
            choices += [] if given else [(*roles, "limit") for roles in ITEM_ROLES]
        calls = [f"{callee}({words})" for roles in choices
                 for words in argument_lists(function, roles)]
        return calls + [f"{call}(job)" for call in calls if roles_in(call) - given == {"task"}]

    def _recipes(self, call: str) -> Iterator[Recipe]:
        roles = roles_in(call)
        has_items = bool(roles & {"items", "tasks"})
        pairs = [(is_async, is_async) for is_async in self._styles]
        if has_items and self._styles[0]:  # It may run a loop, or threads, of its own.
            pairs += [(False, True), (True, False)]
        calls = [call]
        if has_items and not re.search(r"\*(items|tasks)|iter\(", call):
            calls.append(re.sub(r"(?<![.\w])(items|tasks)\b(?![=(])", r"iter(\1)", call))
        for each in calls:
            for is_async, has_async_task in pairs:
                yield Recipe(each, is_async, has_async_task)
                if has_async_task and not roles & {"items", "job"}:
                    yield Recipe(each, is_async, True, passes_coroutines=True)

    def _with_starts(self, calls: list[str], method: str, limiter: object) -> Iterator[Recipe]:
        """For a limiter that does nothing until it is told to."""
        methods = methods_of(limiter)
        starters = sorted((name for name, each in methods.items()
                           if name not in ("", method) and required_count(each) == 0),
                          key=lambda name: not STARTER.search(name))[:3]
        recipes = [recipe for call in calls for recipe in self._recipes(call)
                   if recipe.is_async == recipe.has_async_task and "iter(" not in recipe.call]
        for recipe in recipes:
            if hasattr(limiter, "__aenter__" if recipe.is_async else "__enter__"):
                yield replace(recipe, opening="async " * recipe.is_async + "with {}:")
            for name in starters:
                start = _awaited(methods[name], f"{{}}{name}()")
                if start.startswith("await") and not recipe.is_async:
                    continue
                yield replace(recipe, opening=start)
                if not recipe.takes_items:
                    yield replace(recipe, closing=start, awaits=recipe.is_async
                                  and inspect.iscoroutinefunction(methods.get(method)))
                yield replace(recipe, opening=f"{{trial}}.in_background({{}}{name})")

    def _as_slots(self, maker: str, limiter: object, methods: dict[str, Any]) -> list[_Found]:
        plain = [name for name, each in methods.items() if required_count(each) == 0]
        contexts = [Recipe(maker, is_async, is_async, entry=f"{'async ' * is_async}with {{}}{use}:")
                    for use in ["", *(f"{name}()" for name in plain)] for is_async in self._styles]
        outcome = self._best(contexts)
        if outcome and self._is_limiter(outcome):
            return [_Found("", outcome, CONTEXT, set())]
        usual = [name for name in plain if ACQUIRE.search(name.lower())]
        for takers, is_usual in ((usual, True), (plain, False)):
            outcome = self._best(self._pairs(maker, takers, methods, is_usual), ends_first=True)
            if outcome and (outcome.closeness > 1 and outcome.started > outcome.peak
                            or is_usual and (outcome.started or outcome.is_stuck)):
                return [_Found("", outcome, SLOT, set())]
        return []

    def _pairs(self, maker: str, takers: list[str], methods: dict[str, Any],
               is_usual: bool) -> Iterator[Recipe]:
        givers = [name for name, each in methods.items() if required_count(each) <= 1
                  and (not is_usual or RELEASE.search(name.lower()))]
        for taker in takers:
            for is_async in self._styles:
                if inspect.iscoroutinefunction(methods[taker]) and not is_async:
                    continue
                take = f"{'await ' * is_async}{{}}{taker}()"
                recipe = Recipe(maker, is_async, is_async, entry=f"{{slot}} = {take}")
                for giver in givers:
                    has_token = required_count(methods[giver]) == 1
                    give = _awaited(methods[giver], f"{{}}{giver}({'{slot}' * has_token})")
                    if giver != taker and (is_async or not give.startswith("await")):
                        yield replace(recipe, entry=recipe.entry if has_token else take,
                                      leaving=give)
                for release in ("{slot}()", "{slot}.release()"):
                    yield replace(recipe, leaving=release)
                    if is_async:
                        yield replace(recipe, leaving=f"await {release}")

    def _best(self, recipes: Iterable[Recipe], ends_first: bool = False) -> Outcome | None:
        """Of equal ones, the first."""
        def merit(outcome: Outcome) -> tuple[int, ...]:
            return (ends_first and outcome.started == JOBS and outcome.has_finished,
                    outcome.closeness, outcome.started, outcome.has_finished, outcome.results,
                    outcome.is_stuck)

        best: Outcome | None = None
        for recipe in recipes:
            if self._prober.probes >= MAX_PROBES or best and best.is_perfect:
                break
            outcome = self._prober.probe(recipe)
            if not best or merit(outcome) > merit(best):
                best = outcome
        return best

    def _is_limiter(self, outcome: Outcome) -> bool:
        """One that limits nothing must at least look like a limiter."""
        recipe = outcome.recipe
        roles, words = roles_in(recipe.call), re.sub(r"\(.*?\)", " ", recipe.call.lower())
        if outcome.closeness != 1:
            return outcome.closeness > 1
        if LIMITER.search(words) and not HELPER.search(words):
            return "limit" in roles or "." in words
        if "limit" not in roles or HELPER.search(words):
            return False
        if recipe.takes_items or outcome.peak < JOBS:
            return True
        return not recipe.entry and not self._prober.probe(recipe, has_failure=True).reruns


def _definitions(names: dict[str, Any]) -> dict[str, Any]:
    """The user's own functions and classes, each under its first name."""
    found: dict[int, tuple[str, Any]] = {}
    for name, value in names.items():
        if name.isidentifier() and callable(value) and parameters_of(value) is not None and (
                any(codes_of(value)) or getattr(value, "__module__", "") == _program.UNSEEN_NAME):
            found.setdefault(id(value), (name, value))
    return {name: value for name, value in found.values()
            if not (isinstance(value, type) and issubclass(value, BaseException))}


def _has_defined_all(source: str, names: dict[str, Any]) -> bool:
    return all(each.name in names for each in ast.parse(source).body
               if isinstance(each, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)))


def _cannot_run(text: str) -> Error:
    return {"type": "error", "line": 0, "text": text, "kind": "cannot_run"}


def _none_found(tried: list[str], slip: Error | None) -> Error:
    if len(tried) > MAX_NAMES_TOLD:
        tried = [*tried[:MAX_NAMES_TOLD - 1], f"{len(tried) - MAX_NAMES_TOLD + 1} more"]
    listed = " and ".join(filter(None, [", ".join(tried[:-1]), *tried[-1:]]))
    text = "No limiter was found that Queuescope can call. " + (
        f"It tried {listed}." if tried else "The file defines no function or class.")
    if slip:
        text += f" A call failed at line {slip['line']} with {slip['text'].rstrip('.')}."
    return _cannot_run(text)


def _search(start: Start) -> ToDriver:
    run, names, loading = _program.load_unseen(start)
    names = dict(names)
    _program.clear_up(run)
    failure = loading.ending if loading.ending and loading.ending["type"] != "exit" else None
    definitions, call = _definitions(names), start.get("call", "").strip().removeprefix("new ")
    if failure and not (definitions and _has_defined_all(start["source"], names)):
        return failure
    finder = _Finder(start)
    if not call:
        outcome = finder.best_of(definitions)
    elif call.isidentifier():
        if call not in names:
            return failure or _cannot_run(f"The file defines nothing named {call}.")
        found = finder.in_callable(call, names[call]) or finder.in_product(call)
        outcome = found.outcome if found else None
    else:
        try:
            outcome = finder.as_written(ast.unparse(ast.parse(call, mode="eval")))
        except SyntaxError as error:
            return _cannot_run(f"The call is not a Python expression: {error.msg}.")
    if not outcome:
        return failure or _none_found([call] if call else list(definitions),
                                      finder.slip(definitions))
    recipe = outcome.recipe
    caller: Caller = {
        "type": "caller", "call": recipe.call, "source": source_of(recipe),
        "takes_items": recipe.takes_items, "gives_results": recipe.gives_results,
        "hard_cases": finder.hard_cases(recipe),
        "other_calls": finder.other_calls[:MAX_NAMES_TOLD]}
    return caller


def answer_with_caller(start: Start) -> Run:
    answer = _search(start)
    run = _program.begin(start)
    run.end_with(answer)
    return run
