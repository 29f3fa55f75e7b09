"""Planning a scan of a table with very many files."""

import time

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog

from bench.catalog import BUCKET, NAMESPACE, Catalog, pyiceberg_catalog
from bench.errors import BenchError
from bench.figures import SECONDS, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "planning a scan of 100,000 files with 10 columns, whole and filtered by statistics, beside PyIceberg"

TABLE = f"{NAMESPACE}.events"
WANTED = 1_234_567

type Planned = tuple[Reading, set[str]]


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    commits = run.size(full=100, quick=5)
    with run.firn() as server:
        catalog = _create_table(server)
        _drive(run, server, "fill", str(commits))
        figures = []
        for label, value, expected in (("all of", None, commits * 1000), ("one of", WANTED, 1)):
            firn, firn_files = _plan_with_firn(run, server, value)
            peer, peer_files = _plan_with_pyiceberg(catalog, value) if run.only is None else (None, firn_files)
            if firn_files != peer_files or len(firn_files) != expected:
                raise BenchError(f"Firn planned {len(firn_files)} files and PyIceberg {len(peer_files)}, or other ones")
            name = f"plan {label} {commits * 1000:,} files"
            figures.append(Figure(name, SECONDS, firn, peer, "PyIceberg", RatioAtLeast(20)))
        return figures


def _create_table(server: Server) -> RestCatalog:
    Catalog(server)
    catalog = pyiceberg_catalog(server)
    with catalog.create_table_transaction(TABLE, pa.schema([(f"c{i}", pa.int64()) for i in range(10)])) as creation:
        creation.update_spec().add_identity("c0").commit()
    return catalog


def _drive(run: Run, server: Server, *arguments: str) -> list[str]:
    return server.run_client(run.firn_binary.with_name("firn_plan"), f"{BUCKET}.{TABLE}", *arguments).splitlines()


def _plan_with_firn(run: Run, server: Server, value: int | None) -> Planned:
    seconds, *files = _drive(run, server, "plan", *([] if value is None else [str(value)]))
    return Reading(float(seconds)), set(files)


def _plan_with_pyiceberg(catalog: RestCatalog, value: int | None) -> Planned:
    start = time.perf_counter()
    tasks = list(catalog.load_table(TABLE).scan("true" if value is None else f"c1 = {value}").plan_files())
    return Reading(time.perf_counter() - start), {task.file.file_path for task in tasks}
