import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.athena import ENDLESS, Athena, QueryError
from support.checks import eventually, refused
from support.server import ACCOUNT, Server


def token():
    return {"ClientRequestToken": str(uuid.uuid4())}


def test_an_execution_tells_what_ran_and_how_long_it_took(athena):
    athena.run("CREATE TABLE t AS SELECT 1 AS id")
    execution = athena.run("SELECT id FROM t").execution
    assert execution["Query"] == "SELECT id FROM t"
    assert execution["QueryExecutionContext"] == {"Catalog": athena.catalog, "Database": "shop"}
    assert (execution["WorkGroup"], execution["ResultConfiguration"]) == ("primary", {})
    status, figures = execution["Status"], execution["Statistics"]
    elapsed = status["CompletionDateTime"] - status["SubmissionDateTime"]
    parts = ("QueryQueue", "EngineExecution", "ServiceProcessing")
    assert sum(figures[f"{part}TimeInMillis"] for part in parts) == figures["TotalExecutionTimeInMillis"]
    assert round(elapsed.total_seconds() * 1000) == figures["TotalExecutionTimeInMillis"]
    assert figures["DataScannedInBytes"] > 0
    runtime = athena.client.get_query_runtime_statistics(QueryExecutionId=execution["QueryExecutionId"])
    assert runtime["QueryRuntimeStatistics"]["Rows"] == {"InputBytes": figures["DataScannedInBytes"], "OutputRows": 1}


def test_statements_have_athenas_types_and_counts(athena):
    for sql, expected in {
        "CREATE TABLE t (id int)": ("DDL", "CREATE_TABLE", None),
        "INSERT INTO t VALUES 1, 2, 3": ("DML", "INSERT", 3),
        "DELETE FROM t WHERE id = 1": ("DML", "DELETE", 1),
        "CREATE TABLE u AS SELECT * FROM t": ("DML", "CREATE_TABLE_AS_SELECT", 2),
        "SELECT * FROM t": ("DML", "SELECT", None),
        "SHOW TABLES": ("UTILITY", "SHOW_TABLES", None),
    }.items():
        result = athena.run(sql)
        assert (
            result.execution["StatementType"],
            result.execution["SubstatementType"],
            result.update_count,
        ) == expected


@pytest.mark.parametrize(
    ("sql", "name", "error_type"),
    [
        ("SELECT * FROM absent", "TABLE_NOT_FOUND", 1110),
        ("SELECT absent", "COLUMN_NOT_FOUND", 1006),
        ("SELECT absent(1)", "FUNCTION_NOT_FOUND", 1303),
        ("SELECT 1 / x FROM (VALUES 0) t(x)", "DIVISION_BY_ZERO", 1001),
    ],
)
def test_a_failure_has_a_name_and_a_number(athena, sql, name, error_type):
    execution_id = athena.start(sql)
    status = athena.wait(execution_id)["Status"]
    reason = status["StateChangeReason"]
    assert (status["State"], reason.split(":")[0]) == ("FAILED", name)
    assert status["AthenaError"] == {
        "ErrorCategory": 2,
        "ErrorType": error_type,
        "Retryable": False,
        "ErrorMessage": reason,
    }
    with refused("InvalidRequestException", "Final query state: FAILED"):
        athena.client.get_query_results(QueryExecutionId=execution_id)


@pytest.mark.parametrize(
    ("request_members", "complaint"),
    [
        ({"QueryString": "SELECT FROM"}, "SYNTAX_ERROR: line 1:8"),
        ({"QueryString": "SELECT 1" + " " * 262144}, "QueryString must have from 1 to 262144"),
        ({"WorkGroup": "absent"}, "WorkGroup absent is not found"),
        ({"EngineVersion": "Athena engine version 2"}, "EngineVersion must be"),
        ({"EngineConfiguration": {}}, "EngineConfiguration is not implemented"),
        ({"ExecutionParameters": ["1" * 1025]}, r"ExecutionParameters\[0\] must have"),
        ({"ResultConfiguration": {"EncryptionConfiguration": {"EncryptionOption": "SSE_S3"}}}, "not implemented"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_request_is_refused_at_once(client, request_members, complaint):
    with refused("InvalidRequestException", complaint):
        client.start_query_execution(**{"QueryString": "SELECT 1"} | request_members)


def test_other_operations_are_refused_by_name(client):
    with refused("InvalidRequestException", "ListCapacityReservations is not implemented"):
        client.list_capacity_reservations()


def test_a_wrong_key_is_refused(server):
    with refused("UnrecognizedClientException"):
        server.client("athena", keys=("AKIAOTHER", "secret")).list_work_groups()
    with refused("InvalidClientTokenId"):
        server.client("sts", keys=("AKIAOTHER", "secret")).get_caller_identity()


def test_sts_tells_the_account(server):
    identity = server.client("sts").get_caller_identity()
    assert (identity["Account"], identity["Arn"]) == (ACCOUNT, f"arn:aws:iam::{ACCOUNT}:root")


def test_parameters_are_values_and_are_not_echoed(athena):
    result = athena.run("SELECT ? + 1, ?", ExecutionParameters=["41", "'it''s; --'"])
    assert result.rows == [(42, "it's; --")]
    assert "ExecutionParameters" not in result.execution
    assert "SYNTAX_ERROR" in athena.error("SELECT ?", ExecutionParameters=["1 FROM t"])


def test_a_result_is_never_reused(athena):
    reuse = {"ResultReuseConfiguration": {"ResultReuseByAgeConfiguration": {"Enabled": True}}}
    first, second = (athena.run("SELECT uuid()", **reuse) for _ in range(2))
    assert first.rows != second.rows
    assert second.execution["Statistics"]["ResultReuseInformation"] == {"ReusedPreviousResult": False}


def test_a_token_runs_its_statement_once(athena):
    athena.run("CREATE TABLE t (id int)")
    same = token()
    with ThreadPoolExecutor(8) as pool:
        [execution_id] = set(pool.map(lambda _: athena.start("INSERT INTO t VALUES 1", **same), range(8)))
    athena.result(execution_id)
    assert athena.start("INSERT INTO t VALUES 1", **same) == execution_id
    assert athena.value("SELECT count(*) FROM t") == 1
    with pytest.raises(QueryError, match="other parameters"):
        athena.start("INSERT INTO t VALUES 2", **same)


def test_executions_are_listed_newest_first_in_their_workgroup(athena, client, workgroup):
    ids = [athena.start(f"SELECT {number}", WorkGroup=workgroup) for number in range(5)]
    athena.run("SELECT 'elsewhere'")
    pages = client.get_paginator("list_query_executions").paginate(
        WorkGroup=workgroup, PaginationConfig={"PageSize": 2}
    )
    assert [page["QueryExecutionIds"] for page in pages] == [ids[:2:-1], ids[2:0:-1], ids[:1]]
    batch = client.batch_get_query_execution(QueryExecutionIds=[ids[1], "absent", ids[0]])
    assert [one["Query"] for one in batch["QueryExecutions"]] == ["SELECT 1", "SELECT 0"]
    assert [one["QueryExecutionId"] for one in batch["UnprocessedQueryExecutionIds"]] == ["absent"]


def test_an_execution_is_unknown_in_another_region(server, athena):
    with refused("InvalidRequestException", "was not found"):
        Athena(server, region="us-west-2").execution(athena.start("SELECT 1"))


def test_statements_queue_and_can_be_stopped_anywhere(tmp_path):
    with Server(tmp_path, "--query-concurrency", "1", "--query-queue", "2") as server:
        athena = Athena(server)
        running, doomed, patient = athena.start(ENDLESS), athena.start("CREATE DATABASE d"), athena.start("SELECT 1")
        with refused("TooManyRequestsException", "1 queries are running and 2 are waiting"):
            athena.start("SELECT 2")
        assert (athena.state(patient), athena.state(running)) == ("QUEUED", "RUNNING")
        with refused("InvalidRequestException", "has not yet finished"):
            athena.client.get_query_results(QueryExecutionId=running)

        for execution_id in (doomed, running, running):
            athena.client.stop_query_execution(QueryExecutionId=execution_id)
            assert athena.wait(execution_id)["Status"]["State"] == "CANCELLED"
        assert athena.result(patient).rows == [(1,)]
        athena.client.stop_query_execution(QueryExecutionId=patient)
        assert athena.state(patient) == "SUCCEEDED"
        assert "d" not in athena.lines("SHOW DATABASES")


def test_a_statement_times_out(tmp_path):
    with Server(tmp_path, "--query-seconds", "1") as server:
        athena = Athena(server)
        status = athena.wait(athena.start(ENDLESS))["Status"]
        assert status["StateChangeReason"].startswith("EXCEEDED_TIME_LIMIT")
        assert status["AthenaError"]["ErrorType"] == 206


def shop_on(server):
    arn = server.client("s3tables").create_table_bucket(name="lake")["arn"]
    athena = Athena.in_bucket(server, arn)
    athena.run("CREATE DATABASE shop")
    athena.run("CREATE TABLE t (id bigint)")
    return athena


def test_after_a_crash_no_token_runs_again(own_server):
    athena = shop_on(own_server)
    statements = [("INSERT INTO t VALUES 1", token()), (f"INSERT INTO t {ENDLESS}", token())]
    done, interrupted = (athena.start(sql, **options) for sql, options in statements)
    athena.result(done)
    own_server.kill()
    own_server.start()

    assert [athena.start(sql, **options) for sql, options in statements] == [done, interrupted]
    assert athena.result(done).update_count == 1
    error = athena.execution(interrupted)["Status"]["AthenaError"]
    assert (error["ErrorMessage"].split(":")[0], error["Retryable"]) == ("OUTCOME_UNKNOWN", False)
    assert athena.value("SELECT count(*) FROM t") == 1


def test_a_stop_ends_what_outlasts_the_drain_and_keeps_results(tmp_path):
    with Server(tmp_path, "--drain-seconds", "0", "--query-concurrency", "1") as server:
        athena = shop_on(server)
        done = athena.run("SELECT 'kept'").execution["QueryExecutionId"]
        unfinished = [athena.start(ENDLESS), athena.start("INSERT INTO t VALUES 1")]
        assert server.stop() == 0
        server.start()

        assert athena.result(done).rows == [("kept",)]
        for execution_id in unfinished:
            error = athena.execution(execution_id)["Status"]["AthenaError"]
            assert (error["ErrorMessage"].split(":")[0], error["Retryable"]) == ("SERVER_SHUTTING_DOWN", True)
        assert athena.value("SELECT count(*) FROM t") == 0


def test_a_draining_server_finishes_what_it_accepted_and_takes_no_more(tmp_path):
    with Server(tmp_path, "--query-concurrency", "1") as server:
        athena = shop_on(server)
        blocker, accepted = athena.start(ENDLESS), athena.start("INSERT INTO t VALUES 1")
        server.process.terminate()

        def turned_away():
            try:
                athena.start("SELECT 1")
            except athena.client.exceptions.TooManyRequestsException as error:
                return "shutting down" in str(error)

        eventually(turned_away)
        athena.client.stop_query_execution(QueryExecutionId=blocker)
        server.process.communicate(timeout=60)
        server.start()
        assert athena.result(accepted).update_count == 1


def test_a_change_succeeds_although_its_result_file_cannot_be_written(tmp_path):
    with Server(tmp_path, "--query-concurrency", "1") as server:
        athena, s3 = shop_on(server), server.client("s3")
        s3.create_bucket(Bucket="results")
        output = {"ResultConfiguration": {"OutputLocation": "s3://results/"}}
        blocker = athena.start(ENDLESS)
        insert, select = (athena.start(sql, **output) for sql in ("INSERT INTO t VALUES 1", "SELECT 1"))
        s3.delete_bucket(Bucket="results")
        athena.client.stop_query_execution(QueryExecutionId=blocker)

        assert "took effect" in athena.wait(insert)["Status"]["StateChangeReason"]
        (server.data / "query-results" / insert).unlink()
        assert athena.result(insert).update_count == 1
        with pytest.raises(QueryError, match="OUTPUT_NOT_WRITTEN: the bucket results does not exist"):
            athena.result(select)


def test_the_aws_command_runs_a_query(server):
    """It speaks JSON 1.1, where boto3 speaks REST-JSON."""

    def aws(*arguments):
        return json.loads(server.run("aws", "athena", *arguments).stdout)

    execution_id = aws("start-query-execution", "--query-string", "SELECT '雪' AS a")["QueryExecutionId"]
    Athena(server).wait(execution_id)
    rows = aws("get-query-results", "--query-execution-id", execution_id)["ResultSet"]["Rows"]
    assert rows == [{"Data": [{"VarCharValue": "a"}]}, {"Data": [{"VarCharValue": "雪"}]}]
    missing = server.run(
        "aws", "athena", "get-database", "--catalog-name", "AwsDataCatalog", "--database-name", "absent", check=False
    )
    assert "(MetadataException)" in missing.stderr
