"""Each limit can be reached, and one more is refused with its number, by a server with caps on memory and time."""

import re
import resource

import pytest
from botocore.exceptions import ClientError

from support.access import ROOT
from support.athena import QueryError
from support.limits import access, ingest, sql, storage
from support.limits.cases import GIB, RefusalError
from support.s3_process import peak_memory_bytes
from support.server import REPOSITORY, Server
from support.walk.world import World

LIMITS = [*storage.LIMITS, *access.LIMITS, *ingest.LIMITS, *sql.LIMITS]
ROWS = (REPOSITORY / "docs/limits.md").read_text().splitlines()
PROCESSOR_SECONDS = 120
SLOW_COUNT = 5000


def is_named(limit, text):
    return any(re.search(rf"(?<![\d,]){spelling}(?!,?\d)", text) for spelling in limit.spellings())


@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: f"{limit.row} {limit.most}")
def test_a_limit_is_where_the_manual_says(limit, tmp_path, request):
    assert any(row.startswith(f"| {limit.row}") and is_named(limit, row) for row in ROWS)
    if limit.adds_up and limit.most >= SLOW_COUNT and not request.config.getoption("all_limits"):
        pytest.skip("give --all-limits")
    with Server(tmp_path, "--postgres-hosts", "127.0.0.1:1", "--query-memory-mib", "8192") as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (PROCESSOR_SECONDS,) * 2)
        world = World(server, ROOT)
        limit.reach(world)
        with pytest.raises((ClientError, QueryError, RefusalError)) as refusal:
            limit.act(world, limit.most + 1)
        assert getattr(refusal.value, "response", {}).get("ResponseMetadata", {}).get("HTTPStatusCode", 400) < 500
        assert is_named(limit, str(refusal.value)), refusal.value
        assert peak_memory_bytes(server) < GIB
