# RIGHT: each thread holds a bounded semaphore for the whole of its request.
import os
from threading import BoundedSemaphore, Thread
from urllib.request import urlopen

BASE = os.environ["QUEUESCOPE_URL"]
gate = BoundedSemaphore(int(os.environ["QUEUESCOPE_LIMIT"]))


class Download(Thread):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def run(self):
        gate.acquire()
        try:
            with urlopen(f"{BASE}/{self.number}") as response:
                response.read()
        except OSError as error:
            print(f"job {self.number}: {error}")
        finally:
            gate.release()


downloads = [Download(n + 1) for n in range(int(os.environ["QUEUESCOPE_JOBS"]))]
for download in downloads:
    download.start()
for download in downloads:
    download.join()
