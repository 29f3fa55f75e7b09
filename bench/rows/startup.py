"""How soon a server on an empty folder is ready, and how much memory it then holds."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.catalog import Catalog
from bench.errors import check_equal
from bench.figures import MEBIBYTES, SECONDS, Figure, Reading, ValueAtMost
from bench.run import Run
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server

SUMMARY = "median time from start to ready, and idle resident memory"
SETTLE_SECONDS = 1.0


@dataclass(frozen=True)
class Start:
    seconds: float
    idle_mib: float


def measure(run: Run) -> list[Figure]:
    firn, peer = zip(*(run.on_firn_and_seaweedfs(_observe) for _ in range(run.size(full=3, quick=1))), strict=True)

    def medians(quantity: Callable[[Start], float]) -> tuple[Reading | None, Reading | None]:
        return _median(firn, quantity), _median(peer, quantity)

    return [
        Figure("start to ready", SECONDS, *medians(lambda start: start.seconds), SeaweedFs.name, ValueAtMost(0.3)),
        Figure("idle memory", MEBIBYTES, *medians(lambda start: start.idle_mib), SeaweedFs.name, ValueAtMost(80)),
    ]


def _observe(server: Server) -> Start:
    time.sleep(SETTLE_SECONDS)
    start = Start(server.seconds_to_ready, server.resident_mib())
    # The figures count only for a server that works.
    catalog = Catalog(server)
    created = catalog.create("sales")
    check_equal("id of the new table", catalog.load("sales")["table-uuid"], created["table-uuid"])
    return start


def _median(starts: Sequence[Start | None], quantity: Callable[[Start], float]) -> Reading | None:
    values = [quantity(start) for start in starts if start]
    return Reading(statistics.median(values)) if values else None
