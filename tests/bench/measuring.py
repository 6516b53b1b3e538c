"""What the benchmarks share: timing a command, and holding a figure against its target."""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from typing import Callable, Sequence


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_mib: float
    output: str


def cost_of(command: Sequence[str], stdin: str = "") -> Cost:
    """From the start of the process to its end. GNU time gives its memory, apart from ours."""
    with tempfile.NamedTemporaryFile("r", encoding="ascii") as peak:
        began = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command],
                              input=stdin, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(f"{command[0]} ended with {done.returncode}: {done.stderr.strip()}")
        return Cost(seconds, int(peak.read()) / 1024, done.stdout)


def best_in_turns(rounds: int, *contestants: Callable[[], Cost]) -> list[Cost]:
    """Each one's fastest round. They take turns, so that a slow period affects them all."""
    costs = [[measure() for measure in contestants] for _ in range(rounds)]
    return [min(column) for column in zip(*costs)]


def verdict(text: str, met: bool) -> bool:
    print(f"{text}: {'ok' if met else 'MISSED'}", flush=True)
    return met
