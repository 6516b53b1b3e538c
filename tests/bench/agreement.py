#!/usr/bin/env python3
"""Runs scenarios simulated and live, and prints how far the two differ as a Markdown table."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TOLERANCE = 0.03
BURSTS = (10, 100, 300, 1000)
LARGE_BURST = 200  # From this many requests at once, the time to send them may pass the tolerance.


@dataclass(frozen=True)
class Run:
    makespan_ms: float
    peak_in_flight: int
    outcomes: list[str]  # by job id


@dataclass(frozen=True)
class Comparison:
    name: str
    simulated: Run
    live: Run

    @property
    def error(self) -> float:
        return self.live.makespan_ms / self.simulated.makespan_ms - 1

    @property
    def same_totals(self) -> bool:
        return sorted(self.live.outcomes) == sorted(self.simulated.outcomes)

    @property
    def agrees(self) -> bool:
        is_burst = self.simulated.peak_in_flight >= LARGE_BURST
        return self.same_totals and (is_burst or abs(self.error) <= TOLERANCE)

    def row(self) -> str:
        same = sum(a == b for a, b in zip(self.simulated.outcomes, self.live.outcomes))
        return (f"| {self.name} | {self.simulated.peak_in_flight} "
                f"| {self.simulated.makespan_ms:.0f} | {self.live.makespan_ms:.0f} "
                f"| {self.error:+.1%} | {'same' if self.same_totals else 'differ'} "
                f"| {same} of {len(self.live.outcomes)} |")


def ask(program: str, *arguments: str) -> str:
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.strip() or f"{program} ended with {done.returncode}")
    return done.stdout


def run(program: str, *arguments: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "jobs.csv")
        summary = json.loads(ask(program, "run", *arguments, "--json", "--jobs-csv", str(table)))
        with table.open(encoding="utf-8", newline="") as rows:
            outcomes = [row["outcome"] for row in csv.DictReader(rows)]
    return Run(summary["makespan_ms"], summary["peak_in_flight"], outcomes)


def compare(program: str, name: str, *arguments: str) -> Comparison:
    return Comparison(name, run(program, *arguments), run(program, *arguments, "--live"))


def compare_burst(program: str, size: int) -> Comparison:
    """`size` jobs of one second each, all sent at time 0."""
    jobs = json.dumps([{"count": size, "service_ms": 1000}])
    return compare(program, f"{size} at once", "window", "--set", f"jobs={jobs}",
                   "--set", "client.limit=null")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the queuescope to measure")
    parser.add_argument("presets", nargs="*", help="presets to run (default: all, then bursts)")
    parser.add_argument("--parallel", type=int, default=3, help="live runs at a time")
    options = parser.parse_args()
    program: str = options.program
    names: list[str] = options.presets or [
        preset["name"] for preset in json.loads(ask(program, "presets", "--json"))]

    print("| scenario | at once | simulated, ms | live, ms | difference | totals by outcome "
          "| jobs with the same outcome |\n| --- | --: | --: | --: | --: | --- | --: |")
    agreeing = 0
    with ThreadPoolExecutor(options.parallel) as pool:
        for result in pool.map(lambda name: compare(program, f"`{name}`", name), names):
            print(result.row(), flush=True)
            agreeing += result.agrees
    for size in () if options.presets else BURSTS:
        print(compare_burst(program, size).row(), flush=True)
    print(f"\n{agreeing} of {len(names)} presets have the same totals and, below {LARGE_BURST} "
          f"requests at once, a total time within {TOLERANCE:.0%}.")
    return 0 if agreeing == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
