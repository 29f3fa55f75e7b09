"""Promoting a replica, fencing the old source, and failing back."""

import json

import pytest

from support.replication import Site, assert_mirrors
from support.rest import ok, set_properties, set_ref


@pytest.fixture(params=["one server", "two"])
def sites(request):
    """A source with the rows 1 and 2, and its replica."""
    pair = request.getfixturevalue("pair") if request.param == "two" else None
    source, standby = (pair.near, pair.far) if pair else map(request.getfixturevalue, ("tokyo", "osaka"))
    source.create()
    source.insert(1)
    source.insert(2)
    source.replicate(standby, table="orders")
    source.replicated()
    return source, standby


def test_promotion_needs_no_source_and_prints_the_last_commit(pair):
    near, far = pair.near, pair.far
    near.create()
    near.replicate(far)
    near.insert(1)
    near.replicated()
    held = near.rest.load()
    pair.cut()
    near.insert(2)
    near.server.kill()

    printed = far.firn("promote").stdout
    assert held["metadata-location"] in printed
    assert f"snapshot {held['metadata']['current-snapshot-id']}" in printed
    assert far.firn("promote").stdout == printed
    assert "managedByService" not in far.s3tables.get_table(**far.table())
    far.insert(3)
    far.sql.run("OPTIMIZE orders REWRITE DATA USING BIN_PACK")

    pair.mend()
    near.server.start()
    near.failure("fenced")
    assert far.ids() == [1, 3]
    assert "wait" not in near.expire()


def test_an_idle_source_learns_that_it_is_fenced(sites):
    source, standby = sites
    standby.firn("promote")
    source.failure("fenced")


def test_a_round_trip_copies_only_the_difference(sites):
    source, standby = sites
    warehouse = source.metadata()["location"].removeprefix("s3://")

    def files():
        listed = source.s3.list_objects_v2(Bucket=warehouse)["Contents"]
        return {(one["Key"], one["ETag"]) for one in listed if not one["Key"].endswith(".json")}

    before = files()
    standby.firn("promote")
    standby.insert(3)
    standby.replicate(source, table="orders")
    standby.replicated()
    assert_mirrors(source, standby)
    assert before < files()
    assert len(files() - before) == 3
    assert "read-only replica" in source.sql.error("INSERT INTO orders (id) VALUES 9")

    # The first rule is in force again.
    source.firn("promote")
    source.sql.run("DELETE FROM orders WHERE id = 1")
    source.replicated()
    assert_mirrors(standby, source)
    assert standby.ids() == [2, 3]


def test_diverged_histories_wait_for_the_operator(sites):
    source, standby = sites
    standby.firn("promote")
    source.sql.run("ALTER TABLE orders ADD COLUMNS (lost int)")
    source.sql.run("ALTER TABLE orders ADD COLUMNS (also_lost int)")
    source.insert(3, 4)
    lost = source.snapshots()[-1]
    standby.sql.run("ALTER TABLE orders ADD COLUMNS (kept string)")
    standby.insert(5)
    standby.replicate(source, table="orders")

    message = standby.failure("diverged")
    assert f"snapshot {lost} (append" in message
    assert f"firn demote {source.name}.shop.orders --discard" in message
    shown = source.firn("demote").stdout
    assert "2 rows added" in shown
    assert "schema" in shown
    source.insert(6)
    assert source.ids() == [1, 2, 3, 4, 6]

    [table] = json.loads(source.firn("demote", "orders", "--discard", "--json").stdout)["tables"]
    assert (table["new_source"], len(table["losses"])) == (standby.table_arn(), 3)
    standby.replicated()
    assert_mirrors(source, standby)
    assert source.ids() == [1, 2, 5]


@pytest.mark.parametrize(
    ("change", "loss"),
    [
        (lambda site: ok(site.rest.commit(set_ref(site.snapshots()[0]))), "a rollback"),
        (lambda site: ok(site.rest.commit(set_ref(site.snapshots()[0], "audit", "tag"))), "tags"),
        (lambda site: ok(site.rest.commit(set_properties(owner="ann"))), "properties"),
        (lambda site: (site.insert(3), site.expire()), "snapshots have expired"),
        (lambda site: site.expire(), None),
    ],
    ids=["rollback", "tag", "property", "expired", "maintenance"],
)
def test_only_maintenance_is_given_up_unasked(tokyo, osaka, change, loss):
    tokyo.create()
    tokyo.replicate(osaka, table="orders")
    tokyo.insert(1)
    tokyo.insert(2)
    tokyo.replicated()
    osaka.firn("promote")
    change(tokyo)
    osaka.replicate(tokyo, table="orders")
    if loss:
        osaka.failure(loss)
        tokyo.firn("demote", "orders", "--discard")
    osaka.replicated()
    assert (tokyo.ids(), tokyo.snapshots()) == ([1, 2], osaka.snapshots())
    assert not tokyo.check()["problems"]


def test_a_promoted_bucket_takes_nothing_more_from_its_source(tokyo, osaka):
    token = tokyo.replicate(osaka)
    for name in ("first", "second"):
        tokyo.create(name)
        tokyo.replicated(name)
    assert osaka.firn("promote", None).stdout.count("is writable") == 2
    tokyo.create("late")
    tokyo.failure("fenced", "late")
    osaka.insert(1, name="second")

    tokyo.s3tables.delete_table_bucket_replication(**tokyo.bucket, versionToken=token)
    token = osaka.replicate(tokyo)
    for name in ("first", "second"):
        osaka.replicated(name)
    assert tokyo.ids("second") == [1]

    tokyo.firn("promote", None)
    osaka.s3tables.delete_table_bucket_replication(**osaka.bucket, versionToken=token)
    tokyo.replicate(osaka)
    for name in ("first", "second", "late"):
        tokyo.replicated(name)


@pytest.mark.parametrize("third_is", ["behind", "ahead", "promoted"])
def test_another_replica_follows_the_promoted_one(server, tokyo, osaka, third_is):
    seoul = Site(server, "ap-northeast-2", namespace=False)
    tokyo.create()
    tokyo.insert(1)
    token = tokyo.replicate(osaka, seoul)
    tokyo.replicated()
    tokyo.s3tables.delete_table_bucket_replication(**tokyo.bucket, versionToken=token)
    token = tokyo.replicate(osaka if third_is == "behind" else seoul)
    tokyo.insert(2)
    tokyo.replicated()
    osaka.firn("promote")
    if third_is == "promoted":
        seoul.firn("promote")
    osaka.insert(3)
    osaka.replicate(seoul)
    if third_is != "behind":
        osaka.failure(f"would lose: snapshot {tokyo.snapshots()[-1]}")
        seoul.firn("demote", None, "--discard")
    osaka.replicated()
    assert_mirrors(seoul, osaka)

    tokyo.s3tables.delete_table_bucket_replication(**tokyo.bucket, versionToken=token)
    tokyo.replicate(seoul)
    tokyo.failure("fenced")


def test_only_a_replica_with_a_commit_can_be_promoted(tokyo, osaka):
    tokyo.s3tables.create_table(**tokyo.table(), format="ICEBERG")
    tokyo.replicate(osaka)
    tokyo.replicated()
    assert "is not a replica" in tokyo.firn("promote", check=False).stderr
    assert "holds no replica" in tokyo.firn("promote", None, check=False).stderr
    assert "no commit has reached" in osaka.firn("promote", check=False).stderr
    whole = osaka.firn("promote", None, check=False)
    assert (whole.returncode, "stays a replica" in whole.stdout) == (1, True)
    assert "No promoted copy" in tokyo.firn("demote", "orders", "--discard").stdout
