"""A library's retries, which sleep and read the clock."""
import os
import time

import requests
import tenacity

API = os.environ["API_URL"]
statuses = iter([500, 503, 200, 500, 500, 500])


@tenacity.retry(stop=tenacity.stop_after_attempt(3), wait=tenacity.wait_exponential(0.02))
def get() -> int:
    answer = requests.get(f"{API}/item?status={next(statuses)}")
    answer.raise_for_status()
    return answer.status_code


start = time.monotonic()
print(get(), time.monotonic() - start >= 0.06)
try:
    get()
except tenacity.RetryError as error:
    print("gave up after", error.last_attempt.attempt_number)
