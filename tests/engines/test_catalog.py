"""What engines ask of the catalog beyond reading and appending."""

import pytest

from support.engines.table import EVERY_ENGINE, on
from support.rest import VIEWS, ok


@on(*EVERY_ENGINE)
def test_a_table_is_created_from_a_query_renamed_and_dropped(engine, rest, table, new_table):
    engine.sql(f"CREATE TABLE {table} AS SELECT * FROM (VALUES (1, 'tea'), (2, 'rice')) AS t(id, item)")
    renamed = new_table()
    engine.sql(f"ALTER TABLE {table} RENAME TO {renamed if engine.name == 'trino' else renamed.name}")
    assert renamed.agreed("item") == ["tea", "rice"]
    engine.sql(f"DROP TABLE {renamed} {'PURGE' if engine.name == 'spark' else ''}")
    assert not {table.name, renamed.name} & set(rest.table_names())


@on(*EVERY_ENGINE)
def test_a_namespace_is_created_and_dropped(engine, rest):
    engine.sql("CREATE SCHEMA scratch")
    assert ok(rest.get("namespaces"))["namespaces"] == [["scratch"], ["shop"]]
    engine.sql("DROP SCHEMA scratch")
    assert ok(rest.get("namespaces"))["namespaces"] == [["shop"]]


@on("spark", "trino")
def test_a_replaced_table_keeps_its_identity(engine, table):
    engine.sql(f"CREATE TABLE {table} AS SELECT 1 AS id")
    before = table.metadata()
    place = f"WITH (location = '{before['location']}')" if engine.name == "trino" else ""
    engine.sql(f"CREATE OR REPLACE TABLE {table} {place} AS SELECT 'tea' AS item, 2 AS id")
    assert table.agreed_rows() == [{"item": "tea", "id": 2}]
    assert table.metadata()["table-uuid"] == before["table-uuid"]


@on("spark")
def test_a_view_is_created_replaced_and_dropped(engine, rest, table):
    engine.sql(f"CREATE TABLE {table} AS SELECT * FROM (VALUES 1, 2, 3) AS t(id)")
    engine.sql(f"CREATE VIEW shop.report AS SELECT max(id) AS n FROM {table}")
    assert engine.sql("SELECT * FROM shop.report") == [{"n": 3}]
    engine.sql(f"CREATE OR REPLACE VIEW shop.report AS SELECT sum(id) AS total FROM {table}")
    assert engine.sql("SELECT * FROM shop.report") == [{"total": 6}]
    assert ok(rest.get(f"{VIEWS}/report"))["metadata"]["current-version-id"] == 2
    engine.sql("DROP VIEW shop.report")
    assert ok(rest.get(VIEWS))["identifiers"] == []


def stale_merging_append(engine, table, values):
    """Prepares an append with Spark's Iceberg library, and returns the function that sends it, once and unrefreshed."""
    engine.sql(f"ALTER TABLE {table} CREATE BRANCH staging")
    engine.sql(f"INSERT INTO {table}.branch_staging VALUES {values}")
    library = engine.session._jvm.org.apache.iceberg
    loaded = library.spark.Spark3Util.loadIcebergTable(engine.session._jsparkSession, str(table))
    transaction = loaded.newTransaction()
    append = transaction.newAppend()
    append.appendFile(loaded.snapshot("staging").addedDataFiles(loaded.io()).iterator().next())
    append.commit()
    manifests = transaction.table().currentSnapshot().dataManifests(loaded.io())
    assert [(one.addedFilesCount(), one.existingFilesCount()) for one in manifests] == [(1, 2)]
    return lambda: loaded.operations().commit(transaction.startMetadata(), transaction.currentMetadata())


@on("spark")
@pytest.mark.parametrize(("version", "rebases"), [(1, "true"), (2, "true"), (3, "true"), (2, "false")])
def test_a_stale_merging_append_revives_nothing(engine, table, version, rebases):
    properties = {"firn.commit.rebase-appends": rebases, "commit.manifest.min-count-to-merge": 2}
    engine.create(table, "id int", version, properties=properties)
    engine.sql(f"INSERT INTO {table} VALUES 1, 2")
    engine.sql(f"INSERT INTO {table} VALUES 3")
    send = stale_merging_append(engine, table, "4")
    engine.sql(f"DELETE FROM {table} WHERE id IN (1, 3)")
    engine.sql(f"INSERT INTO {table} VALUES 5")
    if rebases == "false":
        with pytest.raises(Exception, match="CommitFailedException"):
            send()
        assert table.agreed() == [2, 5]
        return
    send()
    engine.sql(f"INSERT INTO {table} VALUES 6")
    assert table.agreed() == [2, 4, 5, 6]
    if version == 3:
        assert engine.sql(f"SELECT count(DISTINCT _row_id) AS n FROM {table}") == [{"n": 4}]
