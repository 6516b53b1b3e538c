"""Finds the results and errors of tasks in whatever a limiter has wrapped them in."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping

MAX_DEPTH = 6
RESULT = re.compile(r"result of job (\d+)")
FAILURE = re.compile(r"job (\d+) failed")


class TaskFailed(Exception):
    def __init__(self, job: int, cause: str) -> None:
        super().__init__(f"job {job} failed: {cause}")


def result_of(job: int) -> str:
    return f"result of job {job}"


def _parts(value: object) -> Iterable[object]:
    if isinstance(value, Mapping):
        return value.values()
    if isinstance(value, (list, tuple, set, frozenset, deque)):
        return value
    if callable(value) or type(value).__name__ == "module":
        return ()
    if type(value).__name__ in ("Future", "Task"):
        return getattr(value, "_result", None), getattr(value, "_exception", None)
    fields = [*getattr(value, "__dict__", {}).values(),
              *(getattr(value, name, None) for name in getattr(value, "__slots__", ()))]
    if isinstance(value, BaseException):
        fields += [value.args, value.__cause__, value.__context__]
    return fields


def _contents(value: object, depth: int, seen: dict[int, object]) -> Iterator[object]:
    if id(value) not in seen:
        seen[id(value)] = value
        yield value
        for part in _parts(value) if depth else ():
            yield from _contents(part, depth - 1, seen)


class Evidence:
    """The jobs whose results and errors a value holds, in its order."""

    def __init__(self, value: object) -> None:
        contents = list(_contents(value, MAX_DEPTH, {}))
        text = "\n".join(each for each in contents if isinstance(each, str))
        self.results = list(dict.fromkeys(map(int, RESULT.findall(text))))
        self.errors = list(dict.fromkeys(map(int, FAILURE.findall(text))))
        self.has_other_error = any(isinstance(each, BaseException)
                                   and not isinstance(each, TaskFailed) for each in contents)


def entries_of(results: object) -> list[object]:
    return list(_parts(results))


def keyed_results(results: object) -> list[tuple[int, int]]:
    """From a mapping or from pairs: each key, with the job whose result it has."""
    pairs = results.items() if isinstance(results, Mapping) else entries_of(results)
    return [(pair[0], jobs[0]) for pair in pairs
            if isinstance(pair, tuple) and len(pair) == 2 and type(pair[0]) is int
            and (jobs := Evidence(pair[1]).results)]
