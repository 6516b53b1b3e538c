"""The peer of simulation.py: three slots at load 0.8, as one would model them in SimPy."""

import json
import random
import sys
from typing import Any, Iterator

import simpy  # type: ignore


def main(jobs: int) -> None:
    environment = simpy.Environment()
    slots = simpy.Resource(environment, 3)
    waits: list[float] = []
    latencies: list[float] = []

    def job() -> Iterator[Any]:
        arrived = environment.now
        with slots.request() as slot:
            yield slot
            waits.append(environment.now - arrived)
            yield environment.timeout(random.expovariate(1 / 300))
        latencies.append(environment.now - arrived)

    def arrivals() -> Iterator[Any]:
        for _ in range(jobs):
            environment.process(job())
            yield environment.timeout(random.expovariate(1 / 125))

    random.seed(1)
    environment.process(arrivals())
    environment.run()
    print(json.dumps({
        name: {"mean": sum(times) / jobs, "p95": sorted(times)[jobs * 95 // 100]}
        for name, times in (("wait_ms", waits), ("latency_ms", latencies))}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
