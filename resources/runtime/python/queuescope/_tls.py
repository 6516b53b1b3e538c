"""TLS that encrypts nothing, and trusts the name that was asked for."""

import ssl
from typing import Any

from ._sockets import VirtualSocket


class _Session:
    """What libraries ask of a finished handshake."""

    server_side = session_reused = False
    server_hostname: str | None = None
    context: ssl.SSLContext | None = None
    session = None

    def do_handshake(self, block: bool = False) -> None:
        pass

    def getpeercert(self, binary_form: bool = False) -> object:
        name = self.server_hostname or ""
        return b"" if binary_form else {"subject": ((("commonName", name),),),
                                        "subjectAltName": (("DNS", name),)}

    def version(self) -> str:
        return "TLSv1.3"

    def cipher(self) -> tuple[str, str, int]:
        return "TLS_AES_256_GCM_SHA384", "TLSv1.3", 256

    def _nothing(self, *_values: object) -> None:
        pass

    selected_alpn_protocol = selected_npn_protocol = compression = _nothing
    shared_ciphers = get_channel_binding = _nothing


class _SecureSocket(_Session, VirtualSocket):
    def connect(self, address: tuple[Any, ...]) -> None:
        super().connect(address)
        self._connected().is_secure = True

    def pending(self) -> int:
        return 0

    def unwrap(self) -> "_SecureSocket":
        return self

    def read(self, size: int = 1024) -> bytes:
        return self.recv(size)

    def write(self, data: Any) -> int:
        return self.send(data)


class _SecureBuffers(_Session):
    """In the place of `ssl.SSLObject`, which asyncio and anyio use."""

    def __init__(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def pending(self) -> int:
        return self._incoming.pending

    def unwrap(self) -> None:
        pass

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        if not self._incoming.pending and not self._incoming.eof:
            raise ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete")
        if buffer is None:
            return self._incoming.read(size)
        data = self._incoming.read(min(size, len(buffer)))
        buffer[:len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        return self._outgoing.write(data)


def _wrap_socket(context: ssl.SSLContext, sock: Any, server_side: bool = False,
                 do_handshake_on_connect: bool = True, suppress_ragged_eofs: bool = True,
                 server_hostname: str | None = None, session: object = None) -> Any:
    # The real one also leaves the plain socket detached, and its owner may close that.
    secure = _SecureSocket(sock.family, sock.type, sock.proto)
    secure.context, secure.server_hostname = context, server_hostname
    secure.settimeout(sock.gettimeout())
    if sock.connection:
        secure.connect(sock.getpeername())
    sock.close()
    return secure


def _wrap_bio(context: ssl.SSLContext, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO,
              server_side: bool = False, server_hostname: str | bytes | None = None,
              session: object = None) -> _SecureBuffers:
    secure = _SecureBuffers(incoming, outgoing)
    secure.context = context
    secure.server_hostname = (
        server_hostname.decode() if isinstance(server_hostname, bytes) else server_hostname)
    return secure


def install() -> None:
    setattr(ssl.SSLContext, "wrap_socket", _wrap_socket)
    setattr(ssl.SSLContext, "wrap_bio", _wrap_bio)
    for name in ("load_default_certs", "load_verify_locations", "set_default_verify_paths"):
        setattr(ssl.SSLContext, name, lambda *_values, **_options: None)
