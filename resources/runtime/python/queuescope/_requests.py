"""The program's requests, from `fetch` to the reply or the abort."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._actor import Actor
from ._errors import valid_unicode
from ._messages import Fetch, Reply

if TYPE_CHECKING:
    from ._run import Run

JOB = re.compile(r"/([1-9]\d{0,8})(?:\?|$)")
ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
MAX_PATH = 2000


class Requests:
    def __init__(self, run: "Run") -> None:
        self.open: dict[int, Callable[[Reply], None]] = {}
        self.made = 0
        self.last_end = -1  # The time at which one last ended.
        self.has_failure = False
        self.deadline_step = -1  # What is given up in this step is given up for a deadline.
        self.leaves_open = False  # The program is on its way out.
        # The delay and the status for a job, while the run is unseen.
        self.unseen_answer: Callable[[int], tuple[int, int]] = lambda job: (0, 200)
        self._run = run
        self._unseen = 0

    def send(self, method: str, url: str, body: bytes, on_reply: Callable[[Reply], None],
             actor: Actor | None = None, line: int = 0, call_lines: list[int] | None = None) -> int:
        """Gives its number. Without a `line`, its mark is where its task or thread waits."""
        run = self._run
        fetch = self._describe(method, url.partition("#")[0], body)
        run.timeline.begin_stretch()
        thread = run.scheduler.current
        thread.lines = thread.clock_reads = 0
        if run.is_unseen:
            return self._answer_unseen(fetch["job"], on_reply)
        number = fetch["request"] = self.made = self.made + 1
        self.open[number] = on_reply
        run.timeline.must_stop = True
        if run.timeline.pause:
            fetch["after_timer_us"] = run.timeline.pause
        run.send(fetch)
        run.evidence.note_request(fetch["job"], call_lines)
        run.sleeps.note_request()
        if run.marks:
            run.marks.begin_request(actor or run.actor(), line, number,
                                    fetch.get("digest") or fetch["job"] or fetch["path"])
        return number

    def abort(self, number: int, timed_out: bool = False) -> None:
        run = self._run
        if self._close(number) and not self.leaves_open and number > 0:
            run.timeline.must_stop = True
            run.timeline.pause = 0
            run.send({"type": "abort", "request": number,
                      "timed_out": timed_out or self.deadline_step == run.timeline.step})

    def take_reply(self, reply: Reply) -> None:
        self.has_failure |= not 200 <= reply["status"] < 300
        if on_reply := self._close(reply["request"]):
            on_reply(reply)

    def _close(self, number: int) -> Callable[[Reply], None] | None:
        on_reply = self.open.pop(number, None)
        if on_reply:
            self.last_end = self._run.timeline.now
            if self._run.marks:
                self._run.marks.end_request(number)
        return on_reply

    def _describe(self, method: str, url: str, body: bytes) -> Fetch:
        ours = self._run.start["url"]
        is_ours = url.startswith(ours) and url[len(ours):len(ours) + 1] in "/?"
        if is_ours:
            path = url[len(ours):]
        elif origin := ORIGIN.match(url):
            path = url[origin.end():]
        else:
            raise ValueError(f"unknown url type: {url!r}")
        path = path if path.startswith("/") else "/" + path
        fetch: Fetch = {"type": "fetch", "request": 0, "job": 0,
                        "path": valid_unicode(path[:MAX_PATH])}
        if not is_ours:
            import hashlib
            whole = f"{method} {url}\n".encode(errors="replace") + body
            fetch["method"], fetch["digest"] = method, hashlib.sha256(whole).hexdigest()[:32]
        elif job := JOB.match(path):
            fetch["job"] = int(job[1])
        return fetch

    def _answer_unseen(self, job: int, on_reply: Callable[[Reply], None]) -> int:
        number = self._unseen = self._unseen - 1
        self.open[number] = on_reply
        delay, status = self.unseen_answer(job)
        self._run.timeline.set_timer(delay, lambda: self.take_reply(
            {"type": "reply", "request": number, "status": status, "body": "{}", "is_json": True}))
        return number
