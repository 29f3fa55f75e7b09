"""Finds where an HTTP/1.1 reply ends, without copying or decoding its body."""

import re

from bench.errors import BenchError

_CONTENT_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_CHUNKED = re.compile(rb"\r\ntransfer-encoding: *chunked", re.IGNORECASE)


class Reply:
    """Follows one reply as it arrives at the start of a buffer."""

    __slots__ = ("_end", "_next_chunk", "body_spans", "status")

    def __init__(self) -> None:
        self.status = 0
        self.body_spans: list[tuple[int, int]] = []
        self._end: int | None = None
        self._next_chunk = 0

    def is_complete(self, buffer: bytearray, filled: int) -> bool:
        if not self.status and not self._read_head(buffer, filled):
            return False
        if self._end is None:
            self._read_chunks(buffer, filled)
        return self._end is not None and filled >= self._end

    def _read_head(self, buffer: bytearray, filled: int) -> bool:
        head_end = buffer.find(b"\r\n\r\n", 0, filled)
        if head_end < 0:
            return False
        self.status = int(buffer[9:12])
        body_start = head_end + 4
        if length := _CONTENT_LENGTH.search(buffer, 0, head_end):
            self._end = body_start + int(length[1])
            self.body_spans.append((body_start, self._end))
        elif _CHUNKED.search(buffer, 0, head_end):
            self._next_chunk = body_start
        elif self.status in (204, 304):
            self._end = body_start
        else:
            raise BenchError(f"a reply does not give its length: {bytes(buffer[:head_end])!r}")
        return True

    def _read_chunks(self, buffer: bytearray, filled: int) -> None:
        while (line_end := buffer.find(b"\r\n", self._next_chunk, filled)) >= 0:
            size = int(buffer[self._next_chunk : line_end], 16)
            start = line_end + 2
            self._next_chunk = start + size + 2
            if size == 0:
                self._end = self._next_chunk
                return
            self.body_spans.append((start, start + size))
