"""Daemon workers on a bounded queue, and a thread that spins until they have finished."""
import os
import queue
import threading
import urllib.request

API = os.environ["API_URL"]
todo: queue.Queue[int] = queue.Queue(2)
done: queue.SimpleQueue[int] = queue.SimpleQueue()
is_busy = True


def work() -> None:
    while True:
        item = todo.get()
        urllib.request.urlopen(f"{API}/{item}").close()
        done.put(item)
        todo.task_done()


def feed() -> None:
    global is_busy
    for item in range(6):
        todo.put(item)
    todo.join()
    is_busy = False


for target in (work, work, work, feed):
    threading.Thread(target=target, daemon=True).start()
while is_busy:
    pass
print(sorted(done.get() for _ in range(6)))
try:
    done.get(timeout=0.01)
except queue.Empty:
    print("empty")
