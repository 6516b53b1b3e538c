"""The older pool of threads."""
import os
import urllib.request
from multiprocessing.pool import ThreadPool

API = os.environ["API_URL"]


def get(item: int) -> int:
    with urllib.request.urlopen(f"{API}/{item}"):
        return item * item


with ThreadPool(3) as pool:
    print(pool.map(get, range(5)))
    print(sorted(pool.imap_unordered(get, range(5, 8))))

pool = ThreadPool(2)
later = pool.apply_async(get, (8,))
pool.close()
pool.join()
print(later.get())
