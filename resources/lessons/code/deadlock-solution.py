import os
import time
from threading import Lock, Thread
from urllib.request import urlopen

URL = os.environ["QUEUESCOPE_URL"]

NAMES = ["Ann", "Bob", "Cy", "Di"]
locks = {name: Lock() for name in NAMES}


def pay(job: int, giver: str, taker: str) -> None:
    # Every thread takes them in the same order.
    first, second = sorted([giver, taker])
    with locks[first]:
        with locks[second]:
            urlopen(f"{URL}/{job}")  # Send.
    print(giver, "has paid", taker)


if __name__ == "__main__":
    a = Thread(target=pay, args=[1, "Ann", "Bob"])
    b = Thread(target=pay, args=[2, "Bob", "Ann"])
    a.start()
    time.sleep(0.5)  # Bob is a moment later.
    b.start()
