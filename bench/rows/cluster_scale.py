"""Whether latency on PostgreSQL and an S3 store grows with the number of tables."""

import time

from bench.backends import backends, metric
from bench.figures import MILLISECONDS, Figure
from bench.rows.scale import TARGET, FilledCatalog, alternate
from bench.run import Run

SUMMARY = "median latency of listing, loading and committing on PostgreSQL and S3, with 100,000 tables and with 1,000"
FEW_TABLES = 1000
SAMPLES = 500
# Empty tables need no maintenance, and finding that out for each would take longer than the rest.
FLAGS = "--automatic-maintenance", "false", "--log-level", "warning"


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    tables = run.size(full=100_000, quick=3000)
    with backends(run) as beneath, beneath.node("large", *FLAGS) as one, beneath.node("small", *FLAGS) as other:
        large, small = FilledCatalog(one, tables), FilledCatalog(other, FEW_TABLES)
        while any(metric(node, "firn_tables_awaiting_files") for node in (one, other)):
            time.sleep(1)
        alternate(large.loads(SAMPLES), small.loads(SAMPLES))  # Both caches then hold these tables.
        latencies = {
            "a page of ListTables": alternate(large.middle_page(SAMPLES), small.middle_page(SAMPLES)),
            "loadTable": alternate(large.loads(SAMPLES), small.loads(SAMPLES)),
            "a commit": alternate(large.commits(SAMPLES), small.commits(SAMPLES)),
        }
        large.check_loads()
    return [
        Figure(f"{operation}, {tables:,} tables", MILLISECONDS, many, few, f"Firn, {FEW_TABLES:,} tables", TARGET)
        for operation, (many, few) in latencies.items()
    ]
