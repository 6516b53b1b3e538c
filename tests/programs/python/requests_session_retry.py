"""A session with urllib3's retries, bodies of each kind, and a timeout."""
import os

import requests
from requests.adapters import HTTPAdapter
from urllib3.util.retry import Retry

API = os.environ["API_URL"]

with requests.Session() as session:
    session.mount(API, HTTPAdapter(
        max_retries=Retry(total=2, read=False, backoff_factor=0.01, status_forcelist=[503])))
    print(session.get(f"{API}/plain").status_code)
    print(session.post(f"{API}/json", json={"a": 1}).ok)
    print(session.post(f"{API}/file", files={"file": b"x" * 5000}).reason)
    print(session.put(f"{API}/chunks", data=iter([b"one", b"two"])).status_code)
    print(session.head(f"{API}/head").content == b"")
    for query in ("status=503", "status=404", "delay_ms=5000"):
        try:
            session.get(f"{API}/bad?{query}", timeout=0.2 if "delay" in query else 30
                        ).raise_for_status()
        except requests.RequestException as error:
            print(query, type(error).__name__)
    print(session.get(f"{API}/after").status_code)
