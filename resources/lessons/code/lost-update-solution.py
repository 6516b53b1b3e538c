import os
import threading
from urllib.request import urlopen

URL = os.environ["QUEUESCOPE_URL"]

count = 0
lock = threading.Lock()  # One for all threads.


def upload(job: int) -> None:
    global count
    urlopen(f"{URL}/{job}")  # Send, and wait.
    with lock:
        seen = count  # Read.
        count = seen + 1  # Write.


if __name__ == "__main__":
    a = threading.Thread(target=upload, args=[1])
    b = threading.Thread(target=upload, args=[2])
    a.start()
    b.start()
    a.join()  # Waits until that thread ends.
    b.join()
    print("2 uploads, and count is", count)
    assert count == 2, "an update was lost"
