"""The messages to and from the driver. model/program/protocol.h says what each means."""

from typing import Literal, NotRequired, TypedDict


class Start(TypedDict):
    type: Literal["start"]
    file: str
    source: str
    runs_alone: bool
    url: str
    jobs: int
    limit: int
    seed: int
    marks_lines: bool
    max_quiet_timers: int


class Arrive(TypedDict):
    type: Literal["arrive"]
    jobs: list[int]


class Reply(TypedDict):
    type: Literal["reply"]
    request: int
    status: int
    body: str
    retry_after_s: NotRequired[int]
    next_random: NotRequired[float]


class Turn(TypedDict):
    type: Literal["turn"]
    now_us: int
    inputs: list[Arrive | Reply]


class Fetch(TypedDict):
    type: Literal["fetch"]
    request: int
    job: int
    path: str


class Abort(TypedDict):
    type: Literal["abort"]
    request: int
    timed_out: bool


class Print(TypedDict):
    type: Literal["print"]
    text: str
    is_error: bool


class WaitBegin(TypedDict):
    type: Literal["wait_begin"]
    line: int
    is_request: bool


class WaitEnd(TypedDict):
    type: Literal["wait_end"]
    wait: int


class WaitJob(TypedDict):
    type: Literal["wait_job"]
    wait: int
    job: int


class Exit(TypedDict):
    type: Literal["exit"]
    code: int


class Error(TypedDict):
    type: Literal["error"]
    line: int
    text: str


class Unsupported(TypedDict):
    type: Literal["unsupported"]
    line: int
    what: str


class Endless(TypedDict):
    type: Literal["endless"]
    line: int
    time_moves: bool


class Idle(TypedDict):
    type: Literal["idle"]
    next_timer_us: int | None
    keeps_alive: bool


ToDriver = (Fetch | Abort | Print | WaitBegin | WaitEnd | WaitJob | Exit | Error | Unsupported
            | Endless | Idle)
