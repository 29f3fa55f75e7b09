"""What commits, bytes and idle tables cost with the state in PostgreSQL and the objects in an S3 store."""

import os
import time

from bench.athena import Athena
from bench.backends import Backends, backends, metric
from bench.catalog import Catalog
from bench.client.aws import client
from bench.figures import MB_PER_SECOND, PER_SECOND, REQUESTS, Figure, RatioAtLeast, Reading, ValueAtMost
from bench.rows.commit import CLIENTS, commit_rate
from bench.run import Run
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server

SUMMARY = "commits on PostgreSQL and SeaweedFS's S3, beside SeaweedFS's own catalog; bytes through a node; idleness"
STORE_REQUESTS = "firn_store_requests_total"
# The commits name no real manifests, at which maintenance would only fail.
UNMAINTAINED = "--automatic-maintenance", "false"


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    commits, peer = run.size(full=200, quick=25), None
    if run.includes("seaweedfs"):
        with run.seaweedfs() as server:
            peer = commit_rate(server, commits)
    with backends(run) as beneath:
        rates = {
            "and S3": _commits(beneath, commits, with_store=True),
            "alone": _commits(beneath, commits, with_store=False),
        }
        figures = [
            Figure(f"commits on PostgreSQL {what}", PER_SECOND, rate, peer, SeaweedFs.name, RatioAtLeast(3))
            for what, rate in rates.items()
        ]
        with beneath.node("bytes") as node:
            figures += _bytes(node, beneath.store, run.size(full=256, quick=32) * 10**6)
        with beneath.node("idle") as node:
            return [*figures, _idleness(node, run.size(full=100, quick=10), run.size(full=30, quick=5))]


def _commits(beneath: Backends, per_table: int, with_store: bool) -> Reading:
    with beneath.node(f"commits_{with_store}".lower(), *UNMAINTAINED, with_store=with_store) as node:
        before = node.cpu_seconds(), beneath.store.cpu_seconds()
        rate, count = commit_rate(node, per_table), CLIENTS * per_table
        firn_ms, store_ms = (
            1000 * (one.cpu_seconds() - was) / count for one, was in zip((node, beneath.store), before, strict=True)
        )
        if not with_store:
            return Reading(rate.value, f"without the store, a commit took {firn_ms:.2f} ms of Firn's processor time")
        requests = metric(node, STORE_REQUESTS) / count
        times = f"{firn_ms:.2f} ms of Firn's processor time, {store_ms:.2f} ms of the store's"
        return Reading(rate.value, f"a commit took {times} and {requests:.2f} requests")


def _bytes(node: Server, store: Server, size: int) -> list[Figure]:
    content, figures = os.urandom(size), []
    clients = {server: client(server.port, "s3") for server in (node, store)}
    clients[node].create_bucket(Bucket="store")

    def transfer(server: Server, method: str) -> Reading:
        s3, cpu, start = clients[server], server.cpu_seconds(), time.perf_counter()
        if method == "PUT":
            s3.put_object(Bucket="store", Key="big", Body=content)
        else:
            for _ in s3.get_object(Bucket="store", Key="big")["Body"].iter_chunks(1 << 20):
                pass
        rate = size / 1e6 / (time.perf_counter() - start)
        return Reading(rate, f"a {method} took {(server.cpu_seconds() - cpu) * 1e9 / size:.1f} s of its processor a GB")

    for method in "PUT", "GET":
        readings = transfer(node, method), transfer(store, method)
        figures.append(
            Figure(f"{method} through a node", MB_PER_SECOND, *readings, "the store itself", RatioAtLeast(0.3))
        )
    return figures


def _idleness(node: Server, tables: int, seconds: int) -> Figure:
    Catalog(node)
    athena = Athena(node)
    for number in range(tables):
        athena.rows(f"CREATE TABLE t{number} AS SELECT 1 AS id")
    time.sleep(15)  # The jobs that follow a commit have then run.
    before = metric(node, STORE_REQUESTS)
    time.sleep(seconds)
    requests = Reading(metric(node, STORE_REQUESTS) - before)
    return Figure(f"to the store in {seconds} s, {tables} idle tables", REQUESTS, requests, None, "", ValueAtMost(0))
