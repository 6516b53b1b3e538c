"""Locks, a condition, a barrier, a timer, thread-locals, and waits that time out."""
import threading

lock = threading.RLock()
changed = threading.Condition(lock)
barrier = threading.Barrier(3, action=lambda: print("all have come"))
local = threading.local()
turn = 0


def take_turn(number: int) -> None:
    global turn
    local.number = number
    barrier.wait()
    with lock, changed:
        changed.wait_for(lambda: turn == number)
        print(local.number, threading.current_thread().name)
        turn += 1
        changed.notify_all()


threads = [threading.Thread(target=take_turn, args=(number,)) for number in (2, 0, 1)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print([thread.is_alive() for thread in threads], hasattr(local, "number"))

plain, slots, rung = threading.Lock(), threading.BoundedSemaphore(1), threading.Event()
print(plain.acquire(), plain.acquire(blocking=False), plain.acquire(timeout=0.01), plain.locked())
print(slots.acquire(), slots.acquire(timeout=0.01), rung.wait(0.01))
never = threading.Timer(60, print, ["never"])
never.start()
threading.Timer(0.02, rung.set).start()
print(rung.wait())
never.cancel()
