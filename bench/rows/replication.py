"""How soon a commit reaches a replica on another server, and how fast a first copy is."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

from bench.arrivals import arrival_times
from bench.athena import Athena
from bench.catalog import NAMESPACE, Catalog
from bench.client.aws import client, service_role
from bench.client.delay import delayed
from bench.client.signing import HOST, REGION
from bench.compaction import ONLY_WHEN_ASKED, FragmentedTable, orders
from bench.errors import BenchError, check_equal
from bench.figures import MB_PER_SECOND, MILLISECONDS, Figure, RatioAtLeast, Reading, ValueAtMost
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "replica lag at 10 commits a second, also with 20 ms of round trip; a first copy, beside rclone"
COMMITS_PER_SECOND = 10


class Sites:
    """A source, and a bucket on its peer."""

    def __init__(self, near: Server, far: Server) -> None:
        self.near, self.far = near, far
        self.catalog, self.s3tables = Catalog(near), client(near.port, "s3tables")
        self.role = service_role(near.port, "replication.s3tables.amazonaws.com")
        self._token: dict[str, str] = {}

    def new_standby(self, name: str) -> str:
        arn: str = client(self.far.port, "s3tables").create_table_bucket(name=name)["arn"]
        return arn

    def replicate(self, table: str, standby: str) -> float:
        """Returns the seconds from putting the rule until the status is completed."""
        arn = self.s3tables.get_table(tableBucketARN=self.catalog.bucket_arn, namespace=NAMESPACE, name=table)[
            "tableARN"
        ]
        rule = {"role": self.role, "rules": [{"destinations": [{"destinationTableBucketARN": standby}]}]}
        start = time.perf_counter()
        reply = self.s3tables.put_table_replication(tableArn=arn, configuration=rule, **self._token)
        self._token = {"versionToken": reply["versionToken"]}
        while True:
            [status] = self.s3tables.get_table_replication_status(tableArn=arn)["destinations"]
            if status["replicationStatus"] == "completed":
                return time.perf_counter() - start
            if "failureMessage" in status:
                raise BenchError(status["failureMessage"])
            time.sleep(0.02)


@contextmanager
def _sites(run: Run, round_trip_seconds: float, *flags: str) -> Iterator[Sites]:
    with (
        run.firn(*flags) as far,
        delayed(far.port, round_trip_seconds) if round_trip_seconds else nullcontext(far.port) as port,
        run.firn("--peer", f"{REGION}=http://{HOST}:{port}", *flags) as near,
    ):
        yield Sites(near, far)


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    commits, figures = run.size(full=600, quick=50), []
    for round_trip_ms in (0, 20):
        with _sites(run, round_trip_ms / 1000) as sites:
            label = f"p99 lag of {commits} commits, {round_trip_ms} ms of round trip"
            figures.append(Figure(label, MILLISECONDS, _lag(sites, commits), None, "", ValueAtMost(1000)))
    for files, rows in [(run.size(full=1000, quick=100), 5000), (run.size(full=20, quick=4), 2_000_000)]:
        with _sites(run, 0, *ONLY_WHEN_ASKED) as sites:
            figures.append(_first_copy(run, sites, files, rows))
    return figures


def _lag(sites: Sites, commits: int) -> Reading:
    """From the end of each INSERT until the replica's catalog shows its row. The source is compacted meanwhile."""
    athena, standby = Athena(sites.near), sites.new_standby("standby")
    athena.rows("CREATE TABLE events (id bigint)")
    sites.replicate("events", standby)
    committed = []
    with ThreadPoolExecutor(1) as pool:
        arrivals = pool.submit(arrival_times, sites.far, standby, "events", commits)
        start = time.perf_counter()
        for number in range(commits):
            time.sleep(max(0, start + number / COMMITS_PER_SECOND - time.perf_counter()))
            athena.rows(f"INSERT INTO events VALUES {number}")
            committed.append(time.perf_counter())
        lags = [max(0, arrived - done) * 1000 for arrived, done in zip(arrivals.result(), committed, strict=True)]
    rate = (commits - 1) / (committed[-1] - committed[0])
    note = f"median {statistics.median(lags):.0f} ms, most {max(lags):.0f} ms, at {rate:.1f} commits a second"
    return Reading(statistics.quantiles(lags, n=100, method="inclusive")[98], note)


def _first_copy(run: Run, sites: Sites, files: int, rows: int) -> Figure:
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder:
        FragmentedTable(run, sites.near, "orders", orders(files, rows), Path(folder))
    warehouse = sites.catalog.load("orders")["location"].removeprefix("s3://")
    content = _data_files(sites.near, warehouse)
    megabytes = sum(content.values()) / 1e6
    firn, rclone = [], []
    for turn in range(3):
        standby = sites.new_standby(f"standby-{turn}")
        os.sync()
        firn.append(megabytes / sites.replicate("orders", standby))
        replica = client(sites.far.port, "s3tables").get_table(
            tableBucketARN=standby, namespace=NAMESPACE, name="orders"
        )
        check_equal(
            "the replica's files", _data_files(sites.far, replica["warehouseLocation"].removeprefix("s3://")), content
        )
        client(sites.far.port, "s3").create_bucket(Bucket=f"copy-{turn}")
        os.sync()
        rclone.append(megabytes / _rclone(sites, warehouse, f"copy-{turn}"))
        check_equal("rclone's files", _data_files(sites.far, f"copy-{turn}"), content)
    label = f"first copy of {files:,} files ({megabytes:,.0f} MB)"
    medians = [Reading(statistics.median(rates)) for rates in (firn, rclone)]
    return Figure(label, MB_PER_SECOND, medians[0], medians[1], "rclone", RatioAtLeast(0.7))


def _data_files(server: Server, bucket: str) -> dict[str, int]:
    pages = client(server.port, "s3").get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix="data/")
    return {one["Key"]: one["Size"] for page in pages for one in page["Contents"]}


def _rclone(sites: Sites, source: str, target: str) -> float:
    def remote(server: Server, bucket: str) -> str:
        return f":s3,provider=Other,env_auth,region={REGION},endpoint='http://{HOST}:{server.port}':{bucket}"

    command = ["rclone", "copy", "--config=", "--transfers=8", "--s3-no-check-bucket", "--s3-no-head"]
    start = time.perf_counter()
    sites.near.run_client(*command, remote(sites.near, source), remote(sites.far, target))
    return time.perf_counter() - start
