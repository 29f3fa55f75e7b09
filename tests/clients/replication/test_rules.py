"""AWS's API for rules and their status."""

import pytest

from support.checks import eventually, refused
from support.replication import FAR, SERVICE, Site, metric, replicator, rule, statuses
from support.rest import ok, view_definition


@pytest.mark.parametrize("holder", ["table", "table_bucket"])
def test_a_rule_changes_only_with_its_token(server, tokyo, osaka, holder):
    tokyo.create()
    name = {"tableArn": tokyo.table_arn()} if holder == "table" else tokyo.bucket
    put, get, delete = (getattr(tokyo.s3tables, f"{verb}_{holder}_replication") for verb in ("put", "get", "delete"))
    wanted = rule(replicator(server).arn, osaka.arn)
    for call in (lambda: get(**name), lambda: put(**name, versionToken="any", configuration=wanted)):
        with refused("NotFoundException", "no replication configuration"):
            call()

    first = put(**name, configuration=wanted)["versionToken"]
    assert [get(**name)[member] for member in ("versionToken", "configuration")] == [first, wanted]
    with refused("BadRequestException", "give its versionToken"):
        put(**name, configuration=wanted)
    second = put(**name, versionToken=first, configuration=wanted)["versionToken"]
    for stale in (
        lambda: put(**name, versionToken=first, configuration=wanted),
        lambda: delete(**name, versionToken=first),
    ):
        with refused("ConflictException"):
            stale()
    delete(**name, versionToken=second)
    with refused("NotFoundException"):
        tokyo.status()


def test_bad_rules_are_refused_with_the_reason(server, tokyo, osaka):
    role, third = replicator(server).arn, Site(server, "us-west-2")
    osaka.replicate(third)
    third.replicate(tokyo)
    for wanted, reason in [
        (rule(role, tokyo.arn), "its own destination"),
        (rule(role, osaka.arn), "cycle"),
        (rule(role, f"{tokyo.arn}-2", f"{tokyo.arn}-2"), "given twice"),
        (rule(role, *(f"{tokyo.arn}-{number}" for number in range(21))), "1 to 20 destinations"),
        (rule(role, "arn:aws:s3:::ordinary"), "not a table bucket's ARN"),
        (rule("arn:aws:iam::123456789012:user/ann", f"{tokyo.arn}-2"), "role"),
        ({"role": role, "rules": rule(role, osaka.arn)["rules"] * 2}, "exactly one rule"),
    ]:
        with refused("BadRequestException", reason):
            tokyo.s3tables.put_table_bucket_replication(**tokyo.bucket, configuration=wanted)


def test_a_buckets_rule_covers_present_and_future_tables_unless_they_have_their_own(server, tokyo, osaka):
    elsewhere = Site(server, "us-west-2")
    for name in ("present", "special"):
        tokyo.create(name)
    token = tokyo.replicate(elsewhere, table="special")
    tokyo.replicate(osaka)
    tokyo.sql.run("CREATE TABLE future AS SELECT 7 AS id")
    tokyo.s3tables.create_table(**tokyo.table("bare"), format="ICEBERG")
    ok(tokyo.rest.post("namespaces/shop/views", view_definition()))
    for name in ("present", "special", "future", "bare"):
        tokyo.replicated(name)
    listed = osaka.s3tables.list_tables(**osaka.bucket)["tables"]
    assert [(one["name"], one["managedByService"]) for one in listed] == [
        (name, SERVICE) for name in ("bare", "future", "present")
    ]
    assert (osaka.ids("future"), elsewhere.rest.table_names()) == ([7], ["special"])
    with refused("NotFoundException"):
        tokyo.s3tables.get_table_replication(tableArn=tokyo.table_arn("present"))

    tokyo.s3tables.delete_table_replication(tableArn=tokyo.table_arn("special"), versionToken=token)
    assert tokyo.replicated("special")[0]["destinationTableBucketArn"] == osaka.arn


def test_completed_means_that_the_replica_has_the_last_commit(tokyo, osaka):
    tokyo.create()
    tokyo.replicate(osaka)
    for row in range(10):
        tokyo.insert(row)
        [status] = tokyo.replicated()
        assert status["lastSuccessfulReplicatedUpdate"]["metadataLocation"] == tokyo.rest.load()["metadata-location"]
        assert osaka.ids() == list(range(row + 1))
    described = osaka.s3tables.get_table(tableArn=status["destinationTableArn"])
    assert described["managedTableInformation"] == {"replicationInformation": {"sourceTableARN": tokyo.table_arn()}}


def test_destinations_are_independent(server, tokyo):
    sites = [Site(server, FAR, namespace=False) for _ in range(6)]
    absent = sites.pop(2)
    absent.s3tables.delete_table_bucket(**absent.bucket)
    tokyo.create()
    tokyo.replicate(absent, *sites)
    tokyo.insert(1)
    expected = ["failed"] + ["completed"] * 5
    eventually(lambda: [one["replicationStatus"] for one in statuses(tokyo.s3tables, tokyo.table_arn())] == expected)
    assert absent.name in tokyo.status()["failureMessage"]
    assert [site.ids() for site in sites] == [[1]] * 5
    absent.s3tables.create_table_bucket(name=absent.name)
    tokyo.replicated()
    assert absent.ids() == [1]


def test_a_name_clash_overwrites_nothing(server, tokyo):
    osaka = Site(server, FAR)
    for site, row in ((tokyo, 1), (osaka, 2)):
        site.create()
        site.insert(row)
    tokyo.replicate(osaka)
    tokyo.failure("already has shop.orders")
    osaka.s3tables.rename_table(**osaka.table(), newName="own")
    tokyo.replicated()
    assert (osaka.ids(), osaka.ids("own")) == ([1], [2])

    tokyo.sql.run("DROP TABLE orders")
    tokyo.create()
    tokyo.failure("already has shop.orders")
    assert osaka.ids() == [1]


def test_renames_and_nested_namespaces(tokyo, osaka):
    tokyo.create()
    tokyo.replicate(osaka)
    tokyo.replicated()
    tokyo.s3tables.rename_table(**tokyo.table(), newName="sales")
    osaka.s3tables.rename_table(**osaka.table(), newName="copy")
    tokyo.insert(1, name="sales")
    tokyo.replicated("sales")
    assert (osaka.rest.table_names(), osaka.ids("copy")) == (["copy"], [1])

    tokyo.catalog.create_namespace(("shop", "inner"))
    tokyo.catalog.create_table(("shop", "inner", "deep"), tokyo.load("sales").schema())
    eventually(lambda: osaka.catalog.table_exists(("shop", "inner", "deep")))


def test_the_replica_outlives_its_rule_and_its_source(tokyo, osaka):
    tokyo.create()
    tokyo.insert(1)
    token = tokyo.replicate(osaka, table="orders")
    tokyo.replicated()
    tokyo.s3tables.delete_table_replication(tableArn=tokyo.table_arn(), versionToken=token)
    tokyo.insert(2)
    assert osaka.ids() == [1]

    tokyo.replicate(osaka, table="orders")
    tokyo.replicated()
    tokyo.s3tables.delete_table(**tokyo.table())
    tokyo.firn("undrop")
    tokyo.insert(3)
    tokyo.replicated()
    tokyo.s3tables.delete_table(**tokyo.table())
    tokyo.firn("maintain", "orders", "--purge")
    assert osaka.ids() == [1, 2, 3]
    assert "read-only replica" in osaka.sql.error("INSERT INTO orders (id) VALUES 4")


def test_lag_is_on_metrics_unless_the_rule_turns_it_off(server, tokyo, osaka):
    tokyo.create()
    wanted = rule(replicator(server).arn, f"{osaka.arn}-absent", osaka.arn)
    wanted["rules"][0]["destinations"][1]["metrics"] = {"status": "disabled"}
    tokyo.s3tables.put_table_bucket_replication(**tokyo.bucket, configuration=wanted)
    assert tokyo.s3tables.get_table_bucket_replication(**tokyo.bucket)["configuration"] == wanted
    tokyo.failure("absent")
    tokyo.insert(1)
    tokyo.insert(2)
    assert metric(server, "firn_replication_lag_commits", bucket=tokyo.arn, table="shop.orders") == [3]
    assert metric(server, "firn_replication_failed", bucket=tokyo.arn) == [1]
    assert metric(server, "firn_replication_lag_seconds", bucket=tokyo.arn)[0] > 0

    osaka.s3tables.create_table_bucket(name=f"{osaka.name}-absent")
    tokyo.replicated()
    for name in ("lag_commits", "lag_seconds", "failed"):
        assert metric(server, f"firn_replication_{name}", bucket=tokyo.arn) == [0]
