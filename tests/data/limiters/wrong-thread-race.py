# WRONG: the check for room is outside the lock, so several threads can pass it for one slot.
import os
import time
from threading import Lock, Thread
from urllib.request import urlopen

BASE = os.environ["QUEUESCOPE_URL"]
MAX_OPEN = int(os.environ["QUEUESCOPE_LIMIT"])
open_jobs = set()
lock = Lock()


def download(number):
    while len(open_jobs) >= MAX_OPEN:
        time.sleep(0.02)
    with lock:
        open_jobs.add(number)
    try:
        with urlopen(f"{BASE}/{number}") as response:
            response.read()
    except OSError as error:
        print(f"job {number}: {error}")
    finally:
        with lock:
            open_jobs.remove(number)


count = int(os.environ["QUEUESCOPE_JOBS"])
threads = [Thread(target=download, args=[n + 1]) for n in range(count)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
