#!/usr/bin/env python3
"""What `serve --upstream` costs, beside nginx as a proxy to the same server."""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from measuring import cost_of, verdict
from real_servers import started

BIG = 3 << 30
ROUNDS = 3
# One worker, and one process for each of the two nginx. The upstream keeps no upload.
NGINX = """daemon off; master_process off; pid pid; error_log errors;
events {{ worker_connections 4096; }}
http {{
    access_log off; client_max_body_size 0; keepalive_requests 100000000;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    upstream behind {{ server 127.0.0.1:{behind}; keepalive 512; }}
    server {{ listen 127.0.0.1:{port} backlog=4096; {location} }}
}}"""
PROXY = """location / { proxy_pass http://behind; proxy_http_version 1.1;
    proxy_set_header Connection ""; proxy_buffering off; proxy_request_buffering off; }"""
SERVER = """require("http").createServer((request, response) => {
  let bytes = 0;
  request.on("data", (piece) => (bytes += piece.length)).on("end", () => {
    if (request.url === "/big") require("fs").createReadStream(process.argv[2]).pipe(response);
    else if (request.url === "/slow") setTimeout(() => response.end("ok"), 1000);
    else response.end(String(bytes));
  });
}).listen({port: Number(process.argv[1]), host: "127.0.0.1", backlog: 4096});"""


@dataclass(frozen=True, order=True)
class Load:
    median_ms: float
    rate: float
    has_errors: bool


def load(url: str, connections: int) -> Load:
    report = cost_of(["wrk", "-t1", f"-c{connections}", "-d4", "--latency", url]).output
    number, unit = re.findall(r"50%\s+([\d.]+)(us|ms|s)", report)[0]
    return Load(float(number) * {"us": 0.001, "ms": 1, "s": 1000}[unit],
                float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0]),
                "errors" in report or "Non-2xx" in report)


def middle_loads(urls: list[str], connections: int) -> list[Load]:
    """Each one's middle round. They take turns, so that a slow period affects them all."""
    rounds = [[load(url, connections) for url in urls] for _ in range(ROUNDS)]
    return [sorted(loads)[ROUNDS // 2] for loads in zip(*rounds)]


@contextmanager
def watching(program: str, upstream: str) -> Iterator[str]:
    with subprocess.Popen([program, "serve", "--port", "0", "--upstream", upstream],
                          stdout=subprocess.PIPE, text=True) as serve:
        try:
            yield serve.stdout.readline().split()[-1] if serve.stdout else ""
        finally:
            serve.terminate()
            serve.communicate()


def small_requests(direct: str, nginx: str, ours: str) -> list[bool]:
    alone, theirs, own = middle_loads([direct, nginx, ours], 1)
    met = [verdict(f"added at the median, one at a time: {own.median_ms - alone.median_ms:.2f} ms; "
                   f"nginx {theirs.median_ms - alone.median_ms:.2f} ms",
                   own.median_ms - alone.median_ms <= 1)]
    theirs, own = middle_loads([nginx, ours], 16)
    met += [verdict(f"requests a second, 16 at once: {own.rate:,.0f}; nginx {theirs.rate:,.0f}",
                    own.rate >= 2000 and not own.has_errors)]
    return met


def many_clients(program: str, direct: str, nginx: str) -> bool:
    theirs = load(f"{nginx}/slow", 300)
    with watching(program, direct) as ours:
        own = load(f"{ours}/slow", 300)
        stats = json.loads(cost_of(["curl", "-s", f"{ours}/_queuescope/stats"]).output)
    return verdict(f"answers of 1 s, {stats['server_peak']} at once: {own.median_ms:,.0f} ms "
                   f"at the median; nginx {theirs.median_ms:,.0f} ms",
                   stats["server_peak"] == 300 and not own.has_errors)


def large_bodies(program: str, direct: str, nginx: str, file: Path) -> bool:
    both_ways = (f"test $(curl -sS -T {file} $0/up) = {BIG} && "
                 f"test $(curl -sS -o /dev/null -w %{{size_download}} $0/big) = {BIG}")
    theirs = cost_of(["sh", "-c", both_ways, nginx])
    own = cost_of([program, "serve", "--upstream", direct, "--", "sh", "-c", both_ways, "{url}"])
    return verdict(f"3 GiB each way: {own.peak_mib:.0f} MiB, in {own.seconds:.1f} s; "
                   f"nginx {theirs.seconds:.1f} s", own.peak_mib < 60)


def main(program: str) -> int:
    with tempfile.NamedTemporaryFile() as big:
        big.truncate(BIG)
        script = SERVER.replace("{", "{{").replace("}", "}}")
        with (started(["node", "-e", script, "{port}", big.name]) as port,
              started(["nginx", "-p", "{folder}", "-c", "conf", "-e", "errors"], NGINX,
                      behind=str(port), location=PROXY) as proxy):
            direct, nginx = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{proxy}"
            with watching(program, direct) as ours:
                met = small_requests(direct, nginx, ours)
            met += [many_clients(program, direct, nginx),
                    large_bodies(program, direct, nginx, Path(big.name))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
