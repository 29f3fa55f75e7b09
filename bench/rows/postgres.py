"""How soon, how fast and in how much memory an integration follows PostgreSQL."""

import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from bench.arrivals import arrival_times
from bench.athena import Athena
from bench.catalog import BUCKET, NAMESPACE, Catalog
from bench.client.aws import client, policy, service_role
from bench.client.signing import HOST, REGION
from bench.errors import BenchError, check_equal
from bench.figures import MEGABYTES, MILLISECONDS, PER_SECOND, Figure, RatioAtLeast, Reading, ValueAtMost
from bench.run import Run
from bench.servers.postgres import PASSWORD, USER, Postgres
from bench.servers.server import Server

SUMMARY = "an integration's lag and memory with 10 million keys; its rate of changes, beside pg_recvlogical"
ACCOUNT = "123456789012"
TRANSACTIONS_PER_SECOND = 50
ROWS = "SELECT n, 'product ' || n % 1000, 1, n % 9973 / 100.0, now() FROM generate_series({}, {}) n"
TOTALS = "SELECT count(*), sum(id), sum(quantity) FROM orders"


class Source:
    """`orders` is changed by key. Each row of `marks` shows when the transaction that added it has arrived."""

    def __init__(self, server: Server, postgres: Postgres, session: psycopg.Connection[Any], keys: int) -> None:
        self.server, self.postgres, self.session, self.keys = server, postgres, session, keys
        self.glue, self.bucket = client(server.port, "glue"), Catalog(server).bucket_arn
        session.execute("CREATE TABLE marks (id serial PRIMARY KEY)")
        session.execute(
            "CREATE TABLE orders (id bigint, product text, quantity int, price numeric(9,2), at timestamptz)"
        )
        session.execute(f"INSERT INTO orders {ROWS.format(1, keys)}; ALTER TABLE orders ADD PRIMARY KEY (id)")
        session.execute("CHECKPOINT")

    def integrate(self, **config: str) -> str:
        """Returns the integration's ARN, once the first copy is there."""
        glue, scope = self.glue, f"arn:aws:glue:{REGION}:{ACCOUNT}"
        target = f"{scope}:database/s3tablescatalog/{BUCKET}/{NAMESPACE}"
        role = {"RoleArn": service_role(self.server.port, "glue.amazonaws.com")}
        glue.create_integration_resource_property(ResourceArn=target, TargetProcessingProperties=role)
        principals = {"AWS": ACCOUNT, "Service": "glue.amazonaws.com"}
        inbound = {"Effect": "Allow", "Principal": principals, "Action": "glue:*InboundIntegration", "Resource": "*"}
        glue.put_resource_policy(PolicyInJson=policy(inbound))
        glue.create_connection(ConnectionInput=self.postgres.connection_input("postgres"))
        made = glue.create_integration(
            IntegrationName="bench",
            SourceArn=f"{scope}:connection/postgres",
            TargetArn=target,
            IntegrationConfig=config,
        )
        while (described := glue.describe_integrations()["Integrations"][0])["Status"] != "ACTIVE":
            if described["Errors"]:
                raise BenchError(str(described["Errors"]))
            time.sleep(0.1)
        return str(made["IntegrationArn"])

    def check(self) -> None:
        [totals] = self.session.execute(TOTALS).fetchall()
        check_equal("the table's totals", Athena(self.server).rows(TOTALS), [list(map(str, totals))])


@contextmanager
def _source(run: Run, keys: int) -> Iterator[Source]:
    with (
        tempfile.TemporaryDirectory(dir=run.scratch) as folder,
        Postgres(Path(folder), "max_wal_size=8GB", "autovacuum=off") as postgres,
        postgres.connect() as session,
        run.firn("--postgres-hosts", postgres.address) as server,
    ):
        yield Source(server, postgres, session, keys)


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    with _source(run, run.size(full=10_000_000, quick=100_000)) as source:
        figures = _following(source, run.size(full=3000, quick=250))
    with _source(run, run.size(full=1_000_000, quick=100_000)) as source:
        return [*figures, _catching_up(source, run.size(full=20_000, quick=2000))]


def _following(source: Source, transactions: int) -> list[Figure]:
    """Each transaction updates ten rows at random. Maintenance runs meanwhile."""
    start = time.perf_counter()
    source.integrate()
    copying = f"the first copy took {time.perf_counter() - start:.1f} s"
    rng, committed = random.Random(1), []
    with ThreadPoolExecutor(1) as pool:
        arrivals = pool.submit(arrival_times, source.server, source.bucket, "marks", transactions, 0.01)
        start = time.perf_counter()
        for number in range(transactions):
            time.sleep(max(0, start + number / TRANSACTIONS_PER_SECOND - time.perf_counter()))
            keys = ", ".join(str(rng.randint(1, source.keys)) for _ in range(10))
            source.session.execute(
                f"UPDATE orders SET quantity = quantity + 1 WHERE id IN ({keys}); INSERT INTO marks DEFAULT VALUES"
            )
            committed.append(time.perf_counter())
        lags = [(arrived - done) * 1000 for arrived, done in zip(arrivals.result(), committed, strict=True)]
    memory = Reading(source.server.peak_resident_mib() * 2**20 / 1e6, copying)
    source.check()
    note = f"median {statistics.median(lags):.0f} ms, most {max(lags):.0f} ms"
    lag = Reading(statistics.quantiles(lags, n=100, method="inclusive")[98], note)
    return [
        Figure(f"p99 until visible, {source.keys:,} keys", MILLISECONDS, lag, None, "", ValueAtMost(2000)),
        Figure("peak memory, with the first copy", MEGABYTES, memory, None, "", ValueAtMost(512)),
    ]


def _catching_up(source: Source, transactions: int) -> Figure:
    """Both read the same backlog. Each transaction has 50 inserts, 40 updates and 10 deletes."""
    session, keys = source.session, source.keys
    arn = source.integrate(RefreshInterval="8640")
    session.execute("CREATE PUBLICATION peer FOR TABLE orders, marks")
    session.execute("SELECT pg_create_logical_replication_slot('peer', 'pgoutput')")
    session.execute("SET synchronous_commit = off")
    rng = random.Random(1)
    for number in range(transactions):
        new, old = keys + 1 + 50 * number, rng.randint(10 * transactions + 1, keys - 40)
        session.execute(
            f"INSERT INTO orders {ROWS.format(new, new + 49)};"
            f" UPDATE orders SET quantity = quantity + 1 WHERE id BETWEEN {old} AND {old + 39};"
            f" DELETE FROM orders WHERE id BETWEEN {10 * number + 1} AND {10 * number + 10}"
        )
    session.execute("INSERT INTO marks DEFAULT VALUES")
    session.execute("CHECKPOINT")
    peer = _drain(source)
    start = time.perf_counter()
    source.glue.modify_integration(IntegrationIdentifier=arn, Description="Due at once")
    [end] = arrival_times(source.server, source.bucket, "marks", 1, 0.02)
    source.check()
    changes = 100 * transactions
    rates = Reading(changes / (end - start)), Reading(changes / peer)
    return Figure(f"a backlog of {changes:,} changes", PER_SECOND, *rates, "pg_recvlogical", RatioAtLeast(0.5))


def _drain(source: Source) -> float:
    [(end,)] = source.session.execute("SELECT pg_current_wal_flush_lsn()").fetchall()
    login = [f"--host={HOST}", f"--port={source.postgres.port}", f"--username={USER}", "--dbname=postgres"]
    options = ["--slot=peer", "--start", f"--endpos={end}", "-o", "proto_version=1", "-o", "publication_names=peer"]
    start = time.perf_counter()
    subprocess.run(
        ["pg_recvlogical", *login, *options, "--fsync-interval=0", f"--file={os.devnull}"],
        env=os.environ | {"PGPASSWORD": PASSWORD},
        check=True,
    )
    return time.perf_counter() - start
