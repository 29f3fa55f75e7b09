"""The rows that the benchmarks of data files use, and DuckDB as their peer."""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

from bench.figures import Reading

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


def duckdb_copy(query: str, target: Path, options: str) -> Cost:
    with duckdb.connect(config=OFFLINE) as database:
        start, cpu_start = time.perf_counter(), time.process_time()
        database.execute(f"COPY ({query}) TO '{target}' ({options})")
        return Cost(time.perf_counter() - start, time.process_time() - cpu_start)


def median_cost(costs: list[Cost]) -> Reading:
    cpu_seconds = statistics.median(cost.cpu_seconds for cost in costs)
    return Reading(statistics.median(cost.seconds for cost in costs), f"{cpu_seconds:.2f} s of processor time")
