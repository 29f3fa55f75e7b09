"""Commits a second, with one client on each of several tables."""

import time

from bench.catalog import Catalog
from bench.client.traffic import run_clients
from bench.figures import PER_SECOND, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server
from bench.table import AppendedTable

CLIENTS = 8
SUMMARY = f"add-snapshot commits over Iceberg REST, {CLIENTS} clients on {CLIENTS} tables"


def measure(run: Run) -> list[Figure]:
    # A fixed count, not a fixed time: commits cost more as a history grows, so both servers must reach the same length.
    commits_per_table = run.size(full=200, quick=25)
    firn, peer = run.on_firn_and_seaweedfs(lambda server: commit_rate(server, commits_per_table))
    label = f"commits, {CLIENTS} tables x {commits_per_table}"
    return [Figure(label, PER_SECOND, firn, peer, SeaweedFs.name, RatioAtLeast(10))]


def commit_rate(server: Server, commits_per_table: int) -> Reading:
    catalog = Catalog(server)
    tables = [AppendedTable(catalog, f"sales_{number}") for number in range(CLIENTS)]
    scripts = [[table.next_append() for _ in range(commits_per_table)] for table in tables]

    cpu_before = time.process_time()
    seconds = run_clients(catalog.iceberg_port, scripts)
    client_share = (time.process_time() - cpu_before) / seconds

    for table in tables:
        table.check(catalog.load(table.name))
    return Reading(CLIENTS * commits_per_table / seconds, f"the client used {client_share:.0%} of a core")
