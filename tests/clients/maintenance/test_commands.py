"""`firn maintain` and `firn undrop`."""

import json
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pytest
from pyiceberg.transforms import DayTransform

from support.checks import refused
from support.rest import bucket_and_key
from support.table_commands import Commands, append_ids, files_added_by, scan_ids

SCHEMA = pa.schema([("id", pa.int64())])


@pytest.fixture
def firn(server, lake):
    return Commands(server, lake)


@pytest.fixture
def orders(catalog):
    table = catalog.create_table("shop.orders", SCHEMA)
    for row in range(3):
        append_ids(table, row)
    return table


def maintain(firn, *flags):
    runs = json.loads(firn.run("maintain", firn.name("orders"), "--json", *flags).stdout)["runs"]
    return {run["step"]: run for run in runs}


def drop(s3tables, lake):
    s3tables.delete_table(tableBucketARN=lake, namespace="shop", name="orders")


def test_maintain_compacts_then_expires_then_erases(firn, orders, s3):
    [old_file] = files_added_by(orders, orders.current_snapshot().snapshot_id)
    runs = maintain(firn, "--expire-older-than", "0s")
    assert list(runs) == ["compaction", "snapshot-expiry", "file-removal"]
    assert (runs["compaction"]["files_before"], runs["compaction"]["files_after"]) == (3, 1)
    assert runs["snapshot-expiry"]["snapshots_removed"] == 3
    assert scan_ids(orders.refresh()) == [0, 1, 2]
    with refused("NoSuchKey"):
        s3.get_object(**bucket_and_key(old_file))
    firn.check("orders")
    history = firn.run("maintain", firn.name("orders"), "--history").stdout
    assert history.count("compaction: rewrote 3 files") == 2
    assert "compaction: nothing to do" in firn.run("maintain", firn.name("orders")).stdout


def test_without_an_age_the_history_stays(firn, orders):
    first = orders.snapshots()[0].snapshot_id
    maintain(firn)
    assert scan_ids(orders.refresh(), snapshot_id=first) == [0]


def test_a_dry_run_changes_nothing(firn, orders):
    before = orders.metadata_location
    said = firn.run("maintain", firn.name("orders"), "--dry-run", "--expire-older-than", "0s").stdout
    assert "would rewrite 3 files" in said
    assert "would expire 2 snapshots" in said
    assert orders.refresh().metadata_location == before
    assert json.loads(firn.run("maintain", firn.name("orders"), "--history", "--json").stdout)["latest"] == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--expire-older-than", "5"], "such as 0s"),
        (["--expire-older-than", "-1d"], "such as 0s"),
        (["--expire-older-than", ""], "such as 0s"),
        (["--purge", "--expire-older-than", "0s"], "exclude each other"),
        (["--history", "--purge"], "runs nothing"),
    ],
)
def test_bad_usage_is_explained(firn, flags, cause):
    assert cause in firn.run("maintain", firn.name("orders"), *flags, status=2).stderr


def test_a_missing_table_is_named(firn):
    assert "shop.nothing" in firn.run("maintain", firn.name("nothing"), status=1).stderr
    assert "no dropped table" in firn.run("undrop", firn.name("nothing"), status=1).stderr


@pytest.mark.parametrize("kind", [pa.timestamp("us", "UTC"), pa.timestamp("us"), pa.date32()])
@pytest.mark.parametrize("partitioned", [False, True])
def test_old_records_expire_and_nulls_stay(firn, catalog, s3tables, lake, kind, partitioned):
    schema = pa.schema([("id", pa.int64()), ("at", kind)])
    table = catalog.create_table("shop.orders", schema, properties={"firn.record-expiration.column": "at"})
    if partitioned:
        table.update_spec().add_field("at", DayTransform()).commit()
    now = date.today() if kind == pa.date32() else datetime.now(UTC)
    for ages in ({1: 400, 2: 300}, {3: 40, 4: 20, 5: None}, {6: 0}):
        rows = [{"id": row, "at": None if age is None else now - timedelta(age)} for row, age in ages.items()]
        table.append(pa.Table.from_pylist(rows, schema))
    arn = s3tables.get_table(tableBucketARN=lake, namespace="shop", name="orders")["tableARN"]
    s3tables.put_table_record_expiration_configuration(
        tableArn=arn, value={"status": "enabled", "settings": {"days": 30}}
    )
    assert maintain(firn, "--dry-run")["record-expiration"]["rows_removed"] == 3
    assert maintain(firn)["record-expiration"]["rows_removed"] == 3
    assert s3tables.get_table_record_expiration_job_status(tableArn=arn)["metrics"]["deletedRecords"] == 3
    table.append(pa.Table.from_pylist([{"id": 7}], schema))  # From before the expiration.
    assert scan_ids(table.refresh()) == [4, 5, 6, 7]


def test_undrop_brings_back_the_arn_tags_and_settings(firn, orders, s3tables, lake):
    name = {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    arn = s3tables.get_table(**name)["tableARN"]
    s3tables.tag_resource(resourceArn=arn, tags={"team": "sales"})
    s3tables.put_table_maintenance_configuration(**name, type="icebergCompaction", value={"status": "disabled"})
    drop(s3tables, lake)
    assert json.loads(firn.run("undrop", firn.name("orders"), "--json").stdout)["table_arn"] == arn
    assert s3tables.list_tags_for_resource(resourceArn=arn)["tags"] == {"team": "sales"}
    settings = s3tables.get_table_maintenance_configuration(**name)["configuration"]
    assert settings["icebergCompaction"]["status"] == "disabled"
    append_ids(orders, 3)
    assert firn.ids("orders") == [0, 1, 2, 3]


def test_undrop_never_replaces_a_table(firn, orders, catalog, s3tables, lake):
    drop(s3tables, lake)
    append_ids(catalog.create_table("shop.orders", SCHEMA), 9)
    assert "--as" in firn.run("undrop", firn.name("orders"), status=1).stderr
    firn.run("undrop", firn.name("orders"), "--as", firn.name("before"))
    assert (firn.ids("orders"), firn.ids("before")) == ([9], [0, 1, 2])


def test_undrop_outlives_the_namespace_and_the_bucket(firn, orders, s3tables, lake):
    drop(s3tables, lake)
    s3tables.delete_namespace(tableBucketARN=lake, namespace="shop")
    s3tables.delete_table_bucket(tableBucketARN=lake)
    assert "does not exist" in firn.run("undrop", firn.name("orders"), status=1).stderr
    s3tables.create_table_bucket(name=firn.bucket)
    s3tables.create_namespace(tableBucketARN=lake, namespace=["shop"])
    firn.run("undrop", firn.name("orders"))
    assert firn.ids("orders") == [0, 1, 2]


def test_purge_erases_only_the_dropped_table_that_is_named(firn, orders, catalog, s3tables, lake, server):
    assert "no dropped table" in firn.run("maintain", firn.name("orders"), "--purge", status=1).stderr
    first = s3tables.get_table(tableBucketARN=lake, namespace="shop", name="orders")["tableARN"].split("/")[-1]
    warehouse = bucket_and_key(orders.metadata_location)["Bucket"]
    drop(s3tables, lake)
    append_ids(catalog.create_table("shop.orders", SCHEMA), 9)
    drop(s3tables, lake)
    assert f"--id {first}" in firn.run("maintain", firn.name("orders"), "--purge", status=1).stderr
    assert maintain(firn, "--purge", "--id", first)["purge"]["files_before"] >= 10
    assert [file for file in server.data.rglob(f"{warehouse}/**/*") if file.is_file()] == []
    firn.run("undrop", firn.name("orders"))
    assert firn.ids("orders") == [9]
