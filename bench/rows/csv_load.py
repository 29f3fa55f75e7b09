"""Turning a CSV file into a new table, beside DuckDB turning it into a Parquet file."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb

from bench.catalog import BUCKET, NAMESPACE, Catalog, pyiceberg_catalog
from bench.errors import BenchError, check_equal
from bench.figures import MEBIBYTES, SECONDS, Figure, RatioAtLeast, Reading
from bench.orders import DIGEST, OFFLINE, ORDERS, Cost, duckdb_copy, median_cost
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "firn load --create of 20 million CSV rows beside DuckDB's COPY, and its memory beside a tenth of the rows"

WITHIN_A_QUARTER = RatioAtLeast(1 / 1.25)


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    rows = run.size(full=20_000_000, quick=2_000_000)
    rounds = range(run.size(full=3, quick=1))
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn() as server:
        small, large, parquet = Path(folder, "small.csv"), Path(folder, "large.csv"), Path(folder, "large.parquet")
        duckdb_copy(ORDERS.format(rows=rows // 10), small, "FORMAT csv")
        duckdb_copy(ORDERS.format(rows=rows), large, "FORMAT csv")
        Catalog(server)
        tenth = _load(run, server, small, "tenth")
        firn, peer = [], []
        for turn in rounds:
            firn.append(_load(run, server, large, f"orders_{turn}"))
            peer.append(duckdb_copy(f"FROM read_csv('{large}')", parquet, "FORMAT parquet, COMPRESSION zstd"))
        with duckdb.connect(config=OFFLINE) as database:
            expected = database.read_parquet(str(parquet)).query("rows", DIGEST).fetchall()
            loaded = pyiceberg_catalog(server).load_table(f"{NAMESPACE}.orders_0").scan().to_arrow()
            check_equal("count and hash", database.from_arrow(loaded).query("rows", DIGEST).fetchall(), expected)
        label = f"load {rows:,} CSV rows ({large.stat().st_size / 1e6:,.0f} MB)"
    peak = Reading(max(cost.peak_mib for cost in firn))
    return [
        Figure(label, SECONDS, median_cost(firn), median_cost(peer), "DuckDB", WITHIN_A_QUARTER),
        Figure("its peak memory", MEBIBYTES, peak, Reading(tenth.peak_mib), "a tenth of the rows", WITHIN_A_QUARTER),
    ]


def _load(run: Run, server: Server, file: Path, table: str) -> Cost:
    """The time includes the upload and the durable commit; the processor time and memory are the command's own."""
    command = [str(run.firn_binary), "load", str(file), f"{BUCKET}.{NAMESPACE}.{table}", "--create"]
    start, before = time.perf_counter(), os.times()
    peak_kib = 0
    with subprocess.Popen(command, env=server.environment(), stdout=subprocess.DEVNULL) as process:
        # The kernel's total for a child would start from this process's own memory.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak_kib = int(status[0]) if status else peak_kib
            time.sleep(0.01)
    seconds, after = time.perf_counter() - start, os.times()
    if process.returncode != 0:
        raise BenchError(f"firn load exited with status {process.returncode}")
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu_seconds, peak_kib / 1024)
