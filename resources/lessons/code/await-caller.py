"""Calls the three functions, and looks at what they return and at when their jobs were sent."""

import asyncio
import inspect
from typing import Any

TOLERANCE_S = 0.15


async def call(check: Any, rule: str, name: str, *jobs: int) -> object:
    work = check.find(name)(*jobs)
    if not inspect.isawaitable(work):
        check.fail(rule, f"`{name}` cannot be awaited. Keep it an `async def`")
    return await work


def requests_of(check: Any, rule: str, name: str, jobs: list[int], result: object) -> list[Any]:
    """Fails unless each job was sent once, and `result` has their answers in order."""
    shown = f"`{name}({', '.join(map(str, jobs))})`"
    answers = list(result) if isinstance(result, (list, tuple)) else [result]
    if any(inspect.isawaitable(each) for each in answers):
        what = "coroutine" if any(map(inspect.iscoroutine, answers)) else "task or a future"
        for each in filter(inspect.iscoroutine, answers):
            each.close()
        check.fail(rule, f"{shown} returned a {what} in place of an answer. A call gives its "
                         "answer only if you put `await` before it")
    requests = []
    for job in jobs:
        sent = [each for each in check.requests if each.job == job]
        if not sent:
            check.fail(rule, f"{shown} never sent job {job}. `get` sends a job only when it is "
                             "awaited")
        if len(sent) > 1:
            check.fail(rule, f"{shown} sent job {job} more than once. Each call of `get` sends "
                             "it again, so keep its answer in a variable")
        if sent[0].end is None:
            check.fail(rule, f"{shown} returned while job {job} was still in flight. Wait for "
                             "its answer with `await`")
        requests.append(sent[0])
    if answers != [f"answer {job}" for job in jobs]:
        wanted = "the answer" if len(jobs) == 1 else "a list of the answers, in the jobs' order"
        check.fail(rule, f"{shown} returned `{result!r:.120}`. It must `return` {wanted}")
    return requests


def check_sent_at(check: Any, rule: str, name: str, sent: Any, due: float) -> None:
    if sent.start > due + TOLERANCE_S:
        check.fail(rule, f"`{name}` sent job {sent.job} {sent.start - due:.2g} s later than it "
                         "could have. It needs no sleep: `await` waits just as long as it must")


async def check_in_turn(check: Any) -> None:
    rule = name = "in_turn"
    began = check.now()
    a, b = requests_of(check, rule, name, [1, 2], await call(check, rule, name, 1, 2))
    if b.start < a.end:
        check.fail(rule, "`in_turn(1, 2)` sent job 2 before job 1 had its answer. Await the first "
                         "`get`, and only then call the second")
    check_sent_at(check, rule, name, a, began)
    check_sent_at(check, rule, name, b, a.end)


async def check_one_then_two(check: Any) -> None:
    rule, name = "together", "one_then_two"
    began = check.now()
    a, b, c = requests_of(check, rule, name, [3, 4, 5], await call(check, rule, name, 3, 4, 5))
    early, late = sorted([b, c], key=lambda sent: float(sent.start))
    if early.start < a.end:
        check.fail(rule, f"`one_then_two(3, 4, 5)` sent job {early.job} before job 3 had its "
                         "answer. Await the first job alone, and then start the other two")
    if late.start >= early.end:
        check.fail(rule, f"`one_then_two(3, 4, 5)` sent job {late.job} only when job {early.job} "
                         "had its answer, because each `await` waits before the next line runs. "
                         "Give both calls to `asyncio.gather`, and await that")
    check_sent_at(check, rule, name, a, began)
    check_sent_at(check, rule, name, late, a.end)


async def check_later(check: Any) -> None:
    rule, name = "no_blocking", "later"
    began = check.now()
    calls = [asyncio.create_task(call(check, rule, name, job)) for job in (6, 7)]
    await asyncio.sleep(0.5)
    if check.now() - began > 0.5 + TOLERANCE_S:
        check.fail(rule, "`later` blocks: nothing else can run during `time.sleep` or a busy "
                         "loop, so `later(6)` stopped the whole program. Wait with "
                         "`await asyncio.sleep(1)`")
    for job, result in zip((6, 7), await asyncio.gather(*calls)):
        waited = requests_of(check, rule, name, [job], result)[0].start - began
        if waited < TOLERANCE_S:
            check.fail(rule, f"`later({job})` sent its job at once, and not after 1 s. "
                             "`asyncio.sleep(1)` waits only if you put `await` before it")
        if abs(waited - 1) > TOLERANCE_S:
            check.fail(rule, f"`later({job})` sent its job after {waited:.3g} s, and not after "
                             "1 s. Wait once, with `await asyncio.sleep(1)`")


async def caller(check: Any) -> None:
    await check_in_turn(check)
    await check_one_then_two(check)
    await check_later(check)
