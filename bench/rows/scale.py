"""Whether a catalog of many tables lists and loads as quickly as one of few."""

import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass

from bench.catalog import Catalog, Json
from bench.client.connection import Connection, call
from bench.client.signing import Request
from bench.client.traffic import run_clients, time_exchange
from bench.errors import check_equal
from bench.figures import MILLISECONDS, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "median latency of a page of ListTables and of loadTable, with 10,000 tables and with 10 (Firn only)"
PAGE_SIZE = 10
FEW_TABLES = PAGE_SIZE
CREATING_CLIENTS = 8
SETTLE_SECONDS = 2.0  # Lets the server finish what it put off while creating tables.
# Leaves room for noise and colder caches. Work that grows with the number of tables would cost far more.
TARGET = RatioAtLeast(1 / 1.5)


@dataclass(frozen=True)
class Series:
    port: int
    requests: Sequence[Request]


class FilledCatalog:
    """A catalog of empty tables, and the requests that are timed on it."""

    def __init__(self, server: Server, tables: int) -> None:
        self._catalog = catalog = Catalog(server)
        self._names = [f"table_{number:06}" for number in range(tables)]
        shares = [self._names[client::CREATING_CLIENTS] for client in range(CREATING_CLIENTS)]
        run_clients(catalog.iceberg_port, [map(catalog.create_request, share) for share in shares])
        self._tokens = self._walk_pages()

    def first_page(self, samples: int) -> Series:
        return Series(self._catalog.s3tables_port, [self._catalog.list_request(PAGE_SIZE)] * samples)

    def middle_page(self, samples: int) -> Series:
        request = self._catalog.list_request(PAGE_SIZE, self._tokens[len(self._tokens) // 2])
        return Series(self._catalog.s3tables_port, [request] * samples)

    def loads(self, samples: int) -> Series:
        """Spread over all the tables, so that a cache of a few cannot hide the size of the catalog."""
        names = random.Random(0).choices(self._names, k=samples)
        return Series(self._catalog.iceberg_port, [self._catalog.load_request(name) for name in names])

    def commits(self, samples: int) -> Series:
        """To the tables that `loads` takes."""
        names = random.Random(0).choices(self._names, k=samples)
        update = [{"action": "set-properties", "updates": {"touched": "yes"}}]
        return Series(self._catalog.iceberg_port, [self._catalog.commit_request(name, [], update) for name in names])

    def check_loads(self) -> None:
        names = self._names[:: len(self._names) // FEW_TABLES]
        table_ids = {self._catalog.load(name)["table-uuid"] for name in names}
        check_equal("distinct tables among those loaded", len(table_ids), len(names))

    def _walk_pages(self) -> list[str | None]:
        """Returns the token for each page, having checked the names on it."""
        tokens = []
        page: Json = {}
        for offset in range(0, len(self._names), PAGE_SIZE):
            tokens.append(page.get("continuationToken"))
            page = call(self._catalog.s3tables_port, self._catalog.list_request(PAGE_SIZE, tokens[-1]))
            listed = [table["name"] for table in page["tables"]]
            check_equal(f"tables listed from position {offset}", listed, self._names[offset : offset + PAGE_SIZE])
        return tokens


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    tables = run.size(full=10_000, quick=500)
    samples = run.size(full=1000, quick=200)
    with run.firn() as large_server, run.firn() as small_server:
        large, small = FilledCatalog(large_server, tables), FilledCatalog(small_server, FEW_TABLES)
        time.sleep(SETTLE_SECONDS)
        # The small catalog has a single page, which is the baseline for both of the large one's.
        latencies = {
            "first page": alternate(large.first_page(samples), small.first_page(samples)),
            "middle page": alternate(large.middle_page(samples), small.first_page(samples)),
            "loadTable": alternate(large.loads(samples), small.loads(samples)),
        }
        large.check_loads()
        small.check_loads()
    return [
        Figure(f"{operation}, {tables:,} tables", MILLISECONDS, many, few, f"Firn, {FEW_TABLES} tables", TARGET)
        for operation, (many, few) in latencies.items()
    ]


def alternate(one: Series, other: Series) -> tuple[Reading, Reading]:
    """Median milliseconds of two servers that take turns, so that the machine's noise falls on both alike."""
    with Connection(one.port) as to_one, Connection(other.port) as to_other:
        turns = [
            (time_exchange(to_one, first), time_exchange(to_other, second))
            for first, second in zip(one.requests, other.requests, strict=True)
        ]
    one_ms, other_ms = (1000 * statistics.median(seconds) for seconds in zip(*turns, strict=True))
    return Reading(one_ms), Reading(other_ms)
