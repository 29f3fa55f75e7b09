"""Whether a sort of ten times its memory budget stays inside it."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyiceberg.transforms import IdentityTransform

from bench.catalog import Catalog
from bench.client.connection import Connection
from bench.compaction import ONLY_WHEN_ASKED, FragmentedTable, answer, megabytes
from bench.errors import check_equal
from bench.figures import MEBIBYTES, Figure, Reading, ValueAtMost
from bench.run import Run

BUDGET_MIB = 512
SUMMARY = f"the server's memory while it sorts 5.4 GB with a budget of {BUDGET_MIB} MiB (only on request)"

FILES = 96  # Ten times the budget. One more would be rewritten in a group of its own, and so out of order.
ROWS_IN_FILE = 250_000
PAYLOAD_BYTES = 212
DIGEST = "SELECT count(*), sum(hash(key, payload)) FROM rows"


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    with tempfile.TemporaryDirectory(dir=run.scratch) as folder, run.firn(*ONLY_WHEN_ASKED) as server:
        catalog = Catalog(server)
        table = FragmentedTable(run, server, "noise", _noise(run.size(full=FILES, quick=12)), Path(folder))
        table.table.update_sort_order().asc("key", IdentityTransform()).commit()
        with Connection(catalog.s3tables_port) as connection:
            connection.exchange(catalog.compaction_request(table.name, "sort"))
        server.peak_resident_mib()
        before_mib = server.resident_mib()
        cost = table.compact()
        growth_mib = server.peak_resident_mib() - before_mib

        output = table.download("firn")
        check_equal("count and hash", answer(DIGEST, output), answer(DIGEST, table.inputs))
        keys = pa.concat_tables(pq.read_table(file, columns=["key"]) for file in sorted(output.iterdir()))["key"]
        check_equal("whether the keys ascend", pc.all(pc.less_equal(keys[:-1], keys[1:])).as_py(), True)
        label = f"memory added by sorting {megabytes(table.inputs):,.0f} MB"
    note = f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of processor time, from {before_mib:.0f} MiB"
    return [Figure(label, MEBIBYTES, Reading(growth_mib, note), None, "-", ValueAtMost(BUDGET_MIB))]


def _noise(files: int) -> Iterator[pa.Table]:
    """Rows that do not compress, so that they are as large in memory as on disk."""
    source = random.Random(1)

    def column(kind: pa.DataType) -> pa.Array:
        values = pa.py_buffer(source.randbytes(ROWS_IN_FILE * kind.byte_width))
        return pa.Array.from_buffers(kind, ROWS_IN_FILE, [None, values])

    for _ in range(files):
        yield pa.table({"key": column(pa.int64()), "payload": column(pa.binary(PAYLOAD_BYTES)).cast(pa.binary())})
