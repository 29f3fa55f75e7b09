"""Whether ten times the tables, snapshots or files cost more than ten times the time and memory."""

import time
from collections.abc import Callable, Iterator

from bench.athena import Athena
from bench.catalog import BUCKET, NAMESPACE, Catalog
from bench.client.aws import client
from bench.errors import check_equal
from bench.figures import MEBIBYTES, SECONDS, Figure, RatioAtLeast, Reading
from bench.rows.scale import FilledCatalog
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "time and memory with 10,000 tables, snapshots or files, beside those with 1,000 (Firn only)"
FACTOR = 10
TARGET = RatioAtLeast(1 / (1.25 * FACTOR))  # A quarter is left for noise.
TABLE = f"{BUCKET}.{NAMESPACE}.events"

# Does its steps in turn, and yields the name of each that it has finished.
type Work = Callable[[Run, Server, int], Iterator[str]]


def _tables(run: Run, server: Server, count: int) -> Iterator[str]:
    FilledCatalog(server, count).check_loads()
    yield "create and list"


def _snapshots(run: Run, server: Server, count: int) -> Iterator[str]:
    return _insert_and_clean(run, server, commits=count, partitions=1)


def _files(run: Run, server: Server, count: int) -> Iterator[str]:
    return _insert_and_clean(run, server, commits=10, partitions=count // 10)


def _insert_and_clean(run: Run, server: Server, commits: int, partitions: int) -> Iterator[str]:
    bucket, athena = Catalog(server).bucket_arn, Athena(server)
    athena.rows("CREATE TABLE events (part bigint, serial bigint) PARTITIONED BY (part)")
    # The other steps stay on, since old metadata files take room as the square of the commits.
    client(server.port, "s3tables").put_table_maintenance_configuration(
        tableBucketARN=bucket,
        namespace=NAMESPACE,
        name="events",
        type="icebergCompaction",
        value={"status": "disabled"},
    )
    for serial in range(commits):
        athena.rows(f"INSERT INTO events SELECT part, {serial} FROM UNNEST(sequence(1, {partitions})) t(part)")
    yield "insert"
    query, expected = "SELECT sum(serial) FROM events", [[str(partitions * sum(range(commits)))]]
    check_equal("the sum", athena.rows(query), expected)
    yield "query"
    server.run_client(run.firn_binary, "check", TABLE)
    yield "check"
    server.run_client(run.firn_binary, "maintain", TABLE, "--expire-older-than", "0s")
    yield "compact, expire and erase"
    check_equal("the sum after maintenance", athena.rows(query), expected)


def _time_steps(run: Run, work: Work, count: int) -> tuple[dict[str, Reading], Reading]:
    """Also gives the server's peak memory."""
    with run.firn() as server:
        seconds, start = {}, time.perf_counter()
        for step in work(run, server, count):
            seconds[step] = Reading(time.perf_counter() - start)
            start = time.perf_counter()
        return seconds, Reading(server.peak_resident_mib())


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    few, figures = run.size(full=1000, quick=100), []
    works: dict[str, Work] = {"tables": _tables, "snapshots": _snapshots, "files": _files}
    for things, work in works.items():
        (usual, usual_memory), (grown, memory) = _time_steps(run, work, few), _time_steps(run, work, FACTOR * few)
        label, baseline = f"{FACTOR * few:,} {things}", f"Firn, {few:,} {things}"
        figures += [Figure(f"{label}: {step}", SECONDS, grown[step], usual[step], baseline, TARGET) for step in grown]
        figures.append(Figure(f"{label}: peak memory", MEBIBYTES, memory, usual_memory, baseline, TARGET))
    return figures
