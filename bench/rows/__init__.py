"""The rows of the report. To add one, write a module that fits `Row` and list it in `ROWS`."""

from typing import Protocol

from bench.figures import Figure
from bench.rows import (
    access,
    cluster,
    cluster_scale,
    commit,
    compact,
    console,
    copy_groups,
    csv_load,
    firehose,
    growth,
    isolation,
    load,
    merge,
    objects,
    plan,
    postgres,
    replication,
    scale,
    sort,
    startup,
    tpch,
)
from bench.run import Run


class Row(Protocol):
    SUMMARY: str  # One line for --help.

    def measure(self, run: Run) -> list[Figure]:
        """Starts and stops its own servers. Raises BenchError if one of them gives a wrong result."""


ROWS: dict[str, Row] = {
    "commit": commit,
    "access": access,
    "load": load,
    "objects": objects,
    "startup": startup,
    "isolation": isolation,
    "scale": scale,
    "plan": plan,
    "csv_load": csv_load,
    "compact": compact,
    "copy_groups": copy_groups,
    "tpch": tpch,
    "merge": merge,
    "replication": replication,
    "postgres": postgres,
    "firehose": firehose,
    "cluster": cluster,
    "cluster_scale": cluster_scale,
    "console": console,
    "growth": growth,
    "sort": sort,
}
# They take minutes, many gigabytes of disk, or a browser.
ONLY_ON_REQUEST = ("sort", "cluster_scale", "console", "growth")
