# WRONG: a waiter that is cancelled just after a permit was handed to it never gives it back.
import asyncio
from collections import deque


class FairSemaphore:
    def __init__(self, permits):
        self._permits = permits
        self._line = deque()

    async def acquire(self):
        if self._permits > 0:
            self._permits -= 1
            return
        ticket = asyncio.get_running_loop().create_future()
        self._line.append(ticket)
        await ticket

    def release(self):
        while self._line:
            ticket = self._line.popleft()
            if not ticket.cancelled():
                ticket.set_result(True)
                return
        self._permits += 1
