"""map, as_completed, wait, an error and a cancellation."""
import os
import threading
import urllib.request
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, as_completed, wait

API = os.environ["API_URL"]


def get(item: int, status: int = 200) -> int:
    with urllib.request.urlopen(f"{API}/{item}?status={status}"):
        return item


with ThreadPoolExecutor(3, thread_name_prefix="getter") as pool:
    print(list(pool.map(get, range(6))))
    print(sorted(each.result() for each in as_completed(pool.submit(get, n) for n in (6, 7, 8))))
    print(type(pool.submit(get, 9, 500).exception()).__name__)
    print(pool.submit(lambda: threading.current_thread().name).result()[:7])

gate = threading.Event()
with ThreadPoolExecutor(1) as pool:
    first, second = pool.submit(gate.wait), pool.submit(gate.wait)
    print(len(wait([first, second], timeout=0.02, return_when=FIRST_COMPLETED).not_done))
    print(second.cancel())
    gate.set()
print(first.result(), second.cancelled())
