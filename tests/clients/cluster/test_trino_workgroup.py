"""What Firn sends to Trino, and what it keeps from it. tests/engines has the same with a real Trino."""

import json
import types

import pytest

from support.access import allow, make_user
from support.analysts import Analyst
from support.athena import Athena, QueryError
from support.checks import eventually
from support.proxy import Proxy
from support.server import ACCOUNT, REGION, Server

LAKE = f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/lake"


class Coordinator:
    """Answers with `pages`, of which it repeats the last for as long as that names a next one."""

    def __init__(self):
        self.statements, self.pages, self.cancelled = [], [{}], False

    def __call__(self, request, _):
        page = {}
        if request.command == "POST":
            self.statements.append(" ".join(request.body.decode().split()))
            assert not {"x-trino-catalog", "x-trino-schema"} & {name.lower() for name in request.headers}
            page = {"nextUri": "http://elsewhere.invalid/v1/statement/0"}
        elif request.command == "GET":
            page = self.pages[int(request.path.rpartition("/")[2])]
        else:
            self.cancelled = True
        return (503, {}, b"") if page is None else (200, {}, json.dumps(page).encode())


@pytest.fixture
def trino():
    return Coordinator()


@pytest.fixture
def server(tmp_path, trino):
    with Proxy(types.SimpleNamespace(port=None), trino) as proxy:
        binding = f"workgroup=primary url={proxy.variables['AWS_ENDPOINT_URL']} catalog=ice:{LAKE}"
        with Server(tmp_path, "--trino", binding) as running:
            yield running


@pytest.fixture
def athena(server):
    server.client("s3tables").create_table_bucket(name="lake")
    session = Athena.in_bucket(server, LAKE)
    session.run("CREATE DATABASE shop")
    session.run("CREATE TABLE t AS SELECT 1 AS id, 'eu' AS region")
    return session


def test_tables_get_trinos_names_and_rows_come_back_in_pages(athena, trino):
    trino.pages = [
        {"data": [[7]], "nextUri": "/v1/statement/1"},
        {"data": [[None]], "stats": {"physicalInputBytes": 9}},
    ]
    result = athena.run(
        'WITH u AS (SELECT id FROM "s3tablescatalog/lake" . shop.T) -- FROM t\n'
        "SELECT t.id FROM t, u WHERE 't' <> region;"
    )
    assert (result.rows, result.names, result.execution["Statistics"]["DataScannedInBytes"]) == (
        [(7,), (None,)],
        ["id"],
        9,
    )
    table = '"ice"."shop"."t"'
    assert trino.statements == [f"WITH u AS (SELECT id FROM {table} ) SELECT t.id FROM {table} , u WHERE 't' <> region"]

    trino.pages = [{"updateCount": 4, "data": [[4]]}]
    for statement in "INSERT INTO t SELECT * FROM t", "UPDATE t SET id = 2", "DELETE FROM t WHERE id = 1":
        assert athena.run(statement).update_count == 4
        assert trino.statements[-1].replace(table, "t") == statement


def test_rights_come_first_and_filters_are_applied_here(server, athena, trino):
    stranger = Athena.in_bucket(server, LAKE)
    stranger.client = server.client("athena", keys=make_user(server, allow(["athena:*", "s3tables:Get*"])).keys)
    assert stranger.error("DELETE FROM t").startswith("PERMISSION_DENIED")
    analyst = Analyst(server, athena)
    assert analyst.sql.error("SELECT id FROM t").startswith("PERMISSION_DENIED")
    analyst.show("t", "region = 'us'")
    assert analyst.sql.rows("SELECT id FROM t") == []
    assert trino.statements == []


def test_what_trino_would_not_know_runs_here(server, athena, trino):
    server.client("s3tables").create_table_bucket(name="other")
    athena.run("CREATE DATABASE `s3tablescatalog/other`.shop")
    athena.run('CREATE TABLE "s3tablescatalog/other".shop.t AS SELECT id FROM t')
    athena.run("CREATE VIEW v AS SELECT id FROM t")
    for source in "v", '"t$snapshots"', 't, "s3tablescatalog/other".shop.t u', "(VALUES 1)":
        assert athena.value(f"SELECT count(*) FROM {source}") == 1
    assert athena.value("SELECT id FROM t WHERE id = ?", ExecutionParameters=["1"]) == 1
    assert trino.statements == []


def test_failures_and_cancellation_pass_through(athena, trino):
    failure = {"errorName": "DIVISION_BY_ZERO", "errorType": "USER_ERROR", "message": "Division by zero"}
    trino.pages = [{"error": failure}]
    assert athena.error("SELECT id FROM t") == athena.error("DELETE FROM t") == "DIVISION_BY_ZERO: Division by zero"
    trino.pages = [{"error": failure | {"errorType": "EXTERNAL"}}]
    assert athena.error("DELETE FROM t").startswith("OUTCOME_UNKNOWN")
    trino.pages = [None]
    assert athena.error("SELECT id FROM t").startswith("REMOTE_TASK_ERROR: Trino is not available")

    trino.pages, trino.cancelled, sent = [{"nextUri": "/v1/statement/0"}], False, len(trino.statements)
    query = athena.start("SELECT id FROM t")
    eventually(lambda: len(trino.statements) > sent)
    athena.client.stop_query_execution(QueryExecutionId=query)
    with pytest.raises(QueryError, match="USER_CANCELED"):
        athena.result(query)
    assert trino.cancelled
