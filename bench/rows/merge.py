"""A MERGE that changes one row in a hundred."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb

from bench.athena import Athena, create_table, timed
from bench.catalog import NAMESPACE, Catalog, pyiceberg_catalog
from bench.compaction import ONLY_WHEN_ASKED
from bench.figures import SECONDS, Figure, RatioAtLeast, Reading
from bench.orders import OFFLINE, ORDERS, duckdb_copy
from bench.run import Run
from bench.spark import spark_sql
from bench.tpch import check_answer

SUMMARY = "MERGE of 1% of 5 million rows, merge-on-read, beside (with --spark) Spark's"

COLUMNS = ("id", "customer", "category", "price", "due", "sold_at", "paid", "note")
MERGE = f"""
    MERGE INTO {{0}}orders t USING {{0}}changes s ON t.id = s.id
    WHEN MATCHED THEN UPDATE SET customer = s.customer, note = s.note
    WHEN NOT MATCHED THEN INSERT ({", ".join(COLUMNS)}) VALUES ({", ".join(f"s.{name}" for name in COLUMNS)})"""
DIGEST = "SELECT count(*), sum(id), sum(id % 1000 * customer), sum(length(note)), count_if(paid) FROM orders"


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    rows, rounds = run.size(full=5_000_000, quick=500_000), run.size(full=3, quick=2)
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn(*ONLY_WHEN_ASKED) as server:
        orders, changes = Path(folder, "orders.parquet"), Path(folder, "changes.parquet")
        expected = _write_files(rows, orders, changes)
        Catalog(server)
        create_table(run, server, orders)
        create_table(run, server, changes)
        athena, table = Athena(server), pyiceberg_catalog(server).load_table((NAMESPACE, "orders"))
        table.transaction().set_properties({"write.merge.mode": "merge-on-read"}).commit_transaction()
        original = table.snapshots()[-1].snapshot_id

        def best_time(sql: Callable[[str], object], prefix: str) -> Reading:
            seconds = []
            for _ in range(rounds):
                seconds.append(timed(sql, MERGE.format(prefix), lambda: 0)[1].seconds)
                check_answer("the merged table's digest", athena.rows(DIGEST), expected)
                table.refresh().manage_snapshots().set_current_snapshot(original).commit()
            return Reading(min(seconds), f"its best of {rounds}; the first took {seconds[0]:.2f} s")

        firn, spark = best_time(athena.rows, ""), None
        if run.with_spark:
            with spark_sql(server, Path(folder, "spark")) as sql:
                spark = best_time(sql, f"lake.{NAMESPACE}.")
    return [Figure(f"MERGE of 1% of {rows:,} rows", SECONDS, firn, spark, "Spark", RatioAtLeast(3))]


def _write_files(rows: int, orders: Path, changes: Path) -> list[tuple[object, ...]]:
    """The changes are spread over the whole table, and a tenth of them are new. Returns the digest of the outcome."""
    all_rows = f"SELECT * REPLACE (customer::BIGINT AS customer) FROM ({ORDERS})"
    duckdb_copy(all_rows.format(rows=rows), orders, "FORMAT parquet")
    changed = f"id + CASE WHEN id % 1000 = 0 THEN {rows} ELSE 0 END AS id, customer + 1 AS customer, 'changed' AS note"
    duckdb_copy(f"SELECT * REPLACE ({changed}) FROM '{orders}' WHERE id % 100 = 0", changes, "FORMAT parquet")
    merged = f"FROM '{changes}' UNION ALL FROM '{orders}' ANTI JOIN '{changes}' USING (id)"
    with duckdb.connect(config=OFFLINE) as database:
        return database.execute(f"WITH orders AS ({merged}) {DIGEST}").fetchall()
