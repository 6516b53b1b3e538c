#!/usr/bin/env python3
"""The simulation's speed: against SimPy, against itself at a tenth of the size, on two cores."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from statistics import mean

from measuring import Cost, best_in_turns, cost_of, verdict

JOBS = 10_000_000
SIMPY_JOBS = 1_000_000  # Its pace does not depend on the count, and all would take minutes.
SCHEMA = Path(__file__).parents[2] / "docs" / "scenario.schema.json"


def queue(jobs: int, strategy: str = "window", at_once: bool = False) -> str:
    return json.dumps({
        "stop_ms": None,
        "jobs": [{"count": jobs, "every_ms": 0 if at_once else {"exponential": 125}}],
        "client": {"limit": 3, "strategy": strategy, "queue": {"timeout_ms": None}},
        "server": {"service_ms": {"exponential": 300}}})


def run(program: str, scenario: str) -> Cost:
    cost = cost_of([program, "run", "-", "--json"], scenario)
    summary = json.loads(cost.output)
    if summary["ok"] != summary["jobs"]:
        sys.exit(f"not every job ran in {scenario}")
    return cost


def against_simpy(program: str) -> bool:
    peer = [sys.executable, str(Path(__file__).with_name("simpy_queue.py")), str(SIMPY_JOBS)]
    ours, theirs = best_in_turns(3, lambda: run(program, queue(JOBS)), lambda: cost_of(peer))
    for name, jobs, cost in (("queuescope", JOBS, ours), ("SimPy", SIMPY_JOBS, theirs)):
        print(f"{name}: {jobs:,} jobs in {cost.seconds:.2f} s, {jobs / cost.seconds:,.0f} a second,"
              f" {cost.peak_mib:.0f} MiB, mean wait "
              f"{json.loads(cost.output)['wait_ms']['mean']:.0f} ms")
    ratio = JOBS / ours.seconds / (SIMPY_JOBS / theirs.seconds)
    return verdict(f"{ratio:.1f} times SimPy, against 40, under 1 GiB",
                   ratio >= 40 and ours.peak_mib < 1024)


def growth(program: str, strategy: str, at_once: bool) -> bool:
    def tenth() -> Cost:
        """The mean of ten, which take as long as the whole and so meet as much other load."""
        costs = [run(program, queue(JOBS // 10, strategy, at_once)) for _ in range(10)]
        return replace(costs[0], seconds=mean(cost.seconds for cost in costs))

    small, large = best_in_turns(2, tenth, lambda: run(program, queue(JOBS, strategy, at_once)))
    ratio = large.seconds / small.seconds
    return verdict(f"{strategy}, {'all at once' if at_once else 'random arrivals'}: "
                   f"{small.seconds:.2f} s, then {large.seconds:.2f} s and {large.peak_mib:.0f} "
                   f"MiB; {ratio:.1f} times, against at most 12", ratio <= 12)


def two_cores(program: str) -> bool:
    def sweep(threads: int) -> Cost:
        return cost_of([program, "sweep", "-", "--vary", "client.limit=1..32", "--runs", "20",
                        "--threads", str(threads), "--json"], queue(20_000))

    one, two = best_in_turns(7, lambda: sweep(1), lambda: sweep(2))
    ratio = one.seconds / two.seconds
    return verdict(f"sweep: {one.seconds:.2f} s on one core, {two.seconds:.2f} s on two; "
                   f"{ratio:.2f} times, against 1.8", ratio >= 1.8 and one.output == two.output)


def main(program: str) -> int:
    client = json.loads(SCHEMA.read_text(encoding="utf-8"))["properties"]["client"]
    met = [against_simpy(program)]
    met += [growth(program, strategy, at_once)
            for strategy in client["properties"]["strategy"]["enum"] for at_once in (False, True)]
    met.append(two_cores(program))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
