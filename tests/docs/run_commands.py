#!/usr/bin/env python3
"""Runs the queuescope and curl commands that the README and the manual show, page by page.

Three things differ from what a reader would run: every server is one that this test starts on a
free loopback port, a live run stops early, and the reader's own files are made up, unless the page
shows them.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "stores"))
import stores  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
SERVER = re.compile(r"https?://[^/'\"\s]+")
READERS_FILES = """queuescope presets classic > mine.json
queuescope run classic --record live.qsrec
mkdir photos && touch photos/1.jpg a.pdf b.pdf"""


def commands_of(page: Path) -> list[str]:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith(("queuescope ", "curl "))]


def files_of(page: Path) -> list[tuple[str, str]]:
    """The blocks that stand under a file's name."""
    return re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", page.read_text(encoding="utf-8"),
                      re.M | re.S)


class Reader:
    """Someone at a shell in an empty folder, with the program on the path."""

    def __init__(self, program: Path, stack: ExitStack) -> None:
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {
            "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.folder), "TOKEN": "made-up", "no_proxy": "*", **stores.ACCOUNT}
        shutil.copytree(ROOT / "resources", self.folder / "resources")
        shutil.copy(ROOT / "tests" / "fuzz" / "seeds" / "import" / "page.har", self.folder)
        self.run(READERS_FILES)
        self.url = self.serve("queuescope serve --set server=null")

    def serve(self, command: str) -> str:
        command = re.sub(r" --port \d+", "", command)
        server = self.stack.enter_context(subprocess.Popen(
            f"exec {command} --port 0", shell=True, cwd=self.folder, env=self.environment,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        self.stack.callback(server.send_signal, signal.SIGINT)
        listening = SERVER.search(server.stdout.readline() if server.stdout else "")
        if not listening:
            sys.exit(f"{command}: it does not listen")
        return listening.group()

    def run(self, command: str, expected: int = 0) -> None:
        done = subprocess.run(["sh", "-ec", command], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, check=False)
        if done.returncode != expected:
            sys.exit(f"{command}: exit code {done.returncode}\n{done.stdout}{done.stderr}")

    def follow(self, line: str) -> None:
        command, _, comment = line.partition(" # ")
        url = self.url
        if "s3://" in command and not stores.rclone_that_serves_s3():
            return
        if "s3://" in command or "--tus" in command:
            kind = stores.Tus if "--tus" in command else stores.Rclone
            store = kind(self.folder / kind.__name__)
            self.stack.callback(store.stop)
            url = store.url
        command = SERVER.sub(url, command).replace("--live", "--live --set stop_ms=200")
        if command.startswith("queuescope serve") and " -- " not in command:
            self.serve(command)
        else:
            self.run(command, 1 if "exits with 1" in comment else 0)


def main(program: Path) -> int:
    count = 0
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        if lines := commands_of(page):
            with ExitStack() as stack:
                reader = Reader(program, stack)
                for name, text in files_of(page):
                    (reader.folder / name).write_text(text, encoding="utf-8")
                for line in lines:
                    reader.follow(line)
            print(f"{page.name}: {len(lines)} commands ran")
            count += len(lines)
    return 0 if count > 0 else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
