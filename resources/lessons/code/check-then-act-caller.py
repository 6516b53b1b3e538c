"""Without its wait the program has no race, and nothing is learnt."""

from typing import Any


def prepare(check: Any) -> None:
    def on_request(request: Any) -> None:
        if request.start < 0.05:
            check.fail("gets_ready", f"job {request.job} was sent before the 50 ms of getting "
                                     "ready were over. Keep that wait, and move the claim")

    check.on_request = on_request
