#!/usr/bin/env python3
"""Predicts six real servers from a probe and from two captures, and then measures them.

usage: prediction.py PROGRAM [pool|cpu|busy|limit_conn|limit_req|steady|million ...]
"""
import http.client
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from heapq import heappop, heappush
from pathlib import Path
from statistics import median

from measuring import cost_of, verdict
from real_servers import SERVERS

JOBS = 150
CAPTURED = (2, 16)
# Neither a capture nor a step of a probe is at any of these.
UNSEEN = (5, 7, 10, 14, 20)
# The best limit is looked for among these.
LIMITS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14, 20)
RETRY_MS = 100
TOLERANCE = 0.10

Row = tuple[float, float, int]  # The start and the duration in seconds, and the status.


def load(port: int, limit: int, retries: bool) -> list[Row]:
    """`limit` threads work through the jobs. The rows are in order of end, as tools write them."""
    rows: list[Row] = []
    jobs = iter(range(JOBS))
    began = time.perf_counter()

    def user(_: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for _job in jobs:
            while True:
                start = time.perf_counter()
                connection.request("GET", "/")
                response = connection.getresponse()
                response.read()
                rows.append((start - began, time.perf_counter() - start, response.status))
                if response.status == 200 or not retries:
                    break
                time.sleep(RETRY_MS / 1000)
        connection.close()

    with ThreadPoolExecutor(limit) as users:
        list(users.map(user, range(limit)))
    return rows


def write_as_hey(path: Path, rows: list[Row]) -> str:
    lines = (f"{took:.4f},{status},{start:.4f}\n" for start, took, status in rows)
    path.write_text("response-time,status-code,offset\n" + "".join(lines))
    return str(path)


def rest() -> None:
    """Lets a server's rate recover between runs."""
    time.sleep(0.3)


def total_ms(port: int, limit: int) -> float:
    """Until every job has succeeded. A short run is noisy, so it is made three times."""
    totals: list[float] = []
    while not totals or (len(totals) < 3 and totals[0] < 2000):
        rest()
        totals.append(1000 * max(start + took for start, took, _ in load(port, limit, True)))
    return median(totals)


def best_of(totals: dict[int, float]) -> int:
    """By the sweep's rule: the least limit that is within 2% of the least time."""
    return min(limit for limit, ms in totals.items() if ms <= min(totals.values()) * 1.02)


def predict(program: str, scenario: Path) -> tuple[dict[int, float], int]:
    retry = {"max": 1000, "base_ms": RETRY_MS, "factor": 1, "hold_slot": True}
    sweep = json.loads(subprocess.check_output(
        [program, "sweep", scenario, "--json", "--set", f"client.retry={json.dumps(retry)}",
         "--vary", "client.limit=" + ",".join(map(str, LIMITS))]))
    totals = {limit: point["mean"]["makespan_ms"] for limit, point in zip(LIMITS, sweep["points"])}
    return totals, int(sweep["best"]["client.limit"])


def judge(source: str, scenario: Path, program: str, real: dict[int, float]) -> bool:
    predicted, best = predict(program, scenario)
    errors = [predicted[limit] / real[limit] - 1 for limit in UNSEEN]
    print(f"  {source}: {json.loads(scenario.read_text())['description']}")
    close = verdict("    " + ", ".join(f"{error:+.1%} at {limit}"
                                       for limit, error in zip(UNSEEN, errors)),
                    all(abs(error) <= TOLERANCE for error in errors))
    return verdict(f"    best limit {best}, measured {best_of(real)}",
                   abs(best - best_of(real)) <= 1) and close


def try_server(program: str, name: str, folder: Path) -> bool:
    print(f"{name}:", flush=True)
    probed, imported = folder / "probed.json", folder / "imported.json"
    with SERVERS[name]() as port:
        probe = cost_of([program, "probe", f"http://127.0.0.1:{port}/", "--jobs", str(JOBS),
                         "-o", str(probed)])
        captures = []
        for limit in CAPTURED:
            rest()
            captures.append(write_as_hey(folder / f"{limit}.csv", load(port, limit, False)))
        cost_of([program, "import", *captures, "-o", str(imported)])
        real = {limit: total_ms(port, limit) for limit in LIMITS}
    print("  measured, ms: " + ", ".join(f"{ms:.0f} at {limit}" for limit, ms in real.items()))
    return all([verdict(f"  the probe took {probe.seconds:.1f} s of 30", probe.seconds <= 30),
                judge("from the probe", probed, program, real),
                judge("from two captures", imported, program, real)])


def try_million_rows(program: str, folder: Path) -> bool:
    """Requests come at random to eight workers with a line, and keep them 90% busy."""
    draws = random.Random(1)
    free = [0.0] * 8
    rows: list[Row] = []
    start = 0.0
    for _ in range(1_000_000):
        start += draws.expovariate(0.9 * 8 / 0.05)
        end = max(start, heappop(free)) + draws.uniform(0.02, 0.08)
        heappush(free, end)
        rows.append((start, end - start, 200))
    rows.sort(key=lambda row: row[0] + row[1])
    scenario = folder / "million.json"
    cost = cost_of([program, "import", write_as_hey(folder / "million.csv", rows),
                    "-o", str(scenario)])
    workers = json.loads(scenario.read_text()).get("server", {}).get("capacity")
    return verdict(f"a million rows: read, fitted and saved in {cost.seconds:.1f} s of 10, with "
                   f"{cost.peak_mib:.0f} MiB; {workers} workers found of 8",
                   cost.seconds <= 10 and workers == 8)


def main(program: str, names: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return all([try_million_rows(program, Path(folder)) if name == "million"
                    else try_server(program, name, Path(folder))
                    for name in names or [*SERVERS, "million"]])


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {*SERVERS, "million"}:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1], sys.argv[2:]))
