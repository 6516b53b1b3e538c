#!/usr/bin/env python3
"""How long programs take: 100,000 jobs, a short run, and a check on 300 schedules.

usage: programs.py PROGRAM [EARLIER]     EARLIER is another build, to compare the long run with.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import Cost, best_in_turns, cost_of, verdict

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "resources" / "examples"
LIMITERS = ROOT / "tests" / "data" / "limiters"
THREADS_AND_REQUESTS = """
import os, requests
from concurrent.futures import ThreadPoolExecutor
jobs = range(1, int(os.environ["QUEUESCOPE_JOBS"]) + 1)
with ThreadPoolExecutor(int(os.environ["QUEUESCOPE_LIMIT"])) as pool:
    for job in jobs:
        pool.submit(requests.get, f"{os.environ['QUEUESCOPE_URL']}/{job}")
"""


def run(program: str, file: Path, jobs: int, *more: str) -> Cost:
    return cost_of([program, "run", "classic", "--set", f"jobs.0.count={jobs}", "--set",
                    "jobs.0.size_bytes=0", "--set", "stop_ms=null", "--code", str(file), "--json",
                    *more])


def short_runs(program: str, file: Path, most_seconds: float, folder: Path) -> bool:
    short, check = best_in_turns(
        3, partial(run, program, file, 10, "--record", str(folder / "short.qsrec")),
        partial(cost_of, [program, "grade", "--limit", "3", "--jobs", "12", "--code", str(file)]))
    plays = verdict(f"{file.name}: ten jobs, with line marks, take {short.seconds * 1000:.0f} ms "
                    "of 500", short.seconds <= 0.5)
    return verdict(f"  300 schedules take {check.seconds:.1f} s of {most_seconds:.0f}",
                   check.seconds <= most_seconds) and plays


def long_runs(programs: list[str], file: Path) -> bool:
    tenth, whole, *earlier = best_in_turns(
        2, partial(run, programs[0], file, 10_000),
        *(partial(run, program, file, 100_000) for program in programs))
    met = verdict(f"{file.name}: 10,000 jobs take {tenth.seconds:.1f} s; 100,000 take "
                  f"{whole.seconds:.1f} s and {whole.peak_mib:.0f} MiB",
                  whole.seconds <= 12 * tenth.seconds)
    for cost in earlier:
        met &= verdict(f"  that is {whole.seconds / cost.seconds:.2f} times the earlier build's",
                       whole.seconds <= 2 * cost.seconds)
    return met


def main(programs: list[str], folder: Path) -> bool:
    threads = folder / "threads-and-requests.py"
    threads.write_text(THREADS_AND_REQUESTS)
    workers = [EXAMPLES / "4-workers.js", EXAMPLES / "4-workers.py"]
    checks = [*((file, 2) for file in workers), (LIMITERS / "right-scheduler-class.js", 2),
              (LIMITERS / "right-thread-semaphore.py", 10), (threads, 10)]
    results = [short_runs(programs[0], file, most, folder) for file, most in checks]
    return all(results + [long_runs(programs, file) for file in workers])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(sys.argv[1:], Path(temporary)))
