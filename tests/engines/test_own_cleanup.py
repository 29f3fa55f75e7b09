"""Spark's own clean-up works, although the S3 API guards the files that a table needs."""

import time
from datetime import UTC, datetime

import pytest

from support.engines.table import on
from support.rest import bucket_and_key
from support.s3_objects import Bucket


@pytest.fixture
def warehouse(s3, engine, table):
    """That of a table with the row 3, and a history in which it had others."""
    engine.create(table, "id int")
    engine.sql(f"INSERT INTO {table} VALUES 1, 2")
    engine.sql(f"DELETE FROM {table} WHERE id = 1")
    engine.sql(f"INSERT OVERWRITE {table} VALUES 3")
    return Bucket(s3, bucket_and_key(table.metadata()["location"])["Bucket"])


@on("spark")
def test_expire_snapshots_deletes_what_it_frees(engine, table, warehouse):
    now = f"TIMESTAMP '{datetime.now(UTC).isoformat()}'"
    [counts] = engine.sql(f"CALL system.expire_snapshots(table => '{table}', older_than => {now})")
    assert (counts["deleted_data_files_count"], counts["deleted_manifest_lists_count"]) == (1, 2)
    assert len(warehouse.keys(Prefix="data/")) == len(warehouse.keys(Prefix="metadata/snap-")) == 1
    assert table.agreed() == [3]


@on("spark")
def test_remove_orphan_files_deletes_only_orphans(engine, table, warehouse):
    needed = warehouse.keys()
    warehouse.put("data/orphan.parquet")
    # The procedure takes no age under a day, but the action behind it does.
    session, library = engine.session._jsparkSession, engine.session._jvm.org.apache.iceberg.spark
    loaded = library.Spark3Util.loadIcebergTable(session, str(table))
    for folder in ["data", "metadata"]:  # Iceberg 1.11 fails on a location that is a whole bucket.
        action = library.actions.SparkActions.get(session).deleteOrphanFiles(loaded).usePrefixListing(True)
        action.location(f"s3://{warehouse.name}/{folder}").olderThan(time.time_ns() // 1_000_000 + 1000).execute()
    assert warehouse.keys() == needed
    assert table.agreed() == [3]


@on("spark")
def test_a_purging_drop_deletes_all_and_can_be_undone(engine, table, warehouse):
    engine.sql(f"DROP TABLE {table} PURGE")
    assert warehouse.keys() == []
    table.firn("undrop")
    assert table.agreed() == [3]
