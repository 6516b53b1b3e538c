"""Says who holds what, and who waits for it, when no thread can go on."""

import threading
from collections.abc import Iterator
from typing import Any

from . import _locks, _source
from ._messages import Error
from ._scheduler import Scheduler, Thread

MAX_TEXT = 800
MAX_NAMED = 3
MAX_SEARCHED = 200
UNKNOWN = "another thread"
# The words for what a thread can wait for, by class; `{}` is its name.
WAITS = {
    "Lock": ("for {}", "a lock"), "Semaphore": ("for {}", "a semaphore"),
    "Condition": ("for {} to be notified", "a condition"),
    "Event": ("for {} to be set", "an event"),
    "Barrier": ("for more threads to reach {}", "a barrier"),
    "Queue": ("for an item from {}", "a queue"),
    "_PySimpleQueue": ("for an item from {}", "a queue"),
    "Future": ("for the result of {}", "a future"),
    "Executor": ("for the tasks of {} to end", "a pool"),
    "Pool": ("for the tasks of {} to end", "a pool")}
QUEUE_WAITS = {"put": "for room in {}", "join": "for task_done() on every item of {}"}


def _title(thread: Thread) -> str:
    return "the main thread" if thread.thread_number == 1 else f"thread {thread.thread_number}"


def _listed(words: list[str]) -> str:
    if len(words) > MAX_NAMED + 1:
        words = [*words[:MAX_NAMED], f"{len(words) - MAX_NAMED} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _titles(threads: list[Thread]) -> str:
    if len(threads) > 1 and all(each.thread_number > 1 for each in threads):
        return "threads " + _listed([str(each.thread_number) for each in threads])
    return _listed([_title(each) for each in threads])


def _parts(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, (list, tuple)):
        yield from ((f"{name}[{at}]", each) for at, each in enumerate(value[:MAX_SEARCHED]))
    elif isinstance(value, dict):
        yield from ((f"{name}[{key!r}]", each) for key, each in list(value.items())[:MAX_SEARCHED]
                    if isinstance(key, (int, str)))
    elif type(value).__module__ != "builtins":
        yield from ((f"{name}.{key}", each) for key, each in getattr(value, "__dict__", {}).items())


def _names(threads: list[Thread]) -> dict[int, str]:
    """By identity. Globals come first, since threads know one lock by different local names."""
    frames = [frame for thread in threads[:MAX_SEARCHED]
              for frame in reversed(list(_source.frames_from(thread.frame)))
              if _source.is_users(frame)]
    names: dict[int, str] = {}
    for scope in [frame.f_globals for frame in frames[:1]] + [each.f_locals for each in frames]:
        level = [(name, value) for name, value in scope.items() if not name.startswith("__")]
        for _ in range(3):
            level = [(name, value) for name, value in level if id(value) not in names]
            for name, value in level:
                names.setdefault(id(value), name)
            level = [part for name, value in level for part in _parts(name, value)]
    return names


class _Wait:
    """What a thread waits for: the outermost object that its own code has called."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self.line = thread.waiting_line()
        self.target: Any = None
        self.words, self.noun = "for {}", UNKNOWN
        for frame in _source.frames_from(thread.frame):
            if _source.is_users(frame):
                break
            if frame.f_globals.get("__name__") == "concurrent.futures._base":
                self.target, self.words, self.noun = None, "for {}", "the results of a pool"
            self._consider(frame.f_locals.get("self"), frame.f_code.co_name)

    def _consider(self, target: object, method: str) -> None:
        if isinstance(target, threading.Thread) and method == "_join":
            self.target, self.words = target, f"for {_title(getattr(target, '_virtual'))} to end"
        for kind in type(target).__mro__:
            if kind.__name__ in WAITS:
                self.target, (self.words, self.noun) = target, WAITS[kind.__name__]
                if kind.__name__ == "Queue":
                    self.words = QUEUE_WAITS.get(method, self.words)
                if kind.__name__ == "Condition" and method == "__enter__":
                    self.words = "for {}"

    def holders(self) -> list[tuple[Thread, int]]:
        lock = self.target
        if isinstance(lock, threading.Semaphore):
            return _locks.holders_of(lock)
        if isinstance(lock, threading.Condition) and self.words == "for {}":
            lock = getattr(lock, "_lock")
        return [(lock.holder, lock.line)] if isinstance(lock, _locks.Lock) and lock.holder else []


def _at(lines: list[int]) -> str:
    known = [str(line) for line in dict.fromkeys(lines) if line]
    return f" (line{'s' * (len(known) > 1)} {_listed(known)})" if known else ""


def _held_by(wait: _Wait) -> str:
    clauses = []
    for has_ended in (False, True):
        held = [each for each in wait.holders() if each[0].has_ended == has_ended]
        threads = sorted({thread for thread, _ in held}, key=lambda each: each.thread_number)
        lines = _at([line for _, line in held])
        if threads == [wait.thread]:
            clauses.append(f"which it holds itself{lines}")
        elif threads and has_ended:
            clauses.append(f"which {_titles(threads)} acquired{lines} and never released before "
                           f"{'they' if len(threads) > 1 else 'it'} ended")
        elif threads:
            clauses.append(f"which {_titles(threads)} hold{'s' * (len(threads) == 1)}{lines}")
    return "".join(f", {clause}" for clause in [" and ".join(clauses)] if clause)


def _deaths(scheduler: Scheduler) -> str:
    """What the others wait for is often what such a thread has left undone."""
    if not scheduler.deaths:
        return ""
    _, kind, line = scheduler.deaths[0]
    threads = sorted((each[0] for each in scheduler.deaths if each[1:] == (kind, line)),
                     key=lambda each: each.thread_number)
    return f" Before that, an uncaught {kind[:60]}{_at([line])} had ended {_titles(threads)}."


def describe_deadlock(scheduler: Scheduler) -> Error:
    threads = list(scheduler.threads.values())
    names = _names(threads)
    waits = [_Wait(thread) for thread in threads if thread.waiting_line()]
    waits = [wait for wait in waits if wait.noun != UNKNOWN or wait.target] or waits

    def name_of(wait: _Wait) -> str:
        return wait.noun if wait.target is None else names.get(id(wait.target), wait.noun)[:60]

    holdings: dict[Thread, dict[str, None]] = {}
    for wait in {id(wait.target): wait for wait in waits}.values():
        for holder, line in wait.holders():
            if holder is not wait.thread:
                holdings.setdefault(holder, {})[name_of(wait) + _at([line])] = None

    # Holders explain the most, and a join the least. Threads in the same plight share a sentence.
    waits.sort(key=lambda wait: (wait.thread not in holdings, not wait.holders(),
                                 wait.thread is scheduler.main))
    groups: dict[tuple[str, str], list[Thread]] = {}
    for wait in waits:
        held = _listed(list(holdings[wait.thread])) if wait.thread in holdings else ""
        plight = f"at line {wait.line} {wait.words.format(name_of(wait))}{_held_by(wait)}"
        groups.setdefault((held, plight), []).append(wait.thread)

    text = "Deadlock:"
    for number, ((held, plight), group) in enumerate(groups.items()):
        ending = "s" * (len(group) == 1)
        holds = f"hold{ending} {held} and " if held else ""
        sentence = f"{_titles(group)} {holds}wait{ending} {plight}."
        if number and len(text) + len(sentence) > MAX_TEXT:
            text += " Other threads wait too."
            break
        text += " " + (sentence[0].upper() + sentence[1:] if number else sentence[:MAX_TEXT])
    if not groups:
        text += " every thread waits for another, inside a library."
    return {"type": "error", "line": waits[0].line if waits else 0,
            "text": text + _deaths(scheduler), "kind": "deadlock"}
