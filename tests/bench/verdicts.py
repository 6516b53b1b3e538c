#!/usr/bin/env python3
"""Whether each limiter gets the verdict that its name says, on each of 20 seeds of the check.

usage: verdicts.py PROGRAM [SEEDS [FILE...]]
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measuring import verdict

LIMITERS = Path(__file__).resolve().parents[1] / "data" / "limiters"


def exit_code(program: str, file: Path, seed: int) -> int:
    command = [program, "grade", "--limit", "3", "--jobs", "12", "--seed", str(seed),
               "--code", str(file)]
    return subprocess.run(command, capture_output=True, check=False).returncode


def main(program: str, seeds: int, files: list[Path]) -> bool:
    met = True
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for file in files:
            due = 0 if file.name.startswith("right-") else 1
            codes = pool.map(partial(exit_code, program, file), range(1, seeds + 1))
            missed = {seed: code for seed, code in enumerate(codes, 1) if code != due}
            others = f"; exit codes by seed: {missed}" if missed else ""
            met &= verdict(f"{file.name}: {seeds - len(missed)} of {seeds}{others}", not missed)
    return met


if __name__ == "__main__":
    named = [Path(name) for name in sys.argv[3:]]
    sys.exit(not main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 20,
                      named or sorted(LIMITERS.iterdir())))
