"""A limiter that passes: each job takes a slot, and gives it back however it ends.

    queuescope grade --limit 3 --jobs 12 --ordered -- python3 solution.py
"""

import os
import urllib.error
import urllib.request
from collections.abc import Callable
from threading import Semaphore, Thread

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
    slots = Semaphore(most)

    def run(index: int) -> None:
        try:
            results[index] = work(items[index])
        finally:
            slots.release()

    threads = [Thread(target=run, args=(index,)) for index in range(len(items))]
    for thread in threads:
        # Waiting here, not in the thread, keeps the number of threads within the limit too.
        slots.acquire()
        thread.start()
    for thread in threads:
        thread.join()
    return results


if __name__ == "__main__":
    paths = [f"/{job}" for job in range(1, JOBS + 1)]
    print("\n".join(map_limited(paths, LIMIT, request)))
