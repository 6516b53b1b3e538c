"""to_thread, run_in_executor, and a loop in a thread of its own."""
import asyncio
import contextvars
import os
import threading
import urllib.request

API = os.environ["API_URL"]
user = contextvars.ContextVar("user", default="nobody")


def get(item: int) -> str:
    with urllib.request.urlopen(f"{API}/{item}"):
        return f"{item} for {user.get()}"


async def main() -> None:
    user.set("Ada")
    print(await asyncio.gather(*(asyncio.to_thread(get, item) for item in range(3))))
    print(await asyncio.get_running_loop().run_in_executor(None, get, 3))


asyncio.run(main())

loop = asyncio.new_event_loop()
thread = threading.Thread(target=loop.run_forever)
thread.start()
print(asyncio.run_coroutine_threadsafe(asyncio.sleep(0.02, "from the loop"), loop).result())
loop.call_soon_threadsafe(loop.stop)
thread.join()
loop.close()
