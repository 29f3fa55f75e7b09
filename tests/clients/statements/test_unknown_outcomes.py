"""A foreign key that is checked at COMMIT stands in for a database that fails then, which leaves a change in doubt."""

import pytest

from support.athena import Athena
from support.checks import eventually
from support.rest import Rest

FAIL_COMMITS = """
    CREATE TABLE absent (id TEXT PRIMARY KEY);
    CREATE TABLE dangling (id TEXT REFERENCES absent DEFERRABLE INITIALLY DEFERRED);
    CREATE TRIGGER doubt AFTER UPDATE OF revision ON tables BEGIN INSERT INTO dangling VALUES (NEW.id); END"""


@pytest.fixture
def athena(own_server):
    athena = Athena.in_bucket(own_server, Rest.in_new_bucket(own_server).arn)
    athena.run("CREATE TABLE t (id int)")
    own_server.change_database(FAIL_COMMITS)
    return athena


def start_and_await_doubt(server, athena, sql):
    """An attempt in doubt keeps its manifest list, so a second list shows that the first attempt has failed."""
    execution_id = athena.start(sql)
    eventually(lambda: len(list(server.data.glob("objects/**/snap-*.avro"))) > 1)
    return execution_id


def test_an_insert_in_doubt_is_tried_again_and_lands_once(own_server, athena):
    insert = start_and_await_doubt(own_server, athena, "INSERT INTO t VALUES 1")
    own_server.change_database("DROP TRIGGER doubt")
    assert athena.result(insert).update_count == 1
    assert athena.rows("SELECT * FROM t") == [(1,)]
    assert athena.rows("""SELECT summary['firn.query-id'] FROM "t$snapshots" """) == [(insert,)]


def test_a_change_that_stays_in_doubt_says_so_and_keeps_its_files(own_server, athena):
    insert = start_and_await_doubt(own_server, athena, "INSERT INTO t VALUES 1")
    athena.client.stop_query_execution(QueryExecutionId=insert)  # CANCELLED would promise that nothing changed.
    for execution_id in (insert, athena.start("ALTER TABLE t ADD COLUMNS (n int)")):
        error = athena.wait(execution_id)["Status"]["AthenaError"]
        assert (error["ErrorMessage"].split(":")[0], error["Retryable"]) == ("OUTCOME_UNKNOWN", False)
    assert len(list(own_server.data.glob("objects/**/*.parquet"))) == 1
    assert athena.rows("SELECT * FROM t") == []
