"""Servers that others wrote, on loopback, and a line to them that can be held in mid-request."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KEY_ID = "AKIAQUEUESCOPETEST01"
SECRET = "what/no+file-may-hold-0123456789abcdefghi"
ACCOUNT = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET}
PATIENCE_S = 120


def environment_without_aws() -> dict[str, str]:
    return {name: value for name, value in os.environ.items()
            if not name.startswith("AWS_") and not name.lower().endswith("_proxy")}


def program_named(name: str) -> str:
    """Empty if there is none. `./dev` puts conda-forge's in build/stores."""
    return shutil.which(name, path=f"{ROOT}/build/stores/bin:{os.environ['PATH']}") or ""


def rclone_that_serves_s3() -> str:
    rclone = program_named("rclone")
    commands = rclone and subprocess.run([rclone, "serve", "--help"], capture_output=True,
                                         text=True, check=False).stdout
    return rclone if "  s3 " in commands else ""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.folder.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env={**environment_without_aws(), "NODE_PATH": f"{ROOT}/build/npm/node_modules",
                 "HOME": str(self.folder.parent), "MINIO_ROOT_USER": KEY_ID,
                 "MINIO_ROOT_PASSWORD": SECRET, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off"})
        while self.process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.02)
        raise RuntimeError(f"{self.command()[0]} did not start")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


class Tus(Store):
    def command(self) -> list[str]:
        return ["node", f"{ROOT}/tests/stores/tus_server.js", str(self.folder), str(self.port)]

    def uploads(self) -> dict[str, Path]:
        """By the name in their metadata, finished or not."""
        return {json.loads(info.read_bytes())["metadata"]["filename"]: info.with_suffix("")
                for info in self.folder.glob("*.json")}


class Rclone(Store):
    def command(self) -> list[str]:
        (self.folder / "bucket").mkdir(exist_ok=True)
        return [rclone_that_serves_s3(), "serve", "s3", str(self.folder), "--addr",
                f"127.0.0.1:{self.port}", "--auth-key", f"{KEY_ID},{SECRET}"]


class Minio(Store):
    def command(self) -> list[str]:
        (self.folder / "bucket").mkdir(exist_ok=True)
        return [program_named("minio"), "server", str(self.folder), "--address",
                f"127.0.0.1:{self.port}"]


class Line:
    """Carries connections to a store, and counts the bytes toward it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.carried = 0
        self.budget: int | None = None
        self.is_held = threading.Event()
        self.sockets: list[socket.socket] = []
        self.lock = threading.Lock()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def hold_after(self, count: int) -> None:
        self.is_held.clear()
        self.budget = self.carried + count

    def cut(self) -> None:
        """Ends every connection, and carries new ones without a limit."""
        with self.lock:
            sockets, self.sockets, self.budget = self.sockets, [], None
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def release(self) -> None:
        """Carries new connections without a limit. Those that are held stay so."""
        self.budget = None

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.cut()

    def accept(self) -> None:
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                try:
                    far = socket.create_connection(("127.0.0.1", self.store.port))
                except OSError:
                    near.close()
                    continue
                with self.lock:
                    self.sockets += [near, far]
                for ends in ((near, far, True), (far, near, False)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source: socket.socket, target: socket.socket, counts: bool) -> None:
        with suppress(OSError):
            while piece := source.recv(65536):
                with self.lock:
                    if counts and self.budget is not None and self.carried >= self.budget:
                        self.is_held.set()
                        return
                    self.carried += len(piece) if counts else 0
                target.sendall(piece)
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)
