"""An error ends only its thread. Python then joins threads, but no daemon, and runs atexit."""
import atexit
import sys
import threading
import time


def fail() -> None:
    raise ValueError("only this thread ends")


def outlive_main() -> None:
    threading.main_thread().join()
    time.sleep(0.02)
    print("after main")


atexit.register(print, "registered first")
atexit.register(print, "registered last")
failing = threading.Thread(target=fail)
failing.start()
failing.join()
threading.Thread(target=outlive_main).start()
threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
print("main ends with", threading.active_count(), "threads")
sys.exit(3)
