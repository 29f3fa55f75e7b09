"""Compacting files whose row groups are large enough to be copied."""

import tempfile
from pathlib import Path

from bench.catalog import Catalog
from bench.compaction import ONLY_WHEN_ASKED, FragmentedTable, beside_duckdb, orders
from bench.figures import Figure, RatioAtLeast
from bench.run import Run

SUMMARY = "firn maintain on 20 files of a million rows, beside DuckDB's COPY"


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    files, rows_in_file = run.size(full=20, quick=8), run.size(full=1_000_000, quick=250_000)
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn(*ONLY_WHEN_ASKED) as server:
        Catalog(server)
        table = FragmentedTable(run, server, "orders", orders(files, rows_in_file), Path(folder))
        return beside_duckdb(run, table, f"compact {files} files of {rows_in_file:,} rows", RatioAtLeast(5))
