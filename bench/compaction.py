"""A table that can be compacted again and again, and the comparison of that with DuckDB's COPY."""

import shutil
import statistics
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from bench.catalog import BUCKET, NAMESPACE, pyiceberg_catalog
from bench.errors import BenchError, check_equal
from bench.figures import MEGABYTES, MILLISECONDS, SECONDS, Figure, RatioAtLeast, Reading
from bench.orders import DIGEST, OFFLINE, ORDERS, Cost, duckdb_copy, median_cost
from bench.run import Run
from bench.servers.server import Server

ONLY_WHEN_ASKED = ("--automatic-maintenance", "false")
NO_WORSE = RatioAtLeast(1)
QUERY = "SELECT category, count(*), sum(customer), max(price) FROM rows WHERE due > '2024-07-01' GROUP BY 1 ORDER BY 1"
QUERY_ROUNDS = 9
UPLOADERS = 4


def orders(files: int, rows_in_file: int) -> Iterator[pa.Table]:
    with duckdb.connect(config=OFFLINE) as database:
        for batch in database.sql(ORDERS.format(rows=files * rows_in_file)).to_arrow_reader(rows_in_file):
            yield pa.Table.from_batches([batch])


def _write(rows: pa.Table, file: Path) -> None:
    """Booleans are plain, because Spark's vectorised reader cannot decode the runs that PyArrow prefers."""
    plain = {field.name: "PLAIN" for field in rows.schema if field.type == pa.bool_()}
    others = [name for name in rows.column_names if name not in plain]
    pq.write_table(rows, file, compression="zstd", use_dictionary=others, column_encoding=plain)


class FragmentedTable:
    def __init__(self, run: Run, server: Server, name: str, files: Iterable[pa.Table], folder: Path) -> None:
        """Creates the table from files like those that PyIceberg writes, and keeps copies below the folder."""
        self.name, self.server, self.folder = name, server, folder
        self.command = [str(run.firn_binary), "maintain", f"{BUCKET}.{NAMESPACE}.{name}"]
        self.inputs = folder / "inputs"
        self.inputs.mkdir()
        for number, rows in enumerate(files):
            if number == 0:
                self.table = pyiceberg_catalog(server).create_table((NAMESPACE, name), rows.schema)
                schema = self.table.schema().as_arrow()
            _write(rows.cast(schema), self.inputs / f"{number:05}.parquet")
        with ThreadPoolExecutor(UPLOADERS) as pool:
            self.table.add_files(list(pool.map(self._upload, sorted(self.inputs.iterdir()))))
        self._fragmented = self.table.snapshots()[-1].snapshot_id

    def restore(self) -> None:
        self.table.refresh().manage_snapshots().set_current_snapshot(self._fragmented).commit()

    def compact(self) -> Cost:
        """Times all of `firn maintain`: starting it, planning, the synced files, the commit and the other jobs."""
        start, cpu_start = time.perf_counter(), self.server.cpu_seconds()
        self.server.run_client(*self.command)
        return Cost(time.perf_counter() - start, self.server.cpu_seconds() - cpu_start)

    def download(self, name: str) -> Path:
        """Copies the live files, which must be fewer than at first, into a new folder."""
        target = self.folder / name
        target.mkdir()
        paths = sorted(task.file.file_path for task in self.table.refresh().scan().plan_files())
        if len(paths) >= len(list(self.inputs.iterdir())):
            raise BenchError(f"{self.name} still has {len(paths)} files")
        for number, path in enumerate(paths):
            with self.table.io.new_input(path).open() as stream, (target / f"{number:05}.parquet").open("wb") as copy:
                shutil.copyfileobj(stream, copy, 8 << 20)
        return target

    def _upload(self, file: Path) -> str:
        location = f"{self.table.location()}/data/{file.name}"
        with self.table.io.new_output(location).create(overwrite=True) as output:
            output.write(file.read_bytes())
        return location


def answer(query: str, folder: Path) -> list[tuple[object, ...]]:
    with duckdb.connect(config=OFFLINE) as database:
        return database.read_parquet(f"{folder}/*.parquet").query("rows", query).fetchall()


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6


def query_times(*folders: Path) -> list[Reading]:
    """DuckDB's, on local files. The folders take turns, so that a busy moment costs them all the same."""
    times: dict[Path, list[float]] = {folder: [] for folder in folders}
    with duckdb.connect(config=OFFLINE) as database:
        for folder in folders * QUERY_ROUNDS:
            start = time.perf_counter()
            database.execute(f"WITH rows AS (FROM read_parquet('{folder}/*.parquet')) {QUERY}").fetchall()
            times[folder].append(1000 * (time.perf_counter() - start))
    return [Reading(statistics.median(times[folder])) for folder in folders]


def beside_duckdb(run: Run, table: FragmentedTable, label: str, target: RatioAtLeast) -> list[Figure]:
    """Time, size and query time. It leaves the results in the table's folders `firn` and `duckdb`."""
    theirs = table.folder / "duckdb"
    theirs.mkdir()
    firn, peer = [], []
    for _ in range(run.size(full=5, quick=1)):
        table.restore()
        firn.append(table.compact())
        source = f"FROM read_parquet('{table.inputs}/*.parquet')"
        peer.append(duckdb_copy(source, theirs / "all.parquet", "FORMAT parquet, COMPRESSION zstd"))
    ours = table.download("firn")
    for query in (DIGEST, QUERY):
        check_equal("result after Firn's compaction", answer(query, ours), answer(query, table.inputs))
        check_equal("result after DuckDB's COPY", answer(query, theirs), answer(query, ours))
    on_ours, on_theirs = query_times(ours, theirs)
    label = f"{label} ({megabytes(table.inputs):,.0f} MB)"
    return [
        Figure(label, SECONDS, median_cost(firn), median_cost(peer), "DuckDB", target),
        Figure("its output", MEGABYTES, Reading(megabytes(ours)), Reading(megabytes(theirs)), "DuckDB", NO_WORSE),
        Figure("a query on its output", MILLISECONDS, on_ours, on_theirs, "DuckDB", NO_WORSE),
    ]
