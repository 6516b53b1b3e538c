"""The caller that Queuescope writes for a file that only defines a limiter uses this."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any

from ._trial import ThreadTrial

__all__ = ["check"]


def check(caller: Callable[[Any], Any]) -> None:
    """Runs `caller` with a trial, on asyncio if it is a coroutine function, and ends the run."""
    if iscoroutinefunction(caller):
        from ._async_trial import AsyncTrial
        AsyncTrial().conduct(caller)
    else:
        ThreadTrial().conduct(caller)
