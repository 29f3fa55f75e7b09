"""TPC-H's tables in Firn, and DuckDB on copies of their Parquet files."""

import re
import shutil
import subprocess
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import duckdb

from bench.athena import Athena, TextRows, create_table
from bench.catalog import NAMESPACE, Catalog, pyiceberg_catalog
from bench.errors import BenchError, check_equal
from bench.orders import OFFLINE
from bench.run import Run
from bench.servers.server import Server

type Rows = list[tuple[object, ...]]

# For each table, about one row in a hundred, spread evenly.
DELETED = {
    "lineitem": "(l_orderkey + l_partkey) % 100 = 1",
    "orders": "o_orderkey % 101 = 1",
    "partsupp": "(ps_partkey + ps_availqty) % 100 = 1",
    "part": "p_partkey % 100 = 1",
    "customer": "c_custkey % 100 = 1",
    "supplier": "s_suppkey % 100 = 1",
}
TABLES = (*DELETED, "nation", "region")


def queries() -> dict[int, str]:
    """By number, from DuckDB's extension."""
    extension = files("duckdb_extension_tpch") / f"extensions/v{duckdb.__version__}/tpch.duckdb_extension"
    with duckdb.connect(config=OFFLINE) as database:
        found = database.execute(f"LOAD '{extension}'; FROM tpch_queries()").fetchall()
    # Only DuckDB can group by an alias.
    return {number: re.sub(r"GROUP BY\s+supplier_no", "GROUP BY l_suppkey", text) for number, text in found}


class Tpch:
    def __init__(self, run: Run, server: Server, folder: Path, scale: float) -> None:
        self.athena = Athena(server)
        self.duckdb = duckdb.connect(config=OFFLINE)
        self._folder = folder
        generate = ["tpchgen-cli", "parquet", "--scale-factor", str(scale), "--output-dir", str(folder), "--quiet"]
        subprocess.run(generate, check=True)
        Catalog(server)
        for name in TABLES:
            create_table(run, server, folder / f"{name}.parquet")
            self._download(server, name)
            self._define_view(name, "true")

    def delete_some_rows(self) -> None:
        for name, condition in DELETED.items():
            self.athena.rows(f"DELETE FROM {name} WHERE {condition}")
            self._define_view(name, f"NOT ({condition})")

    def duckdb_rows(self, query: str) -> Rows:
        return self.duckdb.execute(query).fetchall()

    def _define_view(self, name: str, condition: str) -> None:
        source = f"read_parquet('{self._folder}/{name}/*.parquet')"
        self.duckdb.execute(f"CREATE OR REPLACE VIEW {name} AS FROM {source} WHERE {condition}")

    def _download(self, server: Server, name: str) -> None:
        table = pyiceberg_catalog(server).load_table((NAMESPACE, name))
        (self._folder / name).mkdir()
        for number, task in enumerate(table.scan().plan_files()):
            target = self._folder / name / f"{number}.parquet"
            with table.io.new_input(task.file.file_path).open() as stream, target.open("wb") as copy:
                shutil.copyfileobj(stream, copy, 8 << 20)


def check_answer(what: str, found: TextRows, expected: Rows) -> None:
    check_equal(f"number of rows of {what}", len(found), len(expected))
    for ours, theirs in zip(found, expected, strict=True):
        if not all(_agrees(text, value) for text, value in zip(ours, theirs, strict=True)):
            raise BenchError(f"a row of {what}: expected {theirs}, found {ours}")


def _agrees(text: str | None, value: object) -> bool:
    """DuckDB's averages and ratios are floats where Trino's are rounded decimals. TPC-H allows them 1%."""
    if text is None or value is None:
        return text is value
    if isinstance(value, float):
        last_digit = 10.0 ** -len(text.partition(".")[2])
        return abs(float(text) - value) <= max(last_digit, abs(value) / 100)
    return Decimal(text) == value if isinstance(value, Decimal) else text == str(value)
