"""What became of each task, and whether the limiter's answers agree with that."""

import gc

from .. import _errors
from .._run import Run
from ._evidence import Evidence, entries_of, keyed_results

UNORDERED = "The results do not come in the order of the items."


class Ledger:
    def __init__(self, run: Run) -> None:
        self.started: set[int] = set()
        self.running: list[int] = []
        self.succeeded: set[int] = set()
        self.failed: set[int] = set()
        # The search for a limiter goes by these.
        self.starts = 0
        self.peak = 0
        self.results_given = 0
        self.early_answers = 0
        self.was_awaitable = False
        self.was_bypassed = False  # The limiter gave back the task's coroutine, without running it.
        self.has_finished = False
        self._run = run
        self._prints_before_failure = 0
        self._is_wrong = False

    def begin(self, job: int) -> None:
        if job in self.succeeded:
            self._wrong(f"the task of {self._title(job)} ran again after it had succeeded")
        self.started.add(job)
        self.running.append(job)
        self.starts += 1
        self.peak = max(self.peak, len(self.running))

    def end(self, job: int, error: BaseException | None) -> None:
        self.running.remove(job)
        if not error:
            self.succeeded.add(job)
        elif isinstance(error, Exception):
            if not self.failed:
                self._prints_before_failure = self._run.prints
            self.failed.add(job)

    def has_ended(self, job: int) -> bool:
        return job in self.started and job not in self.running

    def judge_value(self, job: int, value: object, gives_results: bool) -> None:
        found, title = Evidence(value), self._title(job)
        self.results_given += job in found.results
        self.early_answers += not self.has_ended(job)
        if not gives_results or job in found.results:
            return
        if job not in self.succeeded and (job in found.errors or found.has_other_error):
            return
        if found.results:
            self._wrong(f"{title} got the result of {self._title(found.results[0])}")
        elif found.errors:
            self._wrong_error(job, found.errors[0])
        elif not self.has_ended(job):
            self._wrong(f"{title} got an answer before its task had ended")
        elif job in self.succeeded:
            self._wrong(f"{title} got {_brief(value)} in place of its task's result")
        elif job in self.failed and not isinstance(value, (tuple, dict)):
            self._wrong(f"the task of {title} failed, but its caller got {_brief(value)} and no "
                        "error")

    def judge_error(self, job: int, error: BaseException) -> None:
        found = Evidence(error)
        if self._is_slip(error, found):
            self._run.fail(error)
        elif found.errors and job not in found.errors:
            self._wrong_error(job, found.errors[0])
        elif job in self.succeeded and not isinstance(error, TimeoutError):
            self._wrong(f"{self._title(job)} got {_brief(error)} in place of its task's result")

    def judge_cancellation(self, job: int) -> None:
        self._wrong(f"{self._title(job)} was cancelled along with another caller")

    def judge_stop(self, error: BaseException) -> None:
        """Of a function of items."""
        found = Evidence(error)
        if found.errors or self.failed and not self._is_slip(error, found):
            self._run.send({"type": "stopped"})
        else:
            self._run.fail(error)

    def judge_results(self, items: list[int], results: object, gives_results: bool,
                      limiter: object) -> None:
        """Of a function of items."""
        found = Evidence(results)
        self.results_given = len(found.results)
        unfinished = [job for job in items if not self.has_ended(job)]
        self.early_answers = len(unfinished)
        missing = [job for job in items if job in self.succeeded and job not in found.results]
        if unfinished and found.errors:
            self._run.send({"type": "stopped"})
        elif unfinished and not found.has_other_error:
            self._wrong(f"the call ended before the task of {self._title(unfinished[0])} had "
                        + ("ended" if unfinished[0] in self.started else "run"))
        elif gives_results and missing and not found.has_other_error:
            self._wrong(f"the result of {self._title(missing[0])} is missing")
        elif swallowed := self._swallowed(results, found, limiter):
            self._wrong(f"the error of {self._title(swallowed[0])} was swallowed: it was not "
                        "raised, returned or printed")
        elif keyed := keyed_results(results):
            self._judge_keys(items, keyed)
        elif found.results != [job for job in items if job in found.results]:
            self._run.note("results_unordered", 0, UNORDERED)

    def _judge_keys(self, items: list[int], keyed: list[tuple[int, int]]) -> None:
        """A key is an item or its place. Keys of another kind, such as a status, repeat."""
        places = {job: place for place, job in enumerate(items)}
        keys = {key for key, _ in keyed}
        if len(keys) < len(keyed) or not keys <= {0, *items}:
            return
        shifts = {key - places.get(job, 0) for key, job in keyed}
        if any(key != job for key, job in keyed) and shifts not in ({0}, {1}):
            self._wrong("the results are paired with the wrong items")

    def _swallowed(self, results: object, found: Evidence, limiter: object) -> list[int]:
        lost = sorted(self.failed - self.succeeded - {*found.errors, *Evidence(limiter).errors})
        if not lost:
            return []
        gc.collect()  # asyncio logs an unasked error when it frees the task.
        stand_ins = [each for each in entries_of(results)
                     if each not in (None, [], {}) and not Evidence(each).results]
        has_printed = self._run.prints > self._prints_before_failure
        return [] if has_printed or stand_ins else lost

    def _is_slip(self, error: BaseException, found: Evidence) -> bool:
        return not found.errors and _errors.describe(error, True)["kind"] != "raised"

    def _title(self, job: int) -> str:
        return f"job {job}" if job <= self._run.start["jobs"] else "an extra call"

    def _wrong_error(self, job: int, other: int) -> None:
        self._wrong(f"{self._title(job)} got the error of {self._title(other)}")

    def _wrong(self, text: str) -> None:
        if not self._is_wrong:
            self._is_wrong = True
            self._run.send({"type": "wrong_result", "text": _errors.valid_unicode(text)})


def _brief(value: object) -> str:
    """Without addresses, which differ from run to run."""
    if value is None or isinstance(value, (bool, int, float, str)):
        return repr(value)[:60]
    name = type(value).__name__
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"
