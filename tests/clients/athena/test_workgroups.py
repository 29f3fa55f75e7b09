import pytest

from support.athena import ENDLESS, QueryError
from support.checks import refused
from support.server import ACCOUNT, REGION


def configuration(client, name):
    return client.get_work_group(WorkGroup=name)["WorkGroup"]["Configuration"]


def update(client, name, **updates):
    client.update_work_group(WorkGroup=name, ConfigurationUpdates=updates)


def test_every_region_has_primary_among_its_workgroups(server):
    client = server.client("athena", "af-south-1")

    def names():
        pages = [client.list_work_groups(MaxResults=1)]
        while "NextToken" in pages[-1]:
            pages.append(client.list_work_groups(MaxResults=1, NextToken=pages[-1]["NextToken"]))
        return [group["Name"] for page in pages for group in page["WorkGroups"]]

    assert names() == ["primary"]
    for name in ("z", "a", "b"):
        client.create_work_group(Name=name)
    assert names() == ["a", "b", "primary", "z"]
    client.update_work_group(WorkGroup="primary", Description="Ours")
    assert names() == ["a", "b", "primary", "z"]
    assert client.get_work_group(WorkGroup="primary")["WorkGroup"]["Description"] == "Ours"
    with refused("InvalidRequestException", "already"):
        client.create_work_group(Name="primary")
    with refused("InvalidRequestException", "cannot be deleted"):
        client.delete_work_group(WorkGroup="primary")
    with refused("InvalidRequestException", "not a workgroup's name"):
        client.create_work_group(Name="a/b")


def test_the_output_location_is_a_default_unless_it_is_enforced(athena, client, workgroup, bucket):
    def folder(**options):
        execution = athena.run("SELECT 1", WorkGroup=workgroup, **options).execution
        location = execution["ResultConfiguration"].get("OutputLocation")
        return location and location.split("/")[3]

    own = {"ResultConfiguration": {"OutputLocation": f"s3://{bucket}/own/"}}
    assert (folder(), folder(**own)) == (None, "own")
    update(client, workgroup, ResultConfigurationUpdates={"OutputLocation": f"s3://{bucket}/team/"})
    assert configuration(client, workgroup)["ResultConfiguration"] == {"OutputLocation": f"s3://{bucket}/team/"}
    assert (folder(), folder(**own)) == ("team", "team")
    update(client, workgroup, EnforceWorkGroupConfiguration=False)
    assert (folder(), folder(**own)) == ("team", "own")

    managed = {"ManagedQueryResultsConfigurationUpdates": {"Enabled": True}}
    with refused("InvalidRequestException", "both"):
        update(client, workgroup, **managed)
    update(client, workgroup, ResultConfigurationUpdates={"RemoveOutputLocation": True}, **managed)
    assert folder() is None
    with pytest.raises(QueryError, match="managed query results"):
        folder(**own)


def test_a_disabled_workgroup_starts_nothing_new(athena, client, workgroup):
    repeatable = {"WorkGroup": workgroup, "ClientRequestToken": workgroup}
    earlier = athena.start("SELECT 1", **repeatable)
    client.update_work_group(WorkGroup=workgroup, State="DISABLED")
    assert "disabled" in athena.error("SELECT 1", WorkGroup=workgroup)
    assert athena.start("SELECT 1", **repeatable) == earlier


def test_a_statement_that_would_scan_past_the_cutoff_fails(athena, client, workgroup):
    numbers = "UNNEST(sequence(1, 1200))"
    athena.run(f"CREATE TABLE t AS SELECT x, random() AS noise FROM {numbers} a(x), {numbers} b(y)")
    update(client, workgroup, BytesScannedCutoffPerQuery=10_000_000)
    assert athena.error("SELECT min(noise) FROM t", WorkGroup=workgroup).startswith("EXCEEDED_SCAN_LIMIT")
    assert athena.error("DELETE FROM t WHERE noise < 0.5", WorkGroup=workgroup).startswith("EXCEEDED_SCAN_LIMIT")
    assert athena.value("SELECT count(*) FROM t") == 1200 * 1200
    assert athena.value("SELECT max(x) FROM t", WorkGroup=workgroup) == 1200
    update(client, workgroup, RemoveBytesScannedCutoffPerQuery=True)
    assert athena.value("SELECT min(noise) FROM t", WorkGroup=workgroup) >= 0


@pytest.mark.parametrize(
    "setting",
    [
        {"PublishCloudWatchMetricsEnabled": True},
        {"RequesterPaysEnabled": True},
        {"EnableMinimumEncryptionConfiguration": True},
        {"ExecutionRole": f"arn:aws:iam::{ACCOUNT}:role/spark"},
        {"EngineVersion": {"SelectedEngineVersion": "PySpark engine version 3"}},
        {"CustomerContentEncryptionConfiguration": {"KmsKey": "alias/key"}},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(client, workgroup, setting):
    [name] = setting
    with refused("InvalidRequestException", name):
        client.create_work_group(Name=workgroup + "-2", Configuration=setting)
    with refused("InvalidRequestException", name):
        update(client, workgroup, EnforceWorkGroupConfiguration=False, **setting)
    assert configuration(client, workgroup)["EnforceWorkGroupConfiguration"]


def test_deleting_takes_the_contents_along_only_when_asked(server, athena, client, workgroup):
    resource = {"ResourceARN": f"arn:aws:athena:{REGION}:{ACCOUNT}:workgroup/{workgroup}"}
    client.tag_resource(**resource, Tags=[{"Key": "a", "Value": "1"}, {"Key": "b", "Value": "2"}])
    client.untag_resource(**resource, TagKeys=["a"])
    assert client.list_tags_for_resource(**resource)["Tags"] == [{"Key": "b", "Value": "2"}]
    athena.run("PREPARE one FROM SELECT 1", WorkGroup=workgroup)
    done = athena.run("SELECT 1", WorkGroup=workgroup).execution["QueryExecutionId"]
    with refused("InvalidRequestException", "not empty"):
        client.delete_work_group(WorkGroup=workgroup)
    running = athena.start(ENDLESS, WorkGroup=workgroup)
    with refused("InvalidRequestException", "under way"):
        client.delete_work_group(WorkGroup=workgroup, RecursiveDeleteOption=True)
    client.stop_query_execution(QueryExecutionId=running)
    athena.wait(running)

    client.delete_work_group(WorkGroup=workgroup, RecursiveDeleteOption=True)
    assert not (server.data / "query-results" / done).exists()
    client.create_work_group(Name=workgroup)
    assert client.list_query_executions(WorkGroup=workgroup)["QueryExecutionIds"] == []
    assert client.list_prepared_statements(WorkGroup=workgroup)["PreparedStatements"] == []
    assert client.list_tags_for_resource(**resource)["Tags"] == []


def test_sql_and_the_api_share_a_workgroups_prepared_statements(athena, client, workgroup):
    here = {"WorkGroup": workgroup}
    athena.run("CREATE TABLE t (id int)")
    client.create_prepared_statement(StatementName="put", QueryStatement="INSERT INTO t VALUES ?", **here)
    athena.run("PREPARE take FROM SELECT id + ? FROM t", **here)
    put = athena.run("EXECUTE put", ExecutionParameters=["40"], **here)
    assert (put.execution["SubstatementType"], put.update_count) == ("INSERT", 1)
    assert athena.value("EXECUTE take USING 2", **here) == 42
    assert "NOT_FOUND" in athena.error("EXECUTE take USING 2")

    client.update_prepared_statement(StatementName="take", QueryStatement="SELECT 7", Description="Seven", **here)
    assert athena.value("EXECUTE take", **here) == 7
    assert client.get_prepared_statement(StatementName="take", **here)["PreparedStatement"]["Description"] == "Seven"
    first = client.list_prepared_statements(MaxResults=1, **here)
    second = client.list_prepared_statements(NextToken=first["NextToken"], **here)
    assert [one["StatementName"] for page in (first, second) for one in page["PreparedStatements"]] == ["put", "take"]

    athena.run("DEALLOCATE PREPARE put", **here)
    batch = client.batch_get_prepared_statement(PreparedStatementNames=["put", "take"], **here)
    assert [one["QueryStatement"] for one in batch["PreparedStatements"]] == ["SELECT 7"]
    assert [one["StatementName"] for one in batch["UnprocessedPreparedStatementNames"]] == ["put"]
    client.delete_prepared_statement(StatementName="take", **here)
    for operation in (client.get_prepared_statement, client.delete_prepared_statement):
        with refused("ResourceNotFoundException"):
            operation(StatementName="take", **here)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("taken", "SELECT 2", "already exists"),
        ("1st", "SELECT 1", "name"),
        ("p", "SELECT FROM", "SYNTAX_ERROR"),
        ("p", "EXECUTE p", "cannot be prepared"),
    ],
)
def test_a_bad_prepared_statement_is_refused(client, workgroup, name, text, complaint):
    client.create_prepared_statement(StatementName="taken", QueryStatement="SELECT 1", WorkGroup=workgroup)
    with refused("InvalidRequestException", complaint):
        client.create_prepared_statement(StatementName=name, QueryStatement=text, WorkGroup=workgroup)
