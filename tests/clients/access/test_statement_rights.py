"""What each statement asks of its caller, in IAM's actions and in Lake Formation's permissions."""

import pytest

from support.access import allow, make_user, set_rights, unique
from support.analysts import Analyst, acting_as
from support.athena import Athena

READ = ["GetTableMetadataLocation", "GetTableData"]
COMMIT = ["UpdateTableMetadataLocation", "PutTableData", "GetTableData"]
CREATE = ["CreateTable", "PutTableData"]
CHANGE = sorted({*READ, *COMMIT})
MERGE = "MERGE INTO t USING (VALUES 1) s(x) ON id = x WHEN MATCHED THEN UPDATE SET n = 5"

# In an order in which all succeed.
ACTIONS = {
    "SELECT * FROM t": READ,
    'SELECT * FROM "t$files"': READ,
    "EXPLAIN SELECT * FROM t": READ,
    "DESCRIBE t": READ,
    "SHOW CREATE TABLE t": READ,
    "SHOW TABLES": ["ListTables"],
    "SHOW DATABASES": ["ListNamespaces"],
    "INSERT INTO t VALUES (3, 3)": COMMIT,
    "UPDATE t SET n = 0": CHANGE,
    MERGE: CHANGE,
    "DELETE FROM t WHERE id = 2": CHANGE,
    "ALTER TABLE t ADD COLUMNS (more int)": COMMIT,
    "OPTIMIZE t REWRITE DATA USING BIN_PACK": COMMIT,
    "VACUUM t": COMMIT,
    "CREATE TABLE u (id int)": CREATE,
    "CREATE TABLE c AS SELECT * FROM t": CREATE + READ,
    "CREATE VIEW v AS SELECT * FROM t": CREATE + READ,
    "ALTER TABLE u RENAME TO w": ["RenameTable"],
    "DROP VIEW v": ["DeleteTable"],
    "DROP TABLE t": ["DeleteTable"],
    "CREATE DATABASE d": ["CreateNamespace"],
    "DROP DATABASE d": ["DeleteNamespace"],
}
PERMISSIONS = {
    "SELECT * FROM t": ["SELECT"],
    "INSERT INTO t VALUES (3, 3)": ["INSERT"],
    "INSERT INTO t SELECT * FROM t": ["INSERT", "SELECT"],
    "DELETE FROM t WHERE id = 2": ["DELETE", "SELECT"],
    "UPDATE t SET n = 0": ["INSERT", "DELETE", "SELECT"],
    MERGE: ["INSERT", "DELETE", "SELECT"],
    "ALTER TABLE t ADD COLUMNS (more int)": ["ALTER"],
    "DROP TABLE t": ["DROP"],
}


@pytest.fixture
def table(athena):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 1), (2, 2)) v(id, n)")


def is_denied(session, statement):
    return session.error(statement).startswith("PERMISSION_DENIED")


def test_each_statement_needs_exactly_its_actions(server, athena, table):
    user = make_user(server)
    session = acting_as(server, athena, user.keys)
    for statement, actions in ACTIONS.items():
        for missing in actions:
            all_but = {"Effect": "Allow", "NotAction": f"s3tables:{missing}", "Resource": "*"}
            set_rights(server, user, all_but)
            reason = session.error(statement)
            assert reason.startswith("PERMISSION_DENIED"), statement
            assert f"s3tables:{missing}" in reason, statement
        set_rights(server, user, allow(["athena:*", *(f"s3tables:{action}" for action in actions)]))
        session.run(statement)


def test_each_statement_needs_exactly_its_permissions(server, athena, table):
    def holding(permissions):
        analyst = Analyst(server, athena)
        analyst.grant("t", *permissions)
        return analyst.sql

    every = {"SELECT", "INSERT", "DELETE", "ALTER", "DROP", "DESCRIBE"}
    all_but = {missing: holding(every - {missing}) for missing in every}
    for statement, permissions in PERMISSIONS.items():
        for missing in permissions:
            assert is_denied(all_but[missing], statement), (statement, missing)
        holding(permissions).run(statement)


def test_a_filtered_principal_changes_no_row_of_the_table(server, athena, table):
    analyst = Analyst(server, athena)
    analyst.show("t", "id = 1")
    analyst.grant("t", "INSERT", "DELETE", "ALTER")
    for statement in (
        "UPDATE t SET n = 0",
        "DELETE FROM t",
        "EXPLAIN DELETE FROM t",
        MERGE,
        "OPTIMIZE t REWRITE DATA USING BIN_PACK",
        "VACUUM t",
        "ALTER TABLE t SET TBLPROPERTIES ('schema.name-mapping.default' = '[]')",
    ):
        assert is_denied(analyst.sql, statement), statement
    assert analyst.sql.run("INSERT INTO t SELECT id + 10, n FROM t").update_count == 1
    assert athena.rows("SELECT * FROM t ORDER BY id") == [(1, 1), (2, 2), (11, 1)]


def test_in_the_default_catalog_statements_need_rights_to_the_files(server, bucket):
    athena = Athena(server, database=unique("db").replace("-", "_"))
    athena.run(f"CREATE DATABASE {athena.database}")
    athena.run(f"CREATE TABLE t WITH (location = 's3://{bucket}/t') AS SELECT 1 AS id, 1 AS n")
    user = make_user(server, allow(["athena:*", "glue:*"]))
    session = acting_as(server, athena, user.keys)
    assert is_denied(session, "SELECT * FROM t")

    set_rights(server, user, allow(["athena:*", "glue:*", "s3:GetObject"]))
    assert session.rows("SELECT * FROM t") == [(1, 1)]
    changes = [
        "INSERT INTO t VALUES (2, 2)",
        "DELETE FROM t WHERE id = 1",
        "OPTIMIZE t REWRITE DATA USING BIN_PACK",
        "VACUUM t",
        f"CREATE TABLE u WITH (location = 's3://{bucket}/u') AS SELECT 1 AS id",
        "DROP TABLE t",
    ]
    assert [statement for statement in changes if not is_denied(session, statement)] == []
    set_rights(server, user, allow(["athena:*", "glue:*", "s3:*"]))
    for statement in changes:
        session.run(statement)


def test_a_policy_can_allow_tables_only_through_athena(server, athena, lake, table):
    via_athena = {"ForAnyValue:StringEquals": {"aws:CalledVia": "athena.amazonaws.com"}}
    user = make_user(server, allow("athena:*"), allow("s3tables:*", Condition=via_athena))
    assert acting_as(server, athena, user.keys).value("SELECT count(*) FROM t") == 2
    s3tables = server.client("s3tables", keys=user.keys)
    with pytest.raises(s3tables.exceptions.AccessDeniedException):
        s3tables.get_table_metadata_location(tableBucketARN=lake, namespace="shop", name="t")
