"""AWS's operations that configure maintenance and report on it."""

import pyarrow as pa
import pytest

from support.checks import refused

COMPACTION, SNAPSHOTS, REMOVAL = "icebergCompaction", "icebergSnapshotManagement", "icebergUnreferencedFileRemoval"


def value(kind, status=None, **settings):
    return ({"status": status} if status else {}) | ({"settings": {kind: settings}} if settings else {})


@pytest.fixture
def table(catalog, lake):
    catalog.create_table("shop.orders", pa.schema([("id", pa.int64()), ("at", pa.timestamp("us"))]))
    return {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}


@pytest.fixture
def unchecked(server):
    return server.client("s3tables", parameter_validation=False)


def test_a_put_merges_into_the_defaults(s3tables, table):
    assert s3tables.get_table_maintenance_configuration(**table)["configuration"] == {
        COMPACTION: value(COMPACTION, "enabled", targetFileSizeMB=512, strategy="auto"),
        SNAPSHOTS: value(SNAPSHOTS, "enabled", minSnapshotsToKeep=1, maxSnapshotAgeHours=120),
    }
    token = s3tables.get_table(**table)["versionToken"]
    for kind, given in [
        (COMPACTION, value(COMPACTION, targetFileSizeMB=64)),
        (COMPACTION, value(COMPACTION, strategy="binpack")),
        (SNAPSHOTS, value(SNAPSHOTS, "disabled", minSnapshotsToKeep=3)),
        (SNAPSHOTS, value(SNAPSHOTS, maxSnapshotAgeHours=2**31 - 1)),
    ]:
        s3tables.put_table_maintenance_configuration(**table, type=kind, value=given)
    assert s3tables.get_table_maintenance_configuration(**table)["configuration"] == {
        COMPACTION: value(COMPACTION, "enabled", targetFileSizeMB=64, strategy="binpack"),
        SNAPSHOTS: value(SNAPSHOTS, "disabled", minSnapshotsToKeep=3, maxSnapshotAgeHours=2**31 - 1),
    }
    assert s3tables.get_table(**table)["versionToken"] == token


@pytest.mark.parametrize(
    ("kind", "given", "cause"),
    [
        (COMPACTION, value(COMPACTION, targetFileSizeMB=63), "from 64 to 512"),
        (COMPACTION, value(COMPACTION, targetFileSizeMB=513), "from 64 to 512"),
        (COMPACTION, value(COMPACTION, strategy="shuffle"), "must be auto"),
        (COMPACTION, value(COMPACTION, strategy="sort"), "need a sort order"),
        (COMPACTION, value(COMPACTION, "disabled", strategy="z-order"), "need a sort order"),
        (COMPACTION, value(SNAPSHOTS, minSnapshotsToKeep=2), SNAPSHOTS),
        (COMPACTION, value(COMPACTION, "paused"), "enabled or disabled"),
        (SNAPSHOTS, value(SNAPSHOTS, "disabled", minSnapshotsToKeep=0), "minSnapshotsToKeep must be from 1"),
        (REMOVAL, value(REMOVAL, "disabled"), "the type must be"),
    ],
)
def test_a_wrong_setting_is_refused_and_changes_nothing(unchecked, table, kind, given, cause):
    before = unchecked.get_table_maintenance_configuration(**table)["configuration"]
    with refused("BadRequestException", cause):
        unchecked.put_table_maintenance_configuration(**table, type=kind, value=given)
    assert unchecked.get_table_maintenance_configuration(**table)["configuration"] == before


def test_removal_is_set_on_the_bucket(unchecked, lake):
    put = unchecked.put_table_bucket_maintenance_configuration
    put(tableBucketARN=lake, type=REMOVAL, value=value(REMOVAL, nonCurrentDays=1))
    with refused("ValidationException", "unreferencedDays"):
        put(tableBucketARN=lake, type=REMOVAL, value=value(REMOVAL, unreferencedDays=0))
    assert unchecked.get_table_bucket_maintenance_configuration(tableBucketARN=lake)["configuration"] == {
        REMOVAL: value(REMOVAL, "enabled", unreferencedDays=3, nonCurrentDays=1)
    }


def test_every_job_shows_as_disabled_where_the_operator_turned_them_off(s3tables, table):
    status = s3tables.get_table_maintenance_job_status(**table)["status"]
    assert status == {kind: {"status": "Disabled"} for kind in (COMPACTION, SNAPSHOTS, REMOVAL)}


def test_record_expiration_needs_days_and_a_timestamp_column(s3tables, catalog, table):
    arn = {"tableArn": s3tables.get_table(**table)["tableARN"]}
    enabled = {"status": "enabled", "settings": {"days": 30}}
    assert s3tables.get_table_record_expiration_configuration(**arn)["configuration"]["status"] == "disabled"
    for column, given, cause in [
        ("", enabled, "needs the table property firn.record-expiration.column"),
        ("id", enabled, "no top-level timestamp or date column"),
        ("at", {"status": "enabled"}, "needs settings.days"),
    ]:
        with catalog.load_table("shop.orders").transaction() as change:
            change.set_properties({"firn.record-expiration.column": column})
        with refused("BadRequestException", cause):
            s3tables.put_table_record_expiration_configuration(**arn, value=given)
    s3tables.put_table_record_expiration_configuration(**arn, value=enabled)
    assert s3tables.get_table_record_expiration_configuration(**arn)["configuration"] == enabled
