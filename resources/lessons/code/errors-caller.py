"""Watches send, so that an error cannot be made to go away in place of being handled."""

import functools
from typing import Any


def prepare(check: Any) -> None:
    sending: set[int] = set()

    def watched(send: Any) -> Any:
        @functools.wraps(send)
        async def send_and_look(job: int, *rest: Any, **options: Any) -> Any:
            sending.add(job)
            try:
                result = await send(job, *rest, **options)
            finally:
                sending.discard(job)
            for last in [each for each in check.requests if each.job == job][-1:]:
                if not 200 <= (last.status or 0) < 300:
                    check.fail("send_throws",
                               f"job {job} failed, but `send` did not raise, so its caller takes "
                               "it for a success. Keep the `raise` in `send`, and catch the error "
                               "in the worker")
            return result

        return send_and_look

    def on_request(request: Any) -> None:
        if request.job not in sending:
            check.fail("send_throws", f"job {request.job} was not sent by `send({request.job})`. "
                                      "Call that for each job")

    check.wrap("send", watched)
    check.on_request = on_request
