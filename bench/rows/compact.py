"""Compacting many small files, and what that does to queries and to commits."""

import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.catalog import NAMESPACE, Catalog
from bench.client.connection import Connection
from bench.client.traffic import time_exchange
from bench.compaction import ONLY_WHEN_ASKED, FragmentedTable, answer, beside_duckdb, orders, query_times
from bench.errors import check_equal
from bench.figures import MILLISECONDS, SECONDS, Figure, RatioAtLeast, Reading
from bench.orders import DIGEST
from bench.run import Run
from bench.spark import spark_sql

SUMMARY = "firn maintain on 1,000 files of 5,000 rows, beside DuckDB's COPY and (with --spark) rewrite_data_files"

ROWS_IN_FILE = 5000
COMMIT_PAUSE_SECONDS = 0.005
IDLE_SECONDS = 1


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    files = run.size(full=1000, quick=100)
    label = f"compact {files:,} files of {ROWS_IN_FILE:,} rows"
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn(*ONLY_WHEN_ASKED) as server:
        catalog = Catalog(server)
        table = FragmentedTable(run, server, "orders", orders(files, ROWS_IN_FILE), Path(folder))
        figures = beside_duckdb(run, table, label, RatioAtLeast(1.25))
        after, before = query_times(table.folder / "firn", table.inputs)
        table.restore()
        idle = _commit_latency(catalog, table.name, lambda: time.sleep(IDLE_SECONDS))
        busy = _commit_latency(catalog, table.name, table.compact)
        spark = _spark_time(run, table) if run.with_spark else None
    return [
        *figures,
        Figure("the same query", MILLISECONDS, after, before, "the small files", RatioAtLeast(3)),
        # Both share the cores and a disk, which may double a latency.
        Figure("a commit to the table meanwhile", MILLISECONDS, busy, idle, "Firn, idle", RatioAtLeast(1 / 2)),
        Figure(label, SECONDS, figures[0].firn, spark, "Spark", RatioAtLeast(5)),
    ]


def _commit_latency(catalog: Catalog, table: str, meanwhile: Callable[[], object]) -> Reading:
    """The commits set a property, so that they leave the same files to compact."""
    latencies_ms: list[float] = []
    with ThreadPoolExecutor(1) as pool, Connection(catalog.iceberg_port) as connection:
        work = pool.submit(meanwhile)
        for turn in itertools.takewhile(lambda turn: turn < 2 or not work.done(), itertools.count()):
            request = catalog.commit_request(table, [], [{"action": "set-properties", "updates": {"turn": str(turn)}}])
            latencies_ms.append(1000 * time_exchange(connection, request))
            time.sleep(COMMIT_PAUSE_SECONDS)
        work.result()
    check_equal("last turn committed", catalog.load(table)["properties"]["turn"], str(len(latencies_ms) - 1))
    p99 = statistics.quantiles(latencies_ms, n=100, method="inclusive")[-1]
    return Reading(statistics.median(latencies_ms), f"p99 of {len(latencies_ms)} commits was {p99:.1f} ms")


def _spark_time(run: Run, table: FragmentedTable) -> Reading:
    seconds = []
    with spark_sql(table.server, table.folder / "spark-scratch") as sql:
        for _ in range(run.size(full=3, quick=1)):
            table.restore()
            start = time.perf_counter()
            sql(f"CALL lake.system.rewrite_data_files('{NAMESPACE}.{table.name}')")
            seconds.append(time.perf_counter() - start)
    check_equal("result after Spark's rewrite", answer(DIGEST, table.download("spark")), answer(DIGEST, table.inputs))
    return Reading(min(seconds), f"its best of {len(seconds)} in a running JVM; the first took {seconds[0]:.1f} s")
