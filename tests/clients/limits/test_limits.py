"""Each limit can be reached, and one more is refused with its number, under caps on memory and time."""

import functools
import os
import re
import resource
import subprocess

import pytest
from botocore.exceptions import ClientError

from support.access import ROOT
from support.athena import QueryError
from support.limits import access, ingest, sql, storage
from support.limits.cases import RefusalError
from support.limits.elsewhere import ELSEWHERE
from support.oidc import flags_trusting
from support.server import BINARY, MEMORY_CAP_BYTES, REPOSITORY, SANITIZER_REPORTS, Server
from support.walk.world import ISSUER, World

LIMITS = [*storage.LIMITS, *access.LIMITS, *ingest.LIMITS, *sql.LIMITS]
TABLES = re.findall(r"\| Limit \|\n.*\n((?:\|.*\n)+)", (REPOSITORY / "docs/limits.md").read_text())
ROWS = "".join(TABLES).splitlines()
OTHER_TESTS = sorted({name for names in ELSEWHERE.values() for name in names.split()})
CAP_SECONDS = 120, 120
SLOW_COUNT = 5000


def is_named(limit, text):
    return any(re.search(rf"(?<![\d,]){spelling}(?!,?\d)", text) for spelling in limit.spellings())


def test_every_row_of_the_manual_has_a_test():
    beginnings = tuple(f"| {row}" for row in [*ELSEWHERE, *(limit.row for limit in LIMITS)])
    assert [row for row in ROWS if not row.startswith(beginnings)] == []
    assert [start for start in beginnings if not any(row.startswith(start) for row in ROWS)] == []
    sources = "".join(file.read_text() for file in REPOSITORY.glob("tests/**/test_*.py"))
    assert [name for name in OTHER_TESTS if name.startswith("test_") and f"def {name}(" not in sources] == []


@pytest.mark.parametrize(
    "limit",
    [pytest.param(one, marks=[pytest.mark.slow] * (one.adds_up and one.most >= SLOW_COUNT)) for one in LIMITS],
    ids=lambda limit: f"{limit.row} {limit.most}",
)
def test_a_limit_is_where_the_manual_says(limit, tmp_path):
    assert any(row.startswith(f"| {limit.row}") and is_named(limit, row) for row in ROWS)
    flags = "--postgres-hosts", "127.0.0.1:1", "--query-memory-mib", "8192", *flags_trusting(ISSUER, tmp_path)
    with Server(tmp_path, *flags) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_CPU, CAP_SECONDS)
        world = World(server, ROOT)
        limit.reach(world)
        with pytest.raises((ClientError, QueryError, RefusalError)) as refusal:
            limit.exceed(world)
        assert getattr(refusal.value, "response", {}).get("ResponseMetadata", {}).get("HTTPStatusCode", 400) < 500
        assert is_named(limit, str(refusal.value)), refusal.value


@pytest.mark.parametrize("name", [name for name in OTHER_TESTS if not name.startswith("test_")])
def test_a_unit_test_of_a_limit_keeps_within_the_caps(name):
    command = [BINARY.with_name("firn_tests"), f"--gtest_filter={name}"]
    cap_time = functools.partial(resource.setrlimit, resource.RLIMIT_CPU, CAP_SECONDS)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=cap_time) as process:
        assert "[  PASSED  ] 1 test." in process.stdout.read()
        peak_kib = os.wait4(process.pid, 0)[2].ru_maxrss
    assert peak_kib * 1024 < MEMORY_CAP_BYTES or SANITIZER_REPORTS.exists()
