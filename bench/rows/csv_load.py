"""Turning a CSV file into a new table, beside DuckDB turning it into a Parquet file."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
from pyiceberg.catalog.rest import RestCatalog

from bench.catalog import BUCKET, NAMESPACE, Catalog
from bench.client.signing import ACCESS_KEY_ID, HOST, SECRET_ACCESS_KEY
from bench.errors import BenchError, check_equal
from bench.figures import MEBIBYTES, SECONDS, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "firn load --create of 20 million CSV rows beside DuckDB's COPY, and its memory beside a tenth of the rows"

WITHIN_A_QUARTER = RatioAtLeast(1 / 1.25)
OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
ORDERS = """
    SELECT i AS id,
           hash(i, 1) % 100000 AS customer,
           ['books', 'garden', 'toys, games', 'music', 'tools'][1 + (hash(i, 2) % 5)::INT] AS category,
           (hash(i, 3) % 100000) / 100 AS price,
           DATE '2024-01-01' + (hash(i, 4) % 730)::INT AS due,
           TIMESTAMP '2024-01-01' + to_seconds(i) AS sold_at,
           hash(i, 5) % 3 = 0 AS paid,
           CASE WHEN i % 4 > 0 THEN 'order ' || md5(i::TEXT)[:12] END AS note
    FROM range({rows}) AS numbers(i)"""
DIGEST = "SELECT count(*), sum(hash(id, customer, category, price, due, sold_at, paid, note)) FROM rows"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float = 0


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    rows = run.size(full=20_000_000, quick=2_000_000)
    rounds = range(run.size(full=3, quick=1))
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn() as server:
        small, large, parquet = Path(folder, "small.csv"), Path(folder, "large.csv"), Path(folder, "large.parquet")
        _copy(ORDERS.format(rows=rows // 10), small, "FORMAT csv")
        _copy(ORDERS.format(rows=rows), large, "FORMAT csv")
        Catalog(server)
        tenth = _load(run, server, small, "tenth")
        firn, peer = [], []
        for turn in rounds:
            firn.append(_load(run, server, large, f"orders_{turn}"))
            peer.append(_copy(f"FROM read_csv('{large}')", parquet, "FORMAT parquet, COMPRESSION zstd"))
        with duckdb.connect(config=OFFLINE) as database:
            expected = database.read_parquet(str(parquet)).query("rows", DIGEST).fetchall()
            loaded = _catalog(server).load_table(f"{NAMESPACE}.orders_0").scan().to_arrow()
            check_equal("count and hash", database.from_arrow(loaded).query("rows", DIGEST).fetchall(), expected)
        label = f"load {rows:,} CSV rows ({large.stat().st_size / 1e6:,.0f} MB)"
    peak = Reading(max(cost.peak_mib for cost in firn))
    return [
        Figure(label, SECONDS, _median(firn), _median(peer), "DuckDB", WITHIN_A_QUARTER),
        Figure("its peak memory", MEBIBYTES, peak, Reading(tenth.peak_mib), "a tenth of the rows", WITHIN_A_QUARTER),
    ]


def _copy(query: str, target: Path, options: str) -> Cost:
    with duckdb.connect(config=OFFLINE) as database:
        start, cpu_start = time.perf_counter(), time.process_time()
        database.execute(f"COPY ({query}) TO '{target}' ({options})")
        return Cost(time.perf_counter() - start, time.process_time() - cpu_start)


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


def _median(costs: list[Cost]) -> Reading:
    cpu_seconds = statistics.median(cost.cpu_seconds for cost in costs)
    return Reading(statistics.median(cost.seconds for cost in costs), f"{cpu_seconds:.2f} s of processor time")


def _catalog(server: Server) -> RestCatalog:
    endpoint = f"http://{HOST}:{server.port}"
    keys = {"s3.access-key-id": ACCESS_KEY_ID, "s3.secret-access-key": SECRET_ACCESS_KEY}
    return RestCatalog(
        "bench",
        uri=f"{endpoint}/iceberg",
        warehouse=BUCKET,
        credential=f"{ACCESS_KEY_ID}:{SECRET_ACCESS_KEY}",
        **keys | {"s3.endpoint": endpoint, "oauth2-server-uri": f"{endpoint}/iceberg/v1/oauth/tokens"},
    )
