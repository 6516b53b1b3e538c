#!/usr/bin/env python3
"""Watches real clients against real servers: check_clients.py QUEUESCOPE."""

import hashlib
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SECRET = "what-no-file-may-hold"
PAGE = """<body><script>
const post = (n) => fetch("/records", {method: "POST", body: "from the page " + n});
Promise.all([1, 2, 3].map(post)).then(() => fetch("/moved")).then((answer) => answer.text())
  .then((text) => { document.body.textContent = `${text} with ${document.cookie}`; });
</script>"""
AXIOS = """const axios = require("axios");
async function send(id) {
  for (;;) {
    const form = new FormData();
    form.append("id", id);
    try {
      return await axios.post(process.env.QUEUESCOPE_URL + "/records", form);
    } catch (error) {
      if (error.response?.status !== 500) throw error;
    }
  }
}
let next = 0;
const work = async () => { while (next < 60) await send(next++); };
for (let worker = 0; worker < 4; worker++) work();
"""
REQUESTS = """import sys, requests, urllib3
session = requests.Session()
retry = urllib3.Retry(20, allowed_methods=None, status_forcelist=[500])
session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
for id in range(20):
    session.post(sys.argv[1] + "/records", json={"id": id}).raise_for_status()
"""


class Api(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    bodies: list[bytes] = []

    def answer(self, status: int, text: str, *headers: tuple[str, str]) -> None:
        self.send_response(status)
        for name, value in [("Content-Length", str(len(text))), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self) -> None:
        if self.path == "/":
            self.answer(200, PAGE, ("Content-Type", "text/html"), ("Set-Cookie", "a=1"),
                        ("Set-Cookie", "b=2"))
        elif self.path == "/moved":
            self.answer(302, "", ("Location", f"http://{self.headers['Host']}/there"))
        else:
            self.answer(200, "arrived")

    def do_POST(self) -> None:
        self.bodies.append(body := self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(201, hashlib.sha256(body).hexdigest())

    def log_message(self, *_: Any) -> None:
        pass


class Clients(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {
            "HOME": str(self.folder), "NODE_PATH": str(ROOT / "build/npm/node_modules")}
        Api.bodies.clear()

    def api(self, tls: ssl.SSLContext | None = None) -> str:
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Api))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        self.addCleanup(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    def watch(self, upstream: str, *words: str, exit_code: int = 0) -> tuple[Any, str]:
        """The summary, and what the command printed."""
        done = subprocess.run([sys.argv[1], "serve", "--json", "--upstream", upstream, *words],
                              cwd=self.folder, env=self.environment, capture_output=True,
                              stdin=subprocess.DEVNULL, text=True, timeout=200, check=False)
        self.assertEqual(done.returncode, exit_code, done.stderr)
        return json.loads(done.stdout), done.stderr

    def need(self, program: str) -> str:
        return shutil.which(program) or self.skipTest(f"there is no {program}")

    def test_curl_sends_chunks_to_a_server_that_only_its_certificate_vouches_for(self) -> None:
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                       "-keyout key.pem -out cert.pem -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1".split(),
                       cwd=self.folder, capture_output=True, check=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "cert.pem", self.folder / "key.pem")
        (self.folder / "big").write_bytes(body := bytes(range(251)) * 20_000)
        upstream, curl = self.api(tls), ["--", "sh", "-c", "curl -sS -X POST -T - {url}/a <big"]

        summary, printed = self.watch(upstream, "--cacert", "cert.pem", *curl)
        self.assertIn(hashlib.sha256(body).hexdigest(), printed)
        self.assertEqual(summary["bytes_sent"], len(body))
        summary, printed = self.watch(upstream, *curl, exit_code=1)
        self.assertEqual(summary["statuses"], {"bad_certificate": 1})
        self.assertIn("certificate is not trusted", printed)

    def test_no_output_holds_a_header_a_query_or_a_body(self) -> None:
        outputs = {"--jobs-csv": "j.csv", "--attempts-csv": "a.csv", "--har": "a.har",
                   "--trace": "t.json", "--record": "r.qsrec"}
        summary, _ = self.watch(
            self.api(), *(word for pair in outputs.items() for word in pair), "--",
            "curl", "-s", "-H", f"Authorization: {SECRET}", "-d", SECRET, "{url}/a?" + SECRET)
        self.assertEqual(summary["ok"], 1)
        request = json.loads((self.folder / "a.har").read_bytes())["log"]["entries"][0]["request"]
        self.assertEqual((request["method"], request["url"]),
                         ("POST", "http://server.invalid/a?job=1"))
        for capture in ("r.qsrec", "a.har"):
            subprocess.run([sys.argv[1], "import", capture, "-o", f"{capture}.json"],
                           cwd=self.folder, capture_output=True, check=True)
        for file in self.folder.iterdir():
            self.assertNotIn(SECRET.encode(), file.read_bytes(), file.name)

    def test_axios_retries_belong_to_their_jobs(self) -> None:
        summary, _ = self.watch(self.api(), "--set", "server.error_rate=0.2", "--goal", "failed<=0",
                                "--goal", "peak_in_flight<=4", "--", "node", "-e", AXIOS)
        self.assertEqual((summary["jobs"], summary["ok"], len(Api.bodies)), (60, 60, 60))
        self.assertGreater(summary["injected"], 0)
        self.assertEqual(summary["attempts"], 60 + summary["injected"])

    def test_requests_gets_through_errors_and_drops(self) -> None:
        summary, _ = self.watch(
            self.api(), "--set", "server.error_rate=0.2", "--set", "server.drop_rate=0.2",
            "--", sys.executable, "-c", REQUESTS, "{url}")
        self.assertEqual([json.loads(body)["id"] for body in Api.bodies], list(range(20)))
        self.assertEqual((summary["jobs"], summary["ok"]), (20, 20))
        self.assertEqual(set(summary["statuses"]), {"201", "500", "dropped"})

    def test_rclone_copies_moves_and_reads_back_over_webdav(self) -> None:
        rclone = self.need("rclone")
        files = {"empty": b"", "a b%20é#?.txt": b"odd", "deep/er/big": bytes(range(251)) * 9000}
        for name, content in files.items():
            (self.folder / "from" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "from" / name).write_bytes(content)
        (self.folder / "store").mkdir()
        server = self.enterContext(subprocess.Popen(
            [rclone, "serve", "webdav", "store", "--addr", "127.0.0.1:0"], cwd=self.folder,
            env=self.environment, stderr=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        upstream = next(found.group() for line in server.stderr or []
                        if (found := re.search(r"http://127.0.0.1:\d+", line)))

        self.watch(upstream, "--goal", "failed<=0", "--", "sh", "-ec", """
            export RCLONE_WEBDAV_URL={url}
            rclone copy from :webdav:one; rclone move :webdav:one :webdav:two
            rclone copy :webdav:two back""")
        for name, content in files.items():
            self.assertEqual((self.folder / "back" / name).read_bytes(), content)

    def test_a_page_in_chromium_gets_its_cookies_and_follows_a_redirect(self) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-background-networking",
                 "--disable-component-update", "--no-first-run", "--virtual-time-budget=60000",
                 "--dump-dom", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        summary, printed = self.watch(self.api(), "--jobs-csv", "jobs.csv", "--",
                                      self.need("chromium"), *flags, "{url}/")
        self.assertIn("arrived with a=1; b=2", printed)
        self.assertEqual((len(Api.bodies), summary["failed"], summary["findings"]), (3, 0, []))
        self.assertIn(",/there,", (self.folder / "jobs.csv").read_text(encoding="utf-8"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
