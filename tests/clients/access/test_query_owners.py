"""An execution and its result belong to whoever started it."""

import uuid

import pytest

from support.access import ROOT, allow, assume, make_role, make_user, policy
from support.analysts import acting_as
from support.athena import ENDLESS, Athena
from support.checks import refused

ATHENA = allow("athena:*")


def new_session(server, **options):
    return acting_as(server, Athena(server), make_user(server, ATHENA, **options).keys)


def listed(session):
    return session.client.list_query_executions()["QueryExecutionIds"]


def assert_hidden(session, execution_id):
    client = session.client
    calls = client.get_query_execution, client.get_query_results, client.get_query_runtime_statistics
    for call in (*calls, client.stop_query_execution):
        with refused("AccessDeniedException", "another principal ran the query"):
            call(QueryExecutionId=execution_id)
    batch = client.batch_get_query_execution(QueryExecutionIds=[execution_id])
    assert batch["QueryExecutions"] == []
    assert batch["UnprocessedQueryExecutionIds"][0]["ErrorCode"] == "ACCESS_DENIED"
    assert execution_id not in listed(session)


@pytest.fixture
def ann(server):
    return new_session(server)


def test_others_get_nothing_of_an_execution(server, ann):
    own, roots = ann.start("SELECT 1"), Athena(server).start("SELECT 2")
    assert ann.result(own).rows == [(1,)]
    assert listed(ann) == [own]
    assert_hidden(new_session(server), own)
    assert_hidden(ann, roots)


def test_root_sees_and_stops_all_but_reads_only_its_own(server, ann):
    root, done, endless = Athena(server), ann.run("SELECT 1").execution["QueryExecutionId"], ann.start(ENDLESS)
    assert listed(root)[:2] == [endless, done]
    root.client.stop_query_execution(QueryExecutionId=endless)
    assert root.wait(endless)["Status"]["State"] == "CANCELLED"
    with refused("AccessDeniedException"):
        root.client.get_query_results(QueryExecutionId=done)


def test_tokens_and_reuse_never_cross_principals(server, ann):
    reuse = {"ResultReuseByAgeConfiguration": {"Enabled": True, "MaxAgeInMinutes": 60}}
    options = {"ClientRequestToken": uuid.uuid4().hex, "ResultReuseConfiguration": reuse}
    sessions = ann, new_session(server), Athena(server)
    ids = [session.start("SELECT current_user", **options) for session in sessions]
    assert len({session.result(one).rows[0] for session, one in zip(sessions, ids, strict=True)}) == 3
    assert ann.start("SELECT current_user", **options) == ids[0]


def test_a_namesake_inherits_nothing(server):
    user, iam = make_user(server, ATHENA), server.iam()
    execution_id = acting_as(server, Athena(server), user.keys).run("SELECT 1").execution["QueryExecutionId"]
    iam.delete_access_key(UserName=user.name, AccessKeyId=user.keys[0])
    iam.delete_user_policy(UserName=user.name, PolicyName="own")
    iam.delete_user(UserName=user.name)
    assert_hidden(new_session(server, name=user.name), execution_id)


def test_sessions_of_a_role_share_only_when_they_are_renewals(server):
    role = make_role(server, ATHENA)
    first, second = (make_user(server, allow("sts:AssumeRole")).keys for _ in range(2))

    def session(by=first, **options):
        return acting_as(server, Athena(server), assume(server, role, by, **options))

    execution_id = session().start("SELECT 1")
    assert session().result(execution_id).rows == [(1,)]
    for other in (session(second), session(RoleSessionName="other"), session(Policy=policy(ATHENA))):
        assert_hidden(other, execution_id)


def test_owners_outlive_a_restart_and_records_without_one_are_roots(own_server):
    ann = new_session(own_server)
    kept, old = (ann.run(f"SELECT {n}").execution["QueryExecutionId"] for n in (1, 2))
    own_server.stop()
    own_server.change_database(f"UPDATE executions SET owner = '' WHERE id = '{old}'")
    own_server.start()
    assert ann.result(kept).rows == [(1,)]
    assert listed(ann) == [kept]
    assert_hidden(ann, old)
    assert acting_as(own_server, ann, ROOT.keys).result(old).rows == [(2,)]
