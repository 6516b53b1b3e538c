#!/usr/bin/env python3
"""The time from starting the program to its first frame, against an empty Qt window's."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from measuring import verdict

ROUNDS = 21


def first_frame_ms(program: str, home: str) -> float:
    """Until Qt logs that it hands a painted window to the display."""
    environment = os.environ | {"QT_LOGGING_RULES": "qt.widgets.painting.info=true",
                                "QT_FORCE_STDERR_LOGGING": "1", "XDG_CONFIG_HOME": home}
    began = time.perf_counter()
    with subprocess.Popen([program], env=environment, stderr=subprocess.PIPE) as process:
        painted = any(b"Flushing" in line for line in process.stderr or ())
        elapsed = time.perf_counter() - began
        process.kill()
    if not painted:
        sys.exit(f"{program} ended without a frame")
    return elapsed * 1000


def main(program: str, empty_window: str) -> int:
    with tempfile.TemporaryDirectory() as home:
        rounds = [(first_frame_ms(program, home), first_frame_ms(empty_window, home))
                  for _ in range(ROUNDS)]
    ours, empty = (statistics.median(times) for times in zip(*rounds))
    return 0 if verdict(f"first frame after {ours:.0f} ms, an empty window's after {empty:.0f} ms;"
                        f" {ours / empty:.2f} times, against at most 2", ours <= 2 * empty) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
