# WRONG: the semaphore is held only while a thread is started, so all 12 requests run at once.
import threading

import requests

API = "http://api.example.invalid"
limiter = threading.BoundedSemaphore(3)


def check(product_id):
    try:
        response = requests.get(f"{API}/products/{product_id}")
        print(product_id, response.status_code)
    except requests.RequestException as error:
        print(product_id, error)


def main():
    threads = [threading.Thread(target=check, args=(n,)) for n in range(1, 13)]
    for thread in threads:
        with limiter:
            thread.start()
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    main()
