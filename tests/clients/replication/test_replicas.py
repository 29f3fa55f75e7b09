"""A replica is read-only, and has a retention of its own."""

import pytest

from support.checks import eventually, refused
from support.replication import FAR, Site, assert_mirrors, replicator, rule
from support.rest import BAD_REQUEST, bucket_and_key, column, error_of, ok, set_properties, set_ref, struct, update
from support.server import Server
from support.table_commands import append_ids

SNAPSHOTS = "icebergSnapshotManagement"


@pytest.fixture
def three(tokyo, osaka):
    """The ids of three snapshots that both have."""
    tokyo.create()
    tokyo.replicate(osaka)
    for row in (1, 2, 3):
        tokyo.insert(row)
    tokyo.replicated()
    return tokyo.snapshots()


def keep(site, **settings):
    value = {"status": "enabled", "settings": {SNAPSHOTS: settings}}
    site.s3tables.put_table_maintenance_configuration(**site.table(), type=SNAPSHOTS, value=value)


def test_every_protocol_refuses_to_change_a_replica(server, tokyo, osaka, three):
    described, before = osaka.s3tables.get_table(**osaka.table()), osaka.rest.load()
    file, new = described["metadataLocation"], bucket_and_key(f"{described['warehouseLocation']}/new")
    for change in (set_properties(a="b"), update("remove-snapshots", snapshot_ids=three[:1])):
        assert error_of(osaka.rest.commit(change)) == BAD_REQUEST
    assert error_of(osaka.rest.register(file, overwrite=True)) == BAD_REQUEST
    for statement in [
        "INSERT INTO orders (id) VALUES 4",
        "UPDATE orders SET note = 'a'",
        "DELETE FROM orders",
        "ALTER TABLE orders ADD COLUMNS (a int)",
        "OPTIMIZE orders REWRITE DATA USING BIN_PACK",
        "VACUUM orders",
    ]:
        assert "read-only replica" in osaka.sql.error(statement), statement
    for write in (osaka.s3.put_object, osaka.s3.create_multipart_upload, osaka.s3.delete_object):
        with refused("AccessDenied", "read-only replica"):
            write(**new)
    by_arn, s3tables = {"tableArn": described["tableARN"]}, osaka.s3tables
    for call in [
        lambda: s3tables.update_table_metadata_location(
            **osaka.table(), versionToken=described["versionToken"], metadataLocation=file
        ),
        lambda: s3tables.put_table_replication(**by_arn, configuration=rule(replicator(server).arn, f"{tokyo.arn}-2")),
        lambda: s3tables.get_table_replication_status(**by_arn),
        lambda: s3tables.put_table_maintenance_configuration(
            **osaka.table(), type="icebergCompaction", value={"status": "enabled"}
        ),
    ]:
        with refused("BadRequestException", "read-only replica"):
            call()
    with refused("InvalidInputException", "read-only replica"):
        server.client("glue", FAR).update_table(
            CatalogId=f"{described['ownerAccountId']}:s3tablescatalog/{osaka.name}",
            DatabaseName="shop",
            TableInput={"Name": "orders", "Parameters": {"table_type": "ICEBERG", "metadata_location": file}},
        )
    osaka.firn("maintain")
    assert osaka.rest.load() == before
    jobs = s3tables.get_table_maintenance_job_status(**osaka.table())["status"]
    assert jobs["icebergCompaction"]["status"] == "Disabled"


def test_a_replica_keeps_what_its_source_expires(tokyo, osaka, three):
    tokyo.expire()
    tokyo.insert(4)
    tokyo.replicated()
    assert not set(three) & set(tokyo.snapshots())
    assert [osaka.ids(f"orders FOR VERSION AS OF {one}") for one in three] == [[1], [1, 2], [1, 2, 3]]
    assert [entry["snapshot-id"] for entry in osaka.metadata()["snapshot-log"]] == osaka.snapshots()
    assert "the replica in " + osaka.arn in "".join(tokyo.sql.lines("VACUUM orders"))


def test_what_a_replica_expires_comes_back_only_for_a_ref(tokyo, osaka, three):
    tokyo.sql.run("DELETE FROM orders WHERE id = 1")
    tokyo.replicated()
    osaka.expire()
    tokyo.insert(4)
    tokyo.replicated()
    assert osaka.snapshots() == tokyo.snapshots()[-2:]

    ok(tokyo.rest.commit(set_ref(three[0], "audit", "tag"), set_ref(three[1])))
    tokyo.replicated()
    assert set(osaka.snapshots()) == set(tokyo.snapshots()) - {three[2]}
    assert (osaka.ids(), osaka.ids("orders FOR VERSION AS OF 'audit'")) == ([1, 2], [1])
    assert not osaka.check()["problems"]


def test_a_replica_begins_with_its_sources_retention_and_then_has_its_own(tokyo, osaka):
    tokyo.create()
    keep(tokyo, minSnapshotsToKeep=7, maxSnapshotAgeHours=9)
    ok(tokyo.rest.commit(set_properties(**{"history.expire.min-snapshots-to-keep": "3"})))
    first = append_ids(tokyo.load(), 1)
    ok(tokyo.rest.commit(set_ref(first, "brief", "tag", max_ref_age_ms=1)))
    for row in (2, 3, 4):
        tokyo.insert(row)
    tokyo.replicate(osaka)
    tokyo.replicated()
    settings = osaka.s3tables.get_table_maintenance_configuration(**osaka.table())["configuration"][SNAPSHOTS]
    assert settings["settings"][SNAPSHOTS] == {"minSnapshotsToKeep": 3, "maxSnapshotAgeHours": 9}
    keep(osaka, minSnapshotsToKeep=1)
    osaka.expire()
    assert osaka.snapshots() == [first, tokyo.snapshots()[-1]]


def test_a_snapshot_that_only_the_replica_has_keeps_its_schema(tokyo, osaka):
    def evolve(name):
        columns = column(1, "id", "long"), column(2, name, "string")
        return update("add-schema", schema=struct(*columns)), update("set-current-schema", schema_id=-1)

    tokyo.create()
    tokyo.replicate(osaka)
    ok(tokyo.rest.commit(*evolve("older")))
    tokyo.insert(1)
    [old] = tokyo.snapshots()
    ok(tokyo.rest.commit(update("set-current-schema", schema_id=0)))
    tokyo.insert(2)
    tokyo.replicated()
    ok(tokyo.rest.commit(update("remove-snapshots", snapshot_ids=[old]), update("remove-schemas", schema_ids=[1])))
    # The source gives the removed schema's id to this one.
    ok(tokyo.rest.commit(*evolve("newer")))
    tokyo.insert(3)
    tokyo.replicated()
    assert osaka.sql.run(f"SELECT * FROM orders FOR VERSION AS OF {old}").names == ["id", "older"]
    assert osaka.sql.run("SELECT * FROM orders").names == ["id", "newer"]


def test_a_spec_that_only_the_replica_uses_is_kept_and_never_mistaken(tokyo, osaka):
    tokyo.create()
    tokyo.replicate(osaka)
    for statement in [
        "ALTER TABLE orders ADD PARTITION FIELD bucket(2, id)",
        "INSERT INTO orders (id) VALUES 1",
        "ALTER TABLE orders DROP PARTITION FIELD bucket(2, id)",
        "DELETE FROM orders",
        "INSERT INTO orders (id) VALUES 2",
    ]:
        tokyo.sql.run(statement)
    tokyo.replicated()
    old = f"orders FOR VERSION AS OF {tokyo.snapshots()[0]} WHERE id = 1"
    tokyo.expire()
    ok(tokyo.rest.commit(update("remove-partition-specs", spec_ids=[1])))
    tokyo.replicated()
    assert osaka.ids(old) == [1]

    tokyo.sql.run("ALTER TABLE orders ADD PARTITION FIELD truncate(1, note)")
    tokyo.failure("given the id 1 to a new partition spec")
    assert osaka.ids(old) == [1]
    osaka.expire()
    tokyo.replicated()


def test_a_deleted_replica_is_made_again(tokyo, osaka, three):
    osaka.s3tables.delete_table(**osaka.table())
    tokyo.insert(4)
    tokyo.replicated()
    assert_mirrors(osaka, tokyo)
    assert osaka.snapshots()[:3] == three


def test_only_the_source_is_compacted(tmp_path):
    with Server(tmp_path, "--automatic-maintenance", "true") as server:
        tokyo, osaka = Site(server), Site(server, FAR, namespace=False)
        tokyo.create()
        tokyo.replicate(osaka)
        for row in range(12):
            tokyo.insert(row)
        eventually(lambda: tokyo.metadata()["snapshots"][-1]["summary"]["operation"] == "replace")
        tokyo.replicated()
        assert osaka.snapshots() == tokyo.snapshots()
        assert osaka.ids() == list(range(12))
