"""Watches a table grow."""

import time
from urllib.parse import quote

from bench.catalog import NAMESPACE
from bench.client.connection import Connection
from bench.client.signing import catalog_request
from bench.errors import BenchError
from bench.servers.server import Server

POLL_SECONDS = 0.004
PATIENCE_SECONDS = 300


def arrival_times(
    server: Server, bucket: str, table: str, rows: int, poll_seconds: float = POLL_SECONDS
) -> list[float]:
    """When each row was first seen in the catalog."""
    path = f"/iceberg/v1/{quote(bucket, safe='')}/namespaces/{NAMESPACE}/tables/{table}?snapshots=refs"
    seen: list[float] = []
    deadline = time.monotonic() + PATIENCE_SECONDS
    with Connection(server.port, buffer_bytes=4 << 20) as connection:
        while len(seen) < rows:
            if time.monotonic() > deadline:
                raise BenchError(f"only {len(seen)} of {rows} rows reached {table}")
            time.sleep(poll_seconds)
            connection.exchange(catalog_request(server.port, "GET", path))
            now = time.perf_counter()
            for snapshot in connection.json()["metadata"]["snapshots"]:
                seen += [now] * (int(snapshot["summary"]["total-records"]) - len(seen))
    return seen
