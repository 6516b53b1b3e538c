"""The standard library's own clients, with a connection that is kept alive."""
import http.client
import os
import urllib.error
import urllib.parse
import urllib.request

API = os.environ["API_URL"]

with urllib.request.urlopen(f"{API}/a", data=b"a=1") as answer:
    print(answer.status, len(answer.read()) == int(answer.headers["Content-Length"]))
try:
    urllib.request.urlopen(f"{API}/b?status=429")
except urllib.error.HTTPError as error:
    print(error.code, error.reason)
try:
    urllib.request.urlopen(f"{API}/c?delay_ms=5000", timeout=0.05)
except TimeoutError as error:
    print("timeout:", error)

connection = http.client.HTTPConnection(urllib.parse.urlsplit(API).netloc)
for method in ("GET", "HEAD", "DELETE"):
    connection.request(method, "/d")
    response = connection.getresponse()
    print(method, response.status, response.version, bool(response.read()), response.will_close)
connection.close()
