"""Calls the student's run for each job, and stands in for the database."""

import asyncio
import functools
import os
from inspect import isawaitable
from typing import Any

users: dict[object, int | None] = {}  # For each open connection, the job that is using it.
opened = 0
has_begun = False


def judge_opened(check: Any) -> None:
    if has_begun and opened > check.limit:
        check.fail("pool_kept",
                   f"it opened {opened} connections, with a limit of {check.limit}. Open one only "
                   "while there is room, and count it before the `await`. Otherwise wait for one "
                   "to come back")


def prepare(check: Any) -> None:
    os.environ["QUEUESCOPE_JOBS"] = "0"

    async def connect() -> int:
        global opened
        connection = opened = opened + 1
        print("open", connection)
        judge_opened(check)
        await asyncio.sleep(0.001)
        users[connection] = None
        return connection

    def watched(query: Any) -> Any:
        @functools.wraps(query)
        async def look_and_query(connection: Any, job: int) -> Any:
            if not isinstance(connection, int) or connection not in users:
                what = "something to `await`" if isawaitable(connection) else f"`{connection!r}`"
                check.fail("pool_kept",
                           f"job {job} was given {what} in place of a connection. `borrow` must "
                           "return one that `connect` has opened, after a wait too")
            if users[connection] is not None:
                check.fail("pool_kept",
                           f"job {job} used connection {connection} while job {users[connection]} "
                           "still had it. A connection that is lent must not be idle too, and "
                           "comes back only once")
            users[connection] = job
            try:
                return await query(connection, job)
            finally:
                users[connection] = None

        return look_and_query

    connect.__qualname__ = "connect"  # For the warning that it was never awaited.
    check.wrap("connect", lambda _: connect)
    check.wrap("query", watched)


async def caller(check: Any) -> None:
    global has_begun
    run = check.find("run")
    has_begun = True
    judge_opened(check)
    todo = iter(range(1, check.jobs + 1))

    def on_request(request: Any) -> None:
        if request.job not in users.values():
            check.fail("pool_kept",
                       f"job {request.job} was sent without a connection. Send it with `query`")

    async def run_in_turn() -> None:
        for job in todo:
            await run(job)

    check.on_request = on_request
    # In some runs all jobs come at once. In the others, a new one comes as each ends.
    at_once = check.jobs if check.seed % 2 else check.limit + 2
    await asyncio.gather(*[run_in_turn() for _ in range(at_once)])
