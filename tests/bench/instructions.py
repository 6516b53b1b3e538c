#!/usr/bin/env python3
"""Instructions for each simulated job, which no other load on the machine can change."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import verdict
from simulation import queue

FEW_JOBS = 100_000
MANY_JOBS = 300_000
TARGET = 2_000


def instructions(program: str, jobs: int) -> int:
    """Of the whole process, by callgrind."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "callgrind.out"
        done = subprocess.run(["valgrind", "--quiet", "--tool=callgrind",
                               f"--callgrind-out-file={profile}", program, "run", "-", "--json"],
                              input=queue(jobs), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{program} ended with {done.returncode}: {done.stderr.strip()}")
        total = re.search(r"^summary: (\d+)", profile.read_text(encoding="utf-8"), re.MULTILINE)
    if total is None:
        sys.exit("callgrind gave no total")
    return int(total[1])


def main(program: str) -> int:
    # The difference between two runs leaves out what the start of the program costs.
    extra = instructions(program, MANY_JOBS) - instructions(program, FEW_JOBS)
    each = extra / (MANY_JOBS - FEW_JOBS)
    met = verdict(f"{each:,.0f} instructions a job, against at most {TARGET:,}", each <= TARGET)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
