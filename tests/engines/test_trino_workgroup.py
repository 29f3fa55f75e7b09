"""An Athena workgroup on a real Trino, which reads and writes through Firn's REST catalog."""

import pytest

from support.athena import QueryError
from support.checks import eventually
from support.engines import trino
from support.ingest import Lake
from support.server import Server

BIG = {"WorkGroup": "big"}
VALUES = """
    true, CAST(id AS tinyint), 1e10 * id, REAL '0.1', nan(), -infinity(), 1.50, 'a"b', X'00ff', NULL, DATE '2026-01-31',
    TIME '01:02:03', TIMESTAMP '2026-01-31 01:02:03', TIMESTAMP '2026-01-31 01:02:03.123456',
    TIMESTAMP '2026-01-31 01:02:03.5 Asia/Tokyo', INTERVAL '1' DAY, INTERVAL '14' MONTH, JSON '{"a": [1]}',
    UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59', ARRAY[1e0, NULL], MAP(ARRAY[DATE '2026-01-31'], ARRAY[ARRAY[X'01']]),
    CAST(ROW(id, 'x') AS row(a bigint, b varchar)), ROW(id, NULL)"""


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workgroup")
    with Server(folder) as server:
        lake = Lake(server)
        with trino.start(server, lake.bucket_arn, folder) as engine:
            server.stop()
            url = f"http://127.0.0.1:{engine.connection.port}"
            server.flags = "--trino", f"workgroup=big url={url} catalog=lake:{lake.bucket_arn}"
            server.start().client("athena").create_work_group(Name="big")
            yield lake, engine


def states(engine):
    """Of the statements that Firn has sent."""
    rows = engine.sql("SELECT state FROM system.runtime.queries WHERE source = 'firn' ORDER BY created")
    return [row["state"] for row in rows]


def test_results_equal_those_of_the_embedded_engine(bound):
    lake, engine = bound
    lake.athena.run("CREATE TABLE one AS SELECT BIGINT '1' AS id")
    query, before = f"SELECT {VALUES} FROM one", len(states(engine))
    here, there = lake.athena.run(query), lake.athena.run(query, **BIG)
    assert (there.text, there.columns) == (here.text, here.columns)
    assert states(engine)[before:] == ["FINISHED"]
    assert lake.athena.error("SELECT 1 / (id - 1) FROM one", **BIG).startswith("DIVISION_BY_ZERO")


def test_changes_are_committed_through_the_catalog(bound):
    lake, engine = bound
    lake.athena.run("CREATE TABLE t (id bigint, n bigint)")
    before = len(states(engine))
    statements = {
        "INSERT INTO t SELECT n, 0 FROM UNNEST(sequence(1, 3000)) s(n)": 3000,
        "UPDATE t SET n = 1 WHERE id <= 10": 10,
        "DELETE FROM t WHERE id > 2500": 500,
        "MERGE INTO t USING (VALUES 1, 0) s(k) ON id = k WHEN MATCHED THEN DELETE"
        " WHEN NOT MATCHED THEN INSERT VALUES (k, 5)": 2,
    }
    assert {statement: lake.athena.run(statement, **BIG).update_count for statement in statements} == statements
    query = "SELECT id, n FROM t ORDER BY id"
    assert lake.athena.rows(query, **BIG) == lake.athena.rows(query) == [tuple(row.values()) for row in lake.scan("t")]
    assert len(states(engine)) == before + 5


def test_stopping_a_query_stops_it_in_trino(bound):
    lake, engine = bound
    athena = lake.athena
    athena.run("CREATE TABLE many AS SELECT n FROM UNNEST(sequence(1, 10000)) s(n)")
    query = athena.start("SELECT max(a.n * b.n + c.n % a.n) FROM many a, many b, many c", **BIG)
    eventually(lambda: "RUNNING" in states(engine))
    athena.client.stop_query_execution(QueryExecutionId=query)
    with pytest.raises(QueryError, match="USER_CANCELED"):
        athena.result(query)
    eventually(lambda: "RUNNING" not in states(engine))
