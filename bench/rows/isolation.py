"""Whether a busy table slows a quiet one."""

from bench.catalog import Catalog
from bench.client.background import BackgroundClients
from bench.client.connection import Connection
from bench.client.signing import Request
from bench.client.traffic import median_ms
from bench.errors import check_equal
from bench.figures import MILLISECONDS, Figure, RatioAtLeast, Reading
from bench.run import Run
from bench.table import AppendedTable

BUSY_CLIENTS = 16
SUMMARY = f"median latency of a quiet table, alone and while {BUSY_CLIENTS} clients hammer another (Firn only)"
QUIET_SNAPSHOTS = 10
# The tables share cores and a disk, which may double a latency. Queueing behind the busy table would cost far more.
TARGET = RatioAtLeast(1 / 2)


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    samples = run.size(full=200, quick=50)
    with run.firn() as server:
        catalog = Catalog(server)
        busy = AppendedTable(catalog, "busy")
        busy.grow(run.size(full=1000, quick=100))
        alone = _quiet_latencies_ms(catalog, "quiet_0", samples)
        cycles = [_busy_cycle(catalog, busy.name, client) for client in range(BUSY_CLIENTS)]
        with BackgroundClients(catalog.iceberg_port, cycles) as background:
            beside_busy = _quiet_latencies_ms(catalog, "quiet_1", samples)
        _check_busy(catalog, busy)

    note = f"the busy table served {background.requests_per_second:,.0f} requests a second"
    return [
        Figure(
            f"{operation} beside a busy table",
            MILLISECONDS,
            Reading(beside_busy[operation], note),
            Reading(alone[operation]),
            "Firn, alone",
            TARGET,
        )
        for operation in alone
    ]


def _quiet_latencies_ms(catalog: Catalog, name: str, samples: int) -> dict[str, float]:
    """Uses a new table, so that both halves of the comparison see the same length of history."""
    table = AppendedTable(catalog, name)
    table.grow(QUIET_SNAPSHOTS)
    loads = [catalog.load_request(name)] * samples
    commits = [table.next_append() for _ in range(samples)]
    with Connection(catalog.iceberg_port) as connection:
        latencies = {"loadTable": median_ms(connection, loads), "commit": median_ms(connection, commits)}
    table.check(catalog.load(name))
    return latencies


def _busy_cycle(catalog: Catalog, table: str, client: int) -> list[Request]:
    """Loads and commits in turn, as a writer does.

    The commits flip a property, because each of those lands. Of racing appends, most would be cheap conflicts.
    """
    load = catalog.load_request(table)
    switch_on, switch_off = (
        catalog.commit_request(table, [], [{"action": "set-properties", "updates": {f"client_{client}": state}}])
        for state in ("on", "off")
    )
    return [load, switch_on, load, switch_off]


def _check_busy(catalog: Catalog, table: AppendedTable) -> None:
    metadata = catalog.load(table.name)
    table.check(metadata)
    states = [metadata.get("properties", {}).get(f"client_{client}") for client in range(BUSY_CLIENTS)]
    check_equal("last value that each busy client committed", states, ["off"] * BUSY_CLIENTS)
