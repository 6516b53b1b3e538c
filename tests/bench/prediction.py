#!/usr/bin/env python3
"""Probes real servers, follows each probe's advice, and holds that against the best setting.

usage: prediction.py PROGRAM [NAME ...]     with the names of real_servers.py, or million
"""
import http.client
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from heapq import heappop, heappush
from pathlib import Path

from measuring import cost_of, verdict
from real_servers import SERVERS

# So many that each run takes several seconds, and outlasts a quota's window.
JOBS = dict.fromkeys(SERVERS, 600) | {"cpu": 120, "steady": 3000, "express": 1000,
                                      "express_minute": 700}
# The best setting is looked for among these limits, with a retry after each short pause.
LIMITS = (2, 3, 5, 7, 10, 16, 32)
RETRY_SECONDS = 0.02
CAPTURED = (2, 16)
TOLERANCE = 0.10
# It leaves out Node's own start, as the runs that it is held against leave out Python's.
STOPWATCH = """const began = performance.now();
process.on('exit', () => console.log(performance.now() - began));
"""

Row = tuple[float, float, int]  # The start and the duration in seconds, and the status.


def load(port: int, limit: int, count: int, retries: bool) -> list[Row]:
    """`limit` threads work through the jobs. The rows are in order of end, as tools write them."""
    rows: list[Row] = []
    jobs = iter(range(count))
    began = time.perf_counter()

    def user(_: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for _job in jobs:
            while True:
                start = time.perf_counter()
                try:
                    connection.request("GET", "/")
                    response = connection.getresponse()
                    response.read()
                    status = response.status
                except ConnectionError:
                    connection.close()
                    status = 0
                rows.append((start - began, time.perf_counter() - start, status))
                if status == 200 or not retries:
                    break
                time.sleep(RETRY_SECONDS)
        connection.close()

    with ThreadPoolExecutor(limit) as users:
        list(users.map(user, range(limit)))
    return rows


def write_as_hey(path: Path, rows: list[Row]) -> str:
    lines = (f"{took:.4f},{status},{start:.4f}\n" for start, took, status in rows)
    path.write_text("response-time,status-code,offset\n" + "".join(lines))
    return str(path)


def best_setting(name: str) -> tuple[float, int]:
    """The shortest run time, and its limit. Each run has a fresh server, and so a full quota."""
    times = []
    for limit in (10, 32) if name.startswith("express") else LIMITS[-3:] if name == "steady" \
            else LIMITS:
        with SERVERS[name]() as port:
            rows = load(port, limit, JOBS[name], True)
        times.append((max(start + took for start, took, _ in rows), limit))
    return min(times)


def follow(program: str, scenario: Path, port: int, jobs: int) -> tuple[float, int]:
    """Runs the printed program in Node. Gives its run time, and the jobs lost."""
    code = STOPWATCH + subprocess.check_output([program, "code", scenario], text=True)
    settings = {"QUEUESCOPE_URL": f"http://127.0.0.1:{port}", "QUEUESCOPE_JOBS": str(jobs)}
    lines = subprocess.check_output(["node", "-e", code], text=True, env=os.environ | settings)
    return float(lines.split()[-1]) / 1000, jobs - lines.count(" 200\n")


def error_from_captures(program: str, name: str, folder: Path, limit: int) -> float:
    """Of the run time at a limit, as an import of two captures at other limits predicts it."""
    with SERVERS[name]() as port:
        captures = [write_as_hey(folder / f"{each}.csv", load(port, each, 150, False))
                    for each in CAPTURED]
        measured = max(start + took for start, took, _ in load(port, limit, 150, True))
    retry = {"max": 1000, "base_ms": 1000 * RETRY_SECONDS, "factor": 1, "hold_slot": True}
    summary = subprocess.check_output(
        [program, "run", "-", "--json", "--set", f"client.limit={limit}",
         "--set", f"client.retry={json.dumps(retry)}"],
        input=cost_of([program, "import", *captures]).output, text=True)
    return float(json.loads(summary)["makespan_ms"]) / 1000 / measured - 1


def try_server(program: str, name: str, folder: Path) -> bool:
    scenario, jobs = folder / "probed.json", JOBS[name]
    with SERVERS[name]() as port:
        probe = cost_of([program, "probe", f"http://127.0.0.1:{port}/{{n}}", "--jobs", str(jobs),
                         "-o", str(scenario), "--json"])
        # The probe has used some of any quota, which must lose no job either.
        _, lost_at_once = follow(program, scenario, port, jobs)
    with SERVERS[name]() as port:
        seconds, lost = follow(program, scenario, port, jobs)
    best, best_limit = best_setting(name)
    report = json.loads(probe.output)
    error = report["predicted_ms"] / 1000 / seconds - 1
    print(f"{name}, {jobs} jobs ({report['basis']}): {report['verdict']}")
    results = [
        verdict(f"  the probe took {probe.seconds:.1f} s of 30", probe.seconds <= 30),
        verdict(f"  jobs lost: {lost_at_once} straight after it, {lost} on a fresh server",
                lost + lost_at_once == 0),
        verdict(f"  {seconds:.2f} s, which is {seconds / best:.2f} times the best, at {best_limit}",
                seconds <= 1.25 * best),
        verdict(f"  the prediction is {error:+.1%} off", abs(error) <= TOLERANCE)]
    if not name.startswith("express"):
        errors = [error_from_captures(program, name, folder, limit) for limit in (5, 10)]
        results.append(verdict(f"  two captures: {errors[0]:+.1%} at 5, {errors[1]:+.1%} at 10",
                               all(abs(each) <= TOLERANCE for each in errors)))
    return all(results)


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
    scenario, log = folder / "million.json", folder / "access.log"
    log.write_text("".join(
        f'192.0.2.1 - - [{1.77e9 + start + took:.3f}] "GET /item/{number} HTTP/1.1" 200 512 "-" '
        f'"Mozilla/5.0 (X11; Linux x86_64)" {took:.3f}\n'
        for number, (start, took, _) in enumerate(rows)))
    results = []
    for kind, path in ("CSV", write_as_hey(folder / "million.csv", rows)), ("a log", str(log)):
        cost = cost_of([program, "import", path, "-o", str(scenario)])
        workers = json.loads(scenario.read_text()).get("server", {}).get("capacity")
        results.append(verdict(
            f"a million rows of {kind}: read, fitted and saved in {cost.seconds:.1f} s of 10, with "
            f"{cost.peak_mib:.0f} MiB; {workers} workers found of 8",
            cost.seconds <= 10 and workers == 8))
    return all(results)


def main(program: str, names: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return all([try_million_rows(program, Path(folder)) if name == "million"
                    else try_server(program, name, Path(folder))
                    for name in names or [*SERVERS, "million"]])


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {*SERVERS, "million"}:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1], sys.argv[2:]))
