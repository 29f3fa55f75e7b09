"""A query that goes wrong fails alone."""

import os
import signal
from pathlib import Path

import pytest

from support.athena import Athena
from support.checks import eventually
from support.server import Server
from support.workers import busy_worker, status_of, workers

NUMBERS = "UNNEST(sequence(1, 10000))"
ENDLESS = f"SELECT max(a * b + c) FROM {NUMBERS} x(a), {NUMBERS} y(b), {NUMBERS} z(c)"
# A million different texts of 200 bytes.
MANY_TEXTS = f"""
    SELECT count(*) FROM (
        SELECT DISTINCT CAST(a * 1000 + b AS varchar) || '{"x" * 200}' AS text
        FROM {NUMBERS} x(a), UNNEST(sequence(1, 100)) y(b))"""


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_worker_starts_on_first_use_without_secrets_and_is_used_again(own_server):
    athena = Athena(own_server)
    athena.run("SHOW DATABASES")
    assert workers(own_server) == []
    assert "libduckdb" not in Path(f"/proc/{own_server.process.pid}/maps").read_text()
    assert athena.value("SELECT 1") == 1
    [worker] = workers(own_server)
    assert athena.error("SELECT 1 / 0").startswith("DIVISION_BY_ZERO: ")
    assert athena.value("SELECT 2") == 2
    assert workers(own_server) == [worker]

    variables = Path(f"/proc/{worker}/environ").read_text().split("\0")
    assert {variable.partition("=")[0] for variable in variables if variable} <= {"TZ", "LD_LIBRARY_PATH"}
    opened = [str(link.readlink()) for link in Path(f"/proc/{worker}/fd").iterdir()]
    assert sum(name.startswith("socket:") for name in opened) == 1
    assert not any(str(own_server.data) in name for name in opened)


def test_a_crash_and_a_cancellation_end_one_query_and_its_worker(own_server):
    athena = Athena(own_server)
    crashed = athena.start(ENDLESS)
    os.kill(busy_worker(own_server), signal.SIGTRAP)  # A sanitizer would report the usual ones.
    reason = athena.wait(crashed)["Status"]["StateChangeReason"]
    assert reason == "GENERIC_INTERNAL_ERROR: The query's worker process died (Trace/breakpoint trap)"

    cancelled = athena.start(ENDLESS)
    worker = busy_worker(own_server)
    assert athena.value("SELECT 1") == 1
    athena.client.stop_query_execution(QueryExecutionId=cancelled)
    assert athena.wait(cancelled)["Status"]["State"] == "CANCELLED"
    eventually(lambda: status_of(worker) is None)

    [idle] = workers(own_server)
    os.kill(idle, signal.SIGKILL)
    eventually(lambda: status_of(idle) is None and len(list(Path(f"/proc/{idle}/task").iterdir())) == 1)
    assert athena.value("SELECT 2") == 2


def test_workers_die_with_the_server_and_the_next_start_clears_their_files(own_server):
    athena = Athena(own_server)
    athena.start(ENDLESS)
    worker = busy_worker(own_server)
    own_server.kill()
    eventually(lambda: status_of(worker) is None)
    assert len(list((own_server.data / "scratch").iterdir())) == 1
    own_server.start()
    assert list((own_server.data / "scratch").iterdir()) == []


def test_a_query_times_out(tmp_path):
    with Server(tmp_path, "--query-seconds", "1") as server:
        assert Athena(server).error(ENDLESS).startswith("EXCEEDED_TIME_LIMIT: ")
        eventually(lambda: workers(server) == [])


def test_a_query_spills_and_what_cannot_spill_fails(tmp_path):
    with Server(tmp_path, "--query-memory-mib", "128") as server:
        athena = Athena(server)
        assert athena.value(MANY_TEXTS) == 1_000_000
        for hungry in [
            f"SELECT cardinality(array_agg(CAST(a * b AS varchar))) FROM {NUMBERS} x(a), {NUMBERS} y(b)",
            f"SELECT max(rpad('', 1000000 + CAST(a AS integer), 'x')) FROM {NUMBERS} x(a)",
        ]:
            assert athena.error(hungry).startswith("EXCEEDED_LOCAL_MEMORY_LIMIT: ")
            assert athena.value("SELECT 1") == 1
        eventually(lambda: files_in(server.data / "scratch") == [])


def test_spilling_has_a_limit(tmp_path):
    with Server(tmp_path, "--query-memory-mib", "128", "--query-spill-mib", "1") as server:
        assert Athena(server).error(MANY_TEXTS).startswith("EXCEEDED_SPILL_LIMIT: ")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("SELECT (SELECT a FROM (VALUES 1, 2) t(a))", "SUBQUERY_MULTIPLE_ROWS"),
        ("SELECT a + 1 FROM (VALUES 2147483647) t(a)", "NUMERIC_VALUE_OUT_OF_RANGE"),
        ("SELECT map(ARRAY[1, 1], ARRAY[1, 2])", "INVALID_FUNCTION_ARGUMENT"),
        # The error comes after the first batches.
        (f"SELECT 1 / (a * b - 1000000) FROM UNNEST(sequence(1, 1000)) x(a), {NUMBERS} y(b)", "DIVISION_BY_ZERO"),
    ],
)
def test_errors_have_trinos_names_and_none_of_duckdbs_text(athena, query, name):
    reason = athena.error(query)
    assert reason.startswith(f"{name}: ")
    assert "\n" not in reason
    assert "Error:" not in reason
