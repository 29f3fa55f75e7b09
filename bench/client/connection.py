"""A keep-alive connection that reads each reply into the same buffer."""

import json
import socket
from typing import Any, BinaryIO, Self

from bench.client.reply import Reply
from bench.client.signing import HOST, Request
from bench.errors import BenchError

TIMEOUT_SECONDS = 120.0


class Connection:
    """Carries one request at a time. A reply other than a success raises BenchError."""

    def __init__(self, port: int, buffer_bytes: int = 2 << 20) -> None:
        """The buffer grows as needed, but one that fits the largest reply keeps that out of the timings."""
        self._buffer = bytearray(buffer_bytes)
        self._view = memoryview(self._buffer)
        self._filled = 0
        self._reply = Reply()
        self._label = ""
        self._socket = socket.create_connection((HOST, port), TIMEOUT_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def fileno(self) -> int:
        return self._socket.fileno()

    def exchange(self, request: Request, upload: BinaryIO | None = None) -> None:
        """Sends the request, then the whole of `upload`, and waits for the last byte of the reply."""
        self.send(request)
        if upload is not None:
            upload.seek(0)
            self._socket.sendfile(upload)
        while not self.receive():
            pass

    def send(self, request: Request) -> None:
        self._filled = 0
        self._reply = Reply()
        self._label = request.label
        self._socket.sendall(request.wire)

    def receive(self) -> bool:
        """Reads from the socket once, and tells whether the reply is now complete."""
        if self._filled == len(self._buffer):
            self._buffer = self._buffer + bytes(len(self._buffer))
            self._view = memoryview(self._buffer)
        received = self._socket.recv_into(self._view[self._filled :])
        if received == 0:
            raise BenchError(f"{self._label}: the server closed the connection")
        self._filled += received
        if not self._reply.is_complete(self._buffer, self._filled):
            return False
        if self._reply.status >= 300:
            raise BenchError(f"{self._label}: status {self._reply.status}: {self.body()!r:.500}")
        return True

    def body(self) -> bytes:
        """A copy of the latest reply's body."""
        return b"".join(self._view[start:end] for start, end in self._reply.body_spans)

    def json(self) -> Any:
        return json.loads(self.body())


def call(port: int, request: Request) -> Any:
    """Makes one untimed call, and returns the JSON of its reply."""
    with Connection(port, buffer_bytes=64 << 10) as connection:
        connection.exchange(request)
        return connection.json()
