#!/usr/bin/env python3
"""Servers that behave under load as real ones do, and share no code with Queuescope's model.

usage: real_servers.py pool|cpu|busy|steady     prints its port, and serves until it is ended
"""
import hashlib
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Callable, ContextManager, Iterator, Sequence

HERE = Path(__file__).resolve().parent

NGINX = """daemon off; master_process off; pid pid; error_log errors;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    limit_conn_zone $server_port zone=conn:1m;
    limit_req_zone $server_port zone=req:1m rate=90r/s;
    server {{
        listen 127.0.0.1:{port};
        location / {{ {rule} proxy_pass http://127.0.0.1:{backend}; }}
    }}
}}
"""

HAPROXY = """defaults
    mode http
    timeout connect 5s
    timeout client 60s
    timeout server 60s
listen api
    bind 127.0.0.1:{port}
    timeout queue 40ms
    server one 127.0.0.1:{backend} maxconn 6
"""

CADDY = """{{
    admin off
    auto_https off
}}
http://127.0.0.1:{port} {{
    bind 127.0.0.1
    reverse_proxy 127.0.0.1:{backend} {{
        fail_duration 1s
        unhealthy_request_count 9
    }}
}}
"""

APACHE = """Listen 127.0.0.1:{port}
ServerName localhost
PidFile pid
ErrorLog errors
LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule proxy_module /usr/lib/apache2/modules/mod_proxy.so
LoadModule proxy_http_module /usr/lib/apache2/modules/mod_proxy_http.so
ServerLimit 1
ThreadsPerChild 8
MaxRequestWorkers 8
ProxyPass / http://127.0.0.1:{backend}/
"""


def wait_a_while() -> None:
    """As for a database: 50 ms, give or take 15."""
    time.sleep(random.uniform(0.035, 0.065))


def pool() -> Callable[[], object]:
    """Five threads do the work, and the rest of the requests wait in a queue."""
    workers = ThreadPoolExecutor(5)
    return lambda: workers.submit(wait_a_while).result()


def cpu() -> Callable[[], object]:
    """Checks a password. That runs outside Python's lock, on all the cores that there are."""
    return lambda: hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 150_000)


def busy() -> Callable[[], object]:
    """Each request takes longer by the square of how many it found at work, as if over locks."""
    lock = threading.Lock()
    active = 0

    def work() -> None:
        nonlocal active
        with lock:
            active += 1
            found = active
        time.sleep(0.030 * (1 + (found / 6) ** 2) * random.uniform(0.9, 1.1))
        with lock:
            active -= 1
    return work


def steady() -> Callable[[], object]:
    return wait_a_while


def application(_environment: object,
                start: Callable[[str, list[tuple[str, str]]], object]) -> list[bytes]:
    """For gunicorn."""
    wait_a_while()
    start("200 OK", [("Content-Length", "2")])
    return [b"ok"]


def serve(work: Callable[[], object]) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            work()
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

        def handle_error(self, _request: object, _client: object) -> None:
            """A proxy resets the connections that it no longer needs."""

    with Server(("127.0.0.1", 0), Handler) as server:
        print(server.server_port, flush=True)
        server.serve_forever()


@contextmanager
def python_server(kind: str) -> Iterator[int]:
    with subprocess.Popen([sys.executable, __file__, kind], stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield int(process.stdout.readline())
        finally:
            process.terminate()


@contextmanager
def started(command: Sequence[str], settings: str = "", **values: str) -> Iterator[int]:
    """Runs in a folder of its own, in which `settings` are the file `conf`. Its backend is the
    server that does not slow."""
    with python_server("steady") as backend, tempfile.TemporaryDirectory() as folder:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        Path(folder, "conf").write_text(settings.format(port=port, backend=backend, **values))
        program = shutil.which(command[0]) or f"/usr/sbin/{command[0]}"
        words = [word.format(port=port, folder=folder) for word in command[1:]]
        environment = os.environ | {"NODE_PATH": str(HERE.parents[1] / "build/npm/node_modules"),
                                    "HOME": folder, "PYTHONDONTWRITEBYTECODE": "1"}
        with subprocess.Popen([program, *words], cwd=folder, env=environment,
                              start_new_session=True, stderr=subprocess.DEVNULL) as process:
            try:
                while not is_listening(port):
                    if process.poll() is not None:
                        sys.exit(f"{command[0]} did not start")
                    time.sleep(0.05)
                time.sleep(1)  # For its workers to start.
                yield port
            finally:
                process.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def nginx(rule: str) -> ContextManager[int]:
    return started(["nginx", "-p", "{folder}", "-c", "conf", "-e", "errors"], NGINX, rule=rule)


def express(limit: int, window_ms: int, headers: str) -> ContextManager[int]:
    return started(["node", str(HERE / "express_api.js"), "{port}", str(limit), str(window_ms),
                    headers])


# Each starts a server on loopback, and gives its port.
SERVERS: dict[str, Callable[[], ContextManager[int]]] = {
    "pool": lambda: python_server("pool"),
    "cpu": lambda: python_server("cpu"),
    "busy": lambda: python_server("busy"),
    "steady": lambda: python_server("steady"),
    "limit_conn": lambda: nginx("limit_conn conn 7;"),
    "limit_req": lambda: nginx("limit_req zone=req burst=10 nodelay;"),
    "gunicorn": lambda: started(["gunicorn", "--workers", "3", "--bind", "127.0.0.1:{port}",
                                 "--chdir", str(HERE), "real_servers:application"]),
    "express": lambda: express(300, 5000, "standard"),
    "express_silent": lambda: express(100, 2000, "none"),
    "express_minute": lambda: express(600, 60_000, "legacy"),
    "haproxy": lambda: started(["haproxy", "-db", "-f", "conf"], HAPROXY),
    "caddy": lambda: started(["caddy", "run", "--adapter", "caddyfile", "--config", "conf"], CADDY),
    "apache": lambda: started(["apache2", "-d", "{folder}", "-f", "conf", "-DFOREGROUND"], APACHE),
}

if __name__ == "__main__":
    KINDS = {kind.__name__: kind for kind in (pool, cpu, busy, steady)}
    serve(KINDS[sys.argv[1]]()) if sys.argv[1:] and sys.argv[1] in KINDS else sys.exit(__doc__)
