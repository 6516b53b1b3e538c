#!/usr/bin/env python3
"""How long programs take: 100,000 jobs, a short run, and a check on 300 schedules."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import Cost, best_in_turns, cost_of, verdict

EXAMPLES = Path(__file__).resolve().parents[2] / "resources" / "examples"


def run(program: str, example: str, jobs: int, *more: str) -> Cost:
    return cost_of([program, "run", "classic", "--set", f"jobs.0.count={jobs}", "--set",
                    "jobs.0.size_bytes=0", "--set",
                    "stop_ms=null", "--code", str(EXAMPLES / example), "--json", *more])


def main(program: str, recording: str) -> bool:
    met = True
    for example in ("4-workers.js", "4-workers.py"):
        short, tenth, whole, check = best_in_turns(
            3, partial(run, program, example, 10, "--record", recording),
            partial(run, program, example, 10_000), partial(run, program, example, 100_000),
            partial(cost_of, [program, "grade", "--limit", "3", "--jobs", "12", "--code",
                              str(EXAMPLES / example)]))
        print(f"{example}: 10,000 jobs take {tenth.seconds:.1f} s and {tenth.peak_mib:.0f} MiB")
        met &= verdict(f"  100,000 take {whole.seconds:.1f} s and {whole.peak_mib:.0f} MiB",
                       whole.seconds <= 12 * tenth.seconds
                       and (whole.seconds <= 10 or example.endswith(".py")))
        met &= verdict(f"  ten, with line marks, take {short.seconds * 1000:.0f} ms of 500",
                       short.seconds <= 0.5)
        met &= verdict(f"  300 schedules take {check.seconds:.1f} s; one real run takes 5",
                       check.seconds <= 5)
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(sys.argv[1], f"{folder}/short.qsrec"))
