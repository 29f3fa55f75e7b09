"""The speed of PUT and GET of one large object, in a single request each."""

import hashlib
import io
import os
import statistics
import tempfile
from typing import BinaryIO

from bench.client.connection import Connection
from bench.client.signing import object_request
from bench.client.traffic import time_exchange
from bench.errors import check_equal
from bench.figures import MB_PER_SECOND, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server

SUMMARY = "median speed of PUT and GET of a 256 MB object"
MB = 1_000_000
BUCKET = "objects"


def measure(run: Run) -> list[Figure]:
    size_mb = run.size(full=256, quick=32)
    copies = run.size(full=5, quick=3)
    with tempfile.TemporaryFile(dir=run.scratch) as payload:
        for _ in range(size_mb):
            payload.write(os.urandom(MB))  # Random, so that compression gains nothing.
        payload.flush()
        firn, peer = run.on_firn_and_seaweedfs(lambda server: _speeds(server, payload, size_mb, copies))
    return [
        Figure(
            f"{method}, {size_mb} MB",
            MB_PER_SECOND,
            firn[method] if firn else None,
            peer[method] if peer else None,
            SeaweedFs.name,
            RatioAtLeast(1.5),
        )
        for method in ("PUT", "GET")
    ]


def _speeds(server: Server, payload: BinaryIO, size_mb: int, copies: int) -> dict[str, Reading]:
    paths = [f"/{BUCKET}/copy-{number}" for number in range(copies)]
    expected_digest = _digest(payload)
    seconds: dict[str, list[float]] = {"PUT": [], "GET": []}
    with Connection(server.port, buffer_bytes=(size_mb + 1) * MB) as connection:
        connection.exchange(object_request(server.port, "PUT", f"/{BUCKET}"))
        # SeaweedFS makes a bucket's volumes at the first write, and stalls and fails if that write is a large one.
        connection.exchange(object_request(server.port, "PUT", f"/{BUCKET}/first", MB), io.BytesIO(os.urandom(MB)))
        for path in paths:
            put = object_request(server.port, "PUT", path, size_mb * MB)
            seconds["PUT"].append(time_exchange(connection, put, payload))
        # Each copy is read once, from the page cache, so a server's own cache of objects plays no part.
        for path in paths:
            seconds["GET"].append(time_exchange(connection, object_request(server.port, "GET", path)))
            check_equal(f"SHA-256 of {path}", hashlib.sha256(connection.body()).hexdigest(), expected_digest)
    return {method: Reading(size_mb / statistics.median(times)) for method, times in seconds.items()}


def _digest(file: BinaryIO) -> str:
    file.seek(0)
    return hashlib.sha256(file.read()).hexdigest()
