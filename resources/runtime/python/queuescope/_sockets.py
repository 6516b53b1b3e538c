"""Internet sockets that exist only in memory, and names that resolve without DNS."""

import errno
import os
import socket
import sys
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from . import _patching, _readiness, _run, _timeline
from ._http import NOT_HTTP, Connection
from ._scheduler import Thread

ANY_HOST = "192.0.2.1"  # It is reserved for examples.
INTERNET = (-1, socket.AF_INET, socket.AF_INET6)
KIND_BITS = 0xF  # The others are flags.
RealSocket: Any = socket.socket


def _error(number: int) -> OSError:
    winsock_texts = getattr(socket, "errorTab", {})
    return OSError(number, winsock_texts.get(number) or os.strerror(number))


class VirtualSocket(RealSocket):  # type: ignore[misc]
    """It is a `socket.socket` to `isinstance`, but never opens the real one beneath."""

    # These hide the real socket's read-only ones.
    family = type = proto = 0
    timeout: float | None = None
    _descriptor = -1

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1,
                 fileno: None = None) -> None:
        self.family = socket.AddressFamily(max(family, socket.AF_INET))
        self.type = socket.SocketKind(max(type, socket.SOCK_STREAM) & KIND_BITS)
        self.proto, self.timeout = max(proto, 0), socket.getdefaulttimeout()
        self._io_refs, self._closed = 0, False
        self.connection: Connection | None = None
        self.readers: list[Thread] = []
        self.on_change: Callable[[], None] | None = None  # An event loop's.
        self._run = _run.current()
        self._peer: Any = None
        self._options: dict[tuple[int, int], object] = {}
        self._has_timed_out = False
        self._descriptor = _readiness.register(self)

    def __repr__(self) -> str:
        return f"<socket.socket fd={self._descriptor}, raddr={self._peer}>"

    def __del__(self) -> None:
        self._real_close()

    def fileno(self) -> int:
        return self._descriptor

    def settimeout(self, seconds: float | None) -> None:
        if seconds is not None and seconds < 0:
            raise ValueError("Timeout value out of range")
        self.timeout = None if seconds is None else float(seconds)

    def gettimeout(self) -> float | None:
        return self.timeout

    def setblocking(self, blocks: bool) -> None:
        self.settimeout(None if blocks else 0)

    def getblocking(self) -> bool:
        return self.timeout != 0

    def setsockopt(self, level: int, option: int, value: object, *_size: int) -> None:
        self._options[level, option] = value

    def getsockopt(self, level: int, option: int, *_size: int) -> object:
        is_type = (level, option) == (socket.SOL_SOCKET, socket.SO_TYPE)
        return self.type if is_type else self._options.get((level, option), 0)

    if sys.platform == "win32":
        def ioctl(self, control: int, option: object) -> None:
            """It is how Windows tunes keep-alive."""

    def bind(self, address: object) -> None:
        """Libraries bind to learn whether there is IPv6. Only `listen` is refused."""

    def getsockname(self) -> tuple[str, int]:
        return "127.0.0.1", 49152 + self._descriptor % 16384

    def getpeername(self) -> Any:
        self._connected()
        return self._peer

    def connect(self, address: tuple[Any, ...]) -> None:
        this = weakref.ref(self)  # So that a socket which is dropped is closed at once.
        self._peer = address
        self.connection = Connection(
            self._run, address[0], address[1], lambda: VirtualSocket._announce(this()))

    def connect_ex(self, address: tuple[Any, ...]) -> int:
        self.connect(address)
        return 0

    def send(self, data: Any, flags: int = 0) -> int:
        if self.type != socket.SOCK_STREAM:
            self.sendto()
        connection, written = self._connected(), bytes(memoryview(data))
        if self._run is not _run.current():
            raise _error(errno.EPIPE)
        connection.write(written)
        return len(written)

    def sendall(self, data: Any, flags: int = 0) -> None:
        self.send(data)

    def sendmsg(self, buffers: Iterable[Any], *_more: object) -> int:
        return self.send(b"".join(buffers))

    def sendfile(self, file: Any, offset: int = 0, count: int | None = None) -> int:
        file.seek(offset)
        return self.send(file.read(count))

    def sendto(self, *_values: object) -> int:
        _run.current().refuse("a UDP socket")

    recvfrom = recvfrom_into = sendto

    def is_readable(self) -> bool:
        """A connection that a library has kept from an earlier run counts as closed."""
        connection = self.connection
        return connection is not None and (
            bool(connection.unread) or connection.has_ended or self._run is not _run.current())

    def recv(self, size: int, flags: int = 0) -> bytes:
        connection, run = self._connected(), self._run
        if not self.is_readable():
            self._wait_for_data(connection)
        if connection.next_random is not None:
            run.scheduler.current.planned_random = run.timeline.step, connection.next_random
            connection.next_random = None
        data = bytes(connection.unread[:size])
        if not flags & socket.MSG_PEEK:
            del connection.unread[:size]
        return data

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        data = self.recv(nbytes or len(view), flags)
        view[:len(data)] = data
        return len(data)

    def shutdown(self, how: int) -> None:
        if how != socket.SHUT_WR:
            self._hang_up(self._connected())

    def _wait_for_data(self, connection: Connection) -> None:
        run, timeout = self._run, self.gettimeout()
        if timeout == 0:
            raise _error(errno.EWOULDBLOCK)
        if not connection.was_used:
            run.refuse(NOT_HTTP)
        run.note_if_loop_is_blocked("request")
        delay = None if timeout is None else _timeline.microseconds(timeout)
        self._has_timed_out = not run.scheduler.wait_until(self.is_readable, delay, self.readers)
        if self._has_timed_out:
            raise TimeoutError("timed out")

    def _connected(self) -> Connection:
        if self._descriptor < 0:
            raise _error(errno.EBADF)
        if not self.connection:
            raise _error(errno.ENOTCONN)
        return self.connection

    def _announce(self: "VirtualSocket | None") -> None:
        if self:
            for reader in self.readers:
                reader.wake()
            if self.on_change:
                self.on_change()

    def _hang_up(self, connection: Connection) -> None:
        connection.close(self._has_timed_out)
        self._announce()

    def _real_close(self) -> None:
        if self._descriptor >= 0:
            self._descriptor = -1
            if self.connection:
                self._hang_up(self.connection)


def _new_socket(kind: Any, family: int = -1, type: int = -1, proto: int = -1,
                fileno: int | None = None) -> Any:
    if family in INTERNET and fileno is None and not issubclass(kind, VirtualSocket):
        kind = VirtualSocket if kind is RealSocket else kind.__class__(
            kind.__name__, (kind, VirtualSocket), {})
    return RealSocket.__base__.__new__(kind)


def _address_of(host: str | bytes | None) -> str:
    name = host.decode() if isinstance(host, bytes) else host or "localhost"
    if name == "localhost":
        return "127.0.0.1"
    return name if ":" in name or name.replace(".", "").isdigit() else ANY_HOST


def getaddrinfo(host: str | bytes | None, port: str | bytes | int | None, family: int = 0,
                type: int = 0, proto: int = 0, flags: int = 0) -> list[Any]:
    address = _address_of(host)
    service = port.decode() if isinstance(port, bytes) else str(port or 0)
    number = int(service) if service.isdigit() else 443 if service == "https" else 80
    kind = socket.SocketKind(type or socket.SOCK_STREAM)
    protocol = socket.IPPROTO_TCP if kind == socket.SOCK_STREAM else socket.IPPROTO_UDP
    if ":" in address:
        return [(socket.AF_INET6, kind, protocol, "", (address, number, 0, 0))]
    return [(socket.AF_INET, kind, protocol, "", (address, number))]


def install() -> None:
    RealSocket.__new__ = staticmethod(_new_socket)
    RealSocket.listen = _run.refusing("a server")
    RealSocket.connect = RealSocket.connect_ex = _run.refusing("a local socket")
    replacements: dict[str, Callable[..., object]] = {
        "getaddrinfo": getaddrinfo,
        "gethostbyname": _address_of,
        "gethostbyname_ex": lambda host: (host, [], [_address_of(host)]),
        "gethostbyaddr": lambda host: (host, [], [_address_of(host)]),
        "getnameinfo": lambda address, flags: (address[0], str(address[1]))}
    if sys.platform == "win32":  # There a pair is made with a server.
        replacements["socketpair"] = _run.refusing("a local socket")
    for name, function in replacements.items():
        setattr(socket, name, _patching.as_builtin(function))
    _patching.before_each_run(lambda: socket.setdefaulttimeout(None))
