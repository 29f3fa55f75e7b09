"""TPC-H and a point query through the Athena API."""

import random
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from bench.athena import TextRows, timed
from bench.compaction import ONLY_WHEN_ASKED
from bench.errors import check_equal
from bench.figures import MILLISECONDS, SECONDS, Figure, RatioAtLeast, Reading, ValueAtMost
from bench.orders import Cost
from bench.run import Run
from bench.tpch import Tpch, check_answer, queries
from bench.trino import trino_sql

SUMMARY = "TPC-H at scale 1 beside DuckDB on the bare files and (with --trino) Trino; with deletes; a point query"

POINT_QUERY = "SELECT o_orderkey, o_custkey, o_totalprice, o_orderdate FROM orders WHERE o_orderkey = {}"


@dataclass
class Timings:
    """Each query's best run, which leaves out cold caches and busy moments."""

    best: dict[int, Cost] = field(default_factory=dict)

    def add(self, number: int, cost: Cost) -> None:
        self.best[number] = min(cost, self.best.get(number, cost), key=lambda each: each.seconds)

    def total(self, what: str) -> Reading:
        each = " ".join(f"{1000 * cost.seconds:.0f}" for cost in self.best.values())
        cpu_seconds = sum(cost.cpu_seconds for cost in self.best.values())
        note = f"{what}, ms a query: {each}" + (f"; {cpu_seconds:.2f} s of processor time" if cpu_seconds else "")
        return Reading(sum(cost.seconds for cost in self.best.values()), note)


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    scale, texts = 0.1 if run.quick else 1, queries()
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn(*ONLY_WHEN_ASKED) as server:
        tpch = Tpch(run, server, Path(folder), scale)
        firn, duckdb, answers = _beside_duckdb(tpch, texts)
        point, point_in_duckdb = _point_query(run, tpch)
        trino = _trino(tpch, Path(folder, "trino"), texts, answers) if run.with_trino else None
        tpch.delete_some_rows()
        deleted = _with_deletes(tpch, texts)
    label = f"TPC-H at scale {scale}, all {len(texts)} queries"
    return [
        Figure(label, SECONDS, firn, duckdb, "DuckDB", RatioAtLeast(1 / 1.15)),
        Figure(label, SECONDS, firn, trino, "Trino", RatioAtLeast(3)),
        Figure("the same with 1% deleted", SECONDS, deleted, duckdb, "DuckDB", RatioAtLeast(1 / 1.5)),
        Figure("a point query, end to end", MILLISECONDS, point, point_in_duckdb, "DuckDB", ValueAtMost(30)),
    ]


def _beside_duckdb(tpch: Tpch, texts: dict[int, str]) -> tuple[Reading, Reading, dict[int, TextRows]]:
    """They take turns, so that a busy moment costs both the same."""
    firn, duckdb, answers = Timings(), Timings(), {}
    for number, text in [*texts.items()] * 2:
        answers[number], cost = timed(tpch.athena.rows, text, tpch.athena.server.cpu_seconds)
        firn.add(number, cost)
        expected, cost = timed(tpch.duckdb_rows, text, time.process_time)
        duckdb.add(number, cost)
        check_answer(f"query {number}", answers[number], expected)
    return firn.total("best of 2"), duckdb.total("best of 2"), answers


def _with_deletes(tpch: Tpch, texts: dict[int, str]) -> Reading:
    firn, expected = Timings(), {number: tpch.duckdb_rows(text) for number, text in texts.items()}
    for number, text in [*texts.items()] * 2:
        answer, cost = timed(tpch.athena.rows, text, tpch.athena.server.cpu_seconds)
        firn.add(number, cost)
        check_answer(f"query {number} after the deletes", answer, expected[number])
    return firn.total("with deletes")


def _trino(tpch: Tpch, folder: Path, texts: dict[int, str], answers: dict[int, TextRows]) -> Reading:
    """The first pass warms it."""
    trino = Timings()
    with trino_sql(tpch.athena.server, folder) as rows:
        for number, text in [*texts.items()] * 2:
            answer, cost = timed(rows, text, lambda: 0)
            trino.add(number, cost)
            check_equal(f"Firn's answer to query {number}, beside Trino's", answers[number], answer)
    return trino.total("best of 2 in one JVM")


def _point_query(run: Run, tpch: Tpch) -> tuple[Reading, Reading]:
    """Each asks for another order. Firn's time is that of all three requests, with their signing."""
    keys = [key for (key,) in tpch.duckdb_rows("SELECT o_orderkey FROM orders")]
    firn, duckdb = [], []
    for key in random.Random(0).sample(keys, run.size(full=200, quick=50)):
        answer, cost = timed(tpch.athena.rows, POINT_QUERY.format(key), lambda: 0)
        firn.append(1000 * cost.seconds)
        expected, cost = timed(tpch.duckdb_rows, POINT_QUERY.format(key), lambda: 0)
        duckdb.append(1000 * cost.seconds)
        check_answer(f"order {key}", answer, expected)
    p99 = statistics.quantiles(firn, n=100, method="inclusive")[-1]
    note = f"p99 of {len(firn)} point queries on {len(keys):,} orders was {p99:.1f} ms"
    return Reading(statistics.median(firn), note), Reading(statistics.median(duckdb))
