"""The latency of loadTable on a table with a long history."""

from bench.catalog import Catalog
from bench.client.connection import Connection
from bench.client.traffic import median_ms
from bench.figures import MILLISECONDS, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server
from bench.table import AppendedTable

SUMMARY = "median latency of loadTable at 1,000 snapshots, with no ETag and the whole body read"


def measure(run: Run) -> list[Figure]:
    snapshots = run.size(full=1000, quick=100)
    loads = run.size(full=200, quick=50)
    firn, peer = run.on_firn_and_seaweedfs(lambda server: _load_latency(server, snapshots, loads))
    return [Figure(f"loadTable, {snapshots:,} snapshots", MILLISECONDS, firn, peer, SeaweedFs.name, RatioAtLeast(10))]


def _load_latency(server: Server, snapshots: int, loads: int) -> Reading:
    catalog = Catalog(server)
    table = AppendedTable(catalog, "sales")
    table.grow(snapshots)
    with Connection(catalog.iceberg_port) as connection:
        latency_ms = median_ms(connection, [catalog.load_request(table.name)] * loads)
        table.check(connection.json()["metadata"])
        return Reading(latency_ms, f"the reply has {len(connection.body()) / 1000:,.0f} KB")
