#!/usr/bin/env python3
"""The time from starting the program to its first frame, against an empty Qt window's."""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import verdict

ROUNDS = 41
WIDTH, HEIGHT = 1920, 1080


def wait_for_screen(screen: mmap.mmap, lit: bool) -> None:
    """Watches a pixel that both windows cover, in their last rows. The screen itself is black."""
    at = len(screen) - 4 * (WIDTH * (HEIGHT - 880) - 700)
    deadline = time.monotonic() + 20
    while any(screen[at:at + 3]) != lit:
        if time.monotonic() > deadline:
            sys.exit("the window did not come or go")
        time.sleep(0.0005)


def first_frame_ms(program: str, screen: mmap.mmap) -> float:
    began = time.perf_counter()
    with subprocess.Popen([program], stderr=subprocess.DEVNULL) as process:
        try:
            wait_for_screen(screen, lit=True)
            elapsed = time.perf_counter() - began
        finally:
            process.kill()
    wait_for_screen(screen, lit=False)
    return elapsed * 1000


def main(program: str, empty_window: str) -> int:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-br", "-noreset", "-nolisten", "tcp", "-fbdir", folder,
             "-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            os.environ.update(DISPLAY=":" + server.stdout.readline().strip(),
                              QT_QPA_PLATFORM="xcb", XDG_CONFIG_HOME=folder)
            with Path(folder, "Xvfb_screen0").open("rb") as file:
                screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
            rounds = [(first_frame_ms(program, screen), first_frame_ms(empty_window, screen))
                      for _ in range(ROUNDS)]
        finally:
            server.terminate()
    ours, empty = (statistics.median(times) for times in zip(*rounds))
    return 0 if verdict(f"first frame after {ours:.0f} ms, an empty window's after {empty:.0f} ms;"
                        f" {ours / empty:.2f} times, against at most 2", ours <= 2 * empty) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
