"""The server's end of a connection: requests are read from bytes, and replies become bytes."""

import re
from collections import deque
from collections.abc import Callable
from http import HTTPStatus

from ._messages import Reply
from ._run import Run

REQUEST_LINE = re.compile(r"([A-Z][A-Z_-]*) (\S+) HTTP/1\.([01])")
START_OF_REQUEST = re.compile(rb"[A-Z_-]{0,20}$|[A-Z_-]{1,20} [!-~\x80-\xff]*( [HTP/1.0]*\r?)?$")
BOUNDARY = re.compile(r'multipart/.*boundary="?([^";]+)', re.IGNORECASE)
REASONS = {status.value: status.phrase for status in HTTPStatus}
NOT_HTTP = "a connection that does not speak HTTP"


class _Exchange:
    def __init__(self, method: str, target: str, version: str, headers: dict[str, str]) -> None:
        self.method, self.target, self.headers = method, target, headers
        wish = headers.get("connection", "").lower()
        self.closes = "close" in wish or version == "0" and "keep-alive" not in wish
        self.body = bytearray()
        self.request = 0
        self.reply: Reply | None = None

    def response(self, reply: Reply) -> bytes:
        status, body = reply["status"], reply["body"].encode()
        lines = [f"HTTP/1.1 {status} {REASONS.get(status, 'Unknown')}",
                 f"Content-Type: {'application/json' if reply.get('is_json') else 'text/plain'}"]
        has_no_body = status in (204, 304)
        if not has_no_body:
            lines.append(f"Content-Length: {len(body)}")
        if "retry_after_s" in reply:
            lines.append(f"Retry-After: {reply['retry_after_s']}")
        if self.closes:
            lines.append("Connection: close")
        head = "\r\n".join([*lines, "", ""]).encode()
        return head if has_no_body or self.method == "HEAD" else head + body


class Connection:
    def __init__(self, run: Run, host: str, port: int, on_change: Callable[[], None]) -> None:
        self.is_secure = port == 443
        self.unread = bytearray()
        self.has_ended = False  # The server has closed it.
        self.was_used = False
        self.next_random: float | None = None
        self._run = run
        self._address = f"{host}:{port}"
        self._on_change = on_change
        self._written = bytearray()
        self._partial: _Exchange | None = None
        self._exchanges: deque[_Exchange] = deque()

    def write(self, data: bytes) -> None:
        self.was_used = True
        self._written += data
        while self._written and not self.has_ended:
            exchange = self._partial = self._partial or self._read_head()
            if not exchange or not self._read_body(exchange):
                return
            self._partial = None
            self._submit(exchange)

    def close(self, timed_out: bool) -> None:
        self.has_ended = True
        while self._exchanges:
            self._run.requests.abort(self._exchanges.popleft().request, timed_out)

    def _read_head(self) -> _Exchange | None:
        first, has_line, _ = self._written.partition(b"\n")
        found = REQUEST_LINE.fullmatch(first.decode("latin-1").rstrip("\r"))
        if not (found if has_line else START_OF_REQUEST.match(first)):
            self._run.refuse(NOT_HTTP)
        end = re.search(rb"\r?\n\r?\n", self._written)
        if not found or not end:
            return None
        fields = (line.partition(":")
                  for line in self._written[:end.start()].decode("latin-1").split("\n")[1:])
        headers = {name.lower(): value.strip() for name, _, value in fields}
        del self._written[:end.end()]
        if headers.get("upgrade", "").lower() == "websocket":
            self._run.refuse("a WebSocket")
        if headers.get("expect", "").lower() == "100-continue":
            self._respond(b"HTTP/1.1 100 Continue\r\n\r\n")
        return _Exchange(found[1], found[2], found[3], headers)

    def _read_body(self, exchange: _Exchange) -> bool:
        """Whether all of it has come."""
        written = self._written
        if "chunked" not in exchange.headers.get("transfer-encoding", "").lower():
            size = self._number(exchange.headers.get("content-length", "0"), 10)
            if len(written) < size:
                return False
            exchange.body = written[:size]
            del written[:size]
            return True
        while (line_end := written.find(b"\r\n")) >= 0:
            size = self._number(written[:line_end].decode("latin-1").partition(";")[0], 16)
            end = line_end + 2 + size if size else written.find(b"\r\n\r\n", line_end) + 2
            if end < line_end + 2 or len(written) < end + 2:
                break
            exchange.body += written[line_end + 2:line_end + 2 + size]
            del written[:end + 2]
            if not size:
                return True
        return False

    def _number(self, text: str, base: int) -> int:
        try:
            return abs(int(text, base))
        except ValueError:
            self._run.refuse(NOT_HTTP)

    def _submit(self, exchange: _Exchange) -> None:
        if exchange.method == "CONNECT":  # The program has named a proxy.
            self._respond(b"HTTP/1.1 200 OK\r\n\r\n")
            return
        url = exchange.target
        if not url.startswith(("http://", "https://")):
            host = exchange.headers.get("host") or self._address
            url = f"{'https' if self.is_secure else 'http'}://{host}/{url.removeprefix('/')}"
        body, exchange.body = bytes(exchange.body), bytearray()
        if boundary := BOUNDARY.match(exchange.headers.get("content-type", "")):
            body = body.replace(boundary[1].encode("latin-1"), b"")  # A retry draws a new one.
        self._exchanges.append(exchange)
        exchange.request = self._run.requests.send(
            exchange.method, url, body, lambda reply: self._take_reply(exchange, reply))

    def _take_reply(self, answered: _Exchange, reply: Reply) -> None:
        answered.reply = reply
        self.next_random = reply.get("next_random")
        while self._exchanges and (first := self._exchanges[0].reply):
            exchange = self._exchanges.popleft()
            if first["status"]:
                self.unread += exchange.response(first)
            if exchange.closes or not first["status"]:
                self.close(timed_out=False)
        self._on_change()

    def _respond(self, data: bytes) -> None:
        self.unread += data
        self._on_change()
