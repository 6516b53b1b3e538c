"""An exercise: rewrite map_limited until this passes.

    queuescope grade --limit 3 --jobs 12 --ordered -- python3 starter.py
"""

import os
import urllib.error
import urllib.request
from collections.abc import Callable
from threading import Thread

URL = os.environ.get("QUEUESCOPE_URL", "http://127.0.0.1:3000")
JOBS = int(os.environ.get("QUEUESCOPE_JOBS", "12"))
LIMIT = int(os.environ.get("QUEUESCOPE_LIMIT", "3"))


def request(path: str) -> str:
    """Return the body, whatever the status."""
    try:
        response = urllib.request.urlopen(URL + path)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        body: bytes = response.read()
    return body.decode()


def map_limited(items: list[str], most: int, work: Callable[[str], str]) -> list[str]:
    """Call `work` on each item, at most `most` at a time; return the results in input order."""
    results = [""] * len(items)

    def run(index: int) -> None:
        results[index] = work(items[index])

    # This starts everything at once. Keep to `most`, and start the next as soon as any one ends.
    threads = [Thread(target=run, args=(index,)) for index in range(len(items))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


if __name__ == "__main__":
    paths = [f"/{job}" for job in range(1, JOBS + 1)]
    print("\n".join(map_limited(paths, LIMIT, request)))
