#!/usr/bin/env python3
"""Uploads by queuescope, Node's fetch and curl: many small files, and a few one at a time."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import Cost, best_in_turns, cost_of, verdict

FILES = 5000
NGINX = """daemon off; master_process off; pid pid; error_log errors; events {}
http {
    access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server { listen 127.0.0.1:%d; root store; dav_methods PUT MKCOL; }
}"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def start_nginx(folder: Path, port: int) -> "subprocess.Popen[bytes]":
    (folder / "pid").unlink(missing_ok=True)
    (folder / "nginx.conf").write_text(NGINX % port, encoding="ascii")
    nginx = subprocess.Popen([shutil.which("nginx") or "/usr/sbin/nginx", "-p", str(folder),
                              "-c", "nginx.conf", "-e", "errors"])
    while not (folder / "pid").exists():
        if nginx.poll() is not None:
            sys.exit("nginx did not start")
        time.sleep(0.01)
    return nginx


def upload(store: Path, command: list[str]) -> Cost:
    store.mkdir()
    cost = cost_of(command)
    if sum(file.stat().st_size for file in store.iterdir()) != FILES * 1024:
        sys.exit(f"{command[0]} did not store every file")
    shutil.rmtree(store)
    return cost


def many_small_files(program: str) -> bool:
    # In memory, or the disk under nginx would set everyone's pace.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        files = Path(name, "files")
        files.mkdir()
        for index in range(FILES):
            (files / str(index)).write_bytes(os.urandom(1024))
        port = free_port()
        nginx = start_nginx(Path(name), port)
        url = f"http://127.0.0.1:{port}/"
        commands = {
            "queuescope": [program, "upload", url + "{name}", str(files), "--method", "PUT",
                           "--limit", "6"],
            "Node's fetch": ["node", str(Path(__file__).with_name("fetch_upload.js")), url,
                             str(files)],
            "curl --parallel": ["curl", "-sSf", "--noproxy", "*", "--parallel", "--parallel-max",
                                "6", "-H", "Expect:", "-T", f"{files}/[0-{FILES - 1}]", url]}
        try:
            costs = best_in_turns(5, *(partial(upload, Path(name, "store"), command)
                                       for command in commands.values()))
        finally:
            nginx.terminate()
            nginx.wait()
    for who, cost in zip(commands, costs):
        print(f"{who}: {cost.seconds:.2f} s, {FILES / cost.seconds:,.0f} files a second, "
              f"{cost.peak_mib:.0f} MiB")
    ratio = costs[1].seconds / costs[0].seconds
    return verdict(f"{ratio:.1f} times Node, against 1.8, under 50 MiB",
                   ratio >= 1.8 and costs[0].peak_mib < 50)


def one_at_a_time(program: str) -> bool:
    """Each body is written in several pieces, so any wait between them adds up."""
    start = ["node", str(Path(__file__).with_name("slow_server.js"))]
    with (tempfile.TemporaryDirectory() as files,
          subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as server):
        for index in range(40):
            Path(files, str(index)).write_bytes(os.urandom(40_000))
        assert server.stdout
        url = f"http://127.0.0.1:{int(server.stdout.readline())}/"
        try:
            ours, curl = best_in_turns(
                5,
                partial(cost_of, [program, "upload", url + "{name}", files, "--method", "PUT",
                                  "--limit", "1"]),
                partial(cost_of, ["curl", "-sSf", "--noproxy", "*", "-H", "Expect:", "-T",
                                  f"{files}/[0-39]", url]))
        finally:
            server.terminate()
    ratio = ours.seconds / curl.seconds
    return verdict(f"40 files of 40 kB: {ours.seconds:.2f} s, and curl {curl.seconds:.2f} s; "
                   f"{ratio:.2f} times as long, against 1.3", ratio <= 1.3)


def main(program: str) -> int:
    return 0 if all([many_small_files(program), one_at_a_time(program)]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
