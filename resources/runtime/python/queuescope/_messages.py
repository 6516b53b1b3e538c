"""The messages to and from the driver. model/program/protocol.h says what each means."""

from typing import Literal, NotRequired, TypedDict

ErrorKind = Literal["raised", "mistake", "cannot_run", "deadlock"]
TaskState = Literal["ready", "running", "waiting", "ended"]


class Choice(TypedDict):
    thread: int
    at_us: int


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
    max_zero_waits: int
    finds_caller: NotRequired[bool]
    call: NotRequired[str]
    caller: NotRequired[str]
    hard_case: NotRequired[str]
    choices: NotRequired[list[Choice]]


class Arrive(TypedDict):
    type: Literal["arrive"]
    jobs: list[int]


class Reply(TypedDict):
    type: Literal["reply"]
    request: int
    status: int
    body: str
    is_json: NotRequired[bool]
    retry_after_s: NotRequired[int]
    next_random: NotRequired[float]


class Turn(TypedDict):
    type: Literal["turn"]
    now_us: int
    until_us: int | None
    inputs: list[Arrive | Reply]
    wants_timer_line: NotRequired[bool]


class Clock(TypedDict):
    type: Literal["clock"]
    now_us: int


class Fetch(TypedDict):
    type: Literal["fetch"]
    request: int
    job: int
    path: str
    method: NotRequired[str]
    digest: NotRequired[str]
    after_timer_us: NotRequired[int]


class Abort(TypedDict):
    type: Literal["abort"]
    request: int
    timed_out: bool


class UsesArrivals(TypedDict):
    type: Literal["uses_arrivals"]


class UsesThreads(TypedDict):
    type: Literal["uses_threads"]


class Slept(TypedDict):
    type: Literal["slept"]
    sleep: int
    since_us: int
    line: int


class Print(TypedDict):
    type: Literal["print"]
    text: str
    is_error: bool


class Note(TypedDict):
    type: Literal["note"]
    kind: str
    line: int
    text: str


class WaitBegin(TypedDict):
    type: Literal["wait_begin"]
    line: int
    is_request: bool
    thread: NotRequired[int]
    sleep: NotRequired[int]


class WaitEnd(TypedDict):
    type: Literal["wait_end"]
    wait: int


class WaitRequest(TypedDict):
    type: Literal["wait_request"]
    wait: int
    request: int


class WaitSleep(TypedDict):
    type: Literal["wait_sleep"]
    wait: int
    sleep: int


class TaskBegin(TypedDict):
    type: Literal["task_begin"]
    name: str
    thread: int


class TaskMove(TypedDict):
    type: Literal["task_move"]
    task: int
    state: TaskState
    line: int
    own: str


class TaskRequest(TypedDict):
    type: Literal["task_request"]
    task: int
    request: int


class VariableFound(TypedDict):
    type: Literal["variable_found"]
    name: str
    value: str
    since_step: int


class VariableSet(TypedDict):
    type: Literal["variable_set"]
    variable: int
    value: str | None


class StepsCut(TypedDict):
    type: Literal["steps_cut"]


class Exit(TypedDict):
    type: Literal["exit"]
    code: int
    is_stuck: bool


class Error(TypedDict):
    type: Literal["error"]
    line: int
    text: str
    kind: ErrorKind


class Unsupported(TypedDict):
    type: Literal["unsupported"]
    line: int
    what: str


class Caller(TypedDict):
    type: Literal["caller"]
    call: str
    source: str
    takes_items: bool
    gives_results: bool
    hard_cases: list[str]
    other_calls: list[str]


class WrongResult(TypedDict):
    type: Literal["wrong_result"]
    text: str


class Stopped(TypedDict):
    type: Literal["stopped"]


class NoReuse(TypedDict):
    type: Literal["no_reuse"]


class Idle(TypedDict):
    type: Literal["idle"]
    next_timer_us: int | None
    keeps_alive: bool
    timers_fired: NotRequired[int]
    longest_timer_us: NotRequired[int]
    timer_line: NotRequired[int]


ToDriver = (Clock | Fetch | Abort | UsesArrivals | UsesThreads | Slept | Print | Note | WaitBegin
            | WaitEnd | WaitRequest | WaitSleep | TaskBegin | TaskMove | TaskRequest | VariableFound
            | VariableSet | StepsCut | Exit | Error | Unsupported | Caller | WrongResult
            | Stopped | NoReuse | Idle)
