#!/usr/bin/env python3
"""A million jobs from many clients to many servers: the time, the memory, and how they grow."""

import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

from measuring import Cost, best_in_turns, cost_of, verdict

SCENARIO = Path(__file__).with_name("fleet.json")
POLICIES = ("round_robin", "random", "least_connections", "two_choices")


def run(program: str, *assignments: str) -> Cost:
    overrides = [word for assignment in assignments for word in ("--set", assignment)]
    return cost_of([program, "run", str(SCENARIO), "--json", *overrides])


def scaled(program: str, servers: int, *assignments: str) -> Cost:
    """Ten clients for each server, and the same load on each."""
    return run(program, f"servers={servers}", f"clients={10 * servers}",
               f"jobs.0.every_ms.exponential={50 / servers}", *assignments)


def growth(program: str) -> bool:
    """Least connections, with ten times the jobs, the clients and the servers."""
    def sized(servers: int) -> Cost:
        return scaled(program, servers, f"jobs.0.count={1000 * servers}")

    def tenth() -> Cost:
        """The mean of ten, which take as long as the whole and so meet as much other load."""
        costs = [sized(100) for _ in range(10)]
        return replace(costs[0], seconds=mean(cost.seconds for cost in costs))

    small, large = best_in_turns(3, tenth, partial(sized, 1000))
    ratio = large.seconds / small.seconds
    return verdict(f"100,000 jobs, 1,000 clients and 100 servers: {small.seconds:.3f} s; ten times "
                   f"each: {large.seconds:.2f} s; {ratio:.1f} times, against at most 15",
                   ratio <= 15)


def main(program: str) -> int:
    met = []
    costs = best_in_turns(2, *(partial(run, program, f"balancer.policy={policy}")
                               for policy in POLICIES))
    for policy, cost in zip(POLICIES, costs):
        attempts = json.loads(cost.output)["attempts"]
        met.append(verdict(f"{policy}: {attempts:,} attempts in {cost.seconds:.2f} s and "
                           f"{cost.peak_mib:.0f} MiB, against 3 s and 300 MiB",
                           cost.seconds <= 3 and cost.peak_mib <= 300))
    small, large = best_in_turns(2, partial(scaled, program, 10), partial(scaled, program, 1000))
    met.append(verdict(f"10 servers: {small.seconds:.2f} s; 1,000 servers: {large.seconds:.2f} s; "
                       "the logarithm allows 3 times", large.seconds <= 3 * small.seconds))
    met.append(growth(program))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
