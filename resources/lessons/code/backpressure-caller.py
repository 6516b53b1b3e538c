"""Counts the calls of load, whatever that prints."""

from typing import Any


def prepare(check: Any) -> None:
    loaded: list[int] = []

    def watched(load: Any) -> Any:
        def count_and_load(job: int, *rest: Any, **options: Any) -> Any:
            loaded.append(job)
            answered = sum(each.end is not None for each in check.requests)
            room = 2 * check.limit + 1
            if len(loaded) - answered > room:
                check.fail("few_held",
                           f"job {job} was loaded while {room} others were still in memory, and "
                           f"only {check.limit} can be in flight. Wait for a slot before `load`, "
                           "and not after it")
            return load(job, *rest, **options)

        return count_and_load

    def on_request(request: Any) -> None:
        if request.job not in loaded:
            check.fail("few_held", f"job {request.job} was sent before it was loaded. Call "
                                   f"`load({request.job})` first")

    check.wrap("load", watched)
    check.on_request = on_request
