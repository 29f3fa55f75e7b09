"""Glue's operations on integrations and their properties."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from botocore.exceptions import ClientError

from support.access import allow, make_user, policy, set_rights
from support.athena import Athena
from support.checks import refused
from support.ingest import EVERYTHING, GLUE, MAY_AUTHORIZE, MAY_CREATE, Target, becomes, server_reading
from support.server import BINARY, REPOSITORY


def owner(target, table):
    found = target.glue.get_integration_table_properties(ResourceArn=target.arn, TableName=table.name)
    return found["TargetTableConfig"].get("IntegrationArn")


def test_of_racing_creates_one_wins_and_deleting_it_releases_the_pair(target, new_items):
    items = new_items()
    target.configure(items.name, TargetTableName="items")
    assert owner(target, items) is None

    def create(_):
        try:
            return target.integrate(items.table_arn)
        except ClientError as error:
            return error.response["Error"]

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(create, range(8)))
    [winner] = [one for one in outcomes if isinstance(one, str)]
    outcomes.remove(winner)
    assert {(e["Code"], winner in e["Message"], items.name in e["Message"]) for e in outcomes} == {
        ("ConflictException", True, True)
    }
    assert owner(target, items) == winner
    assert len(target.glue.describe_integrations()["Integrations"]) == 1

    items.put_item(Item={"id": "a"})
    target.shows("SELECT id FROM items", [("a",)])
    assert target.glue.delete_integration(IntegrationIdentifier=winner)["Status"] == "DELETING"
    assert owner(target, items) is None
    items.delete_item(Key={"id": "a"})
    items.put_item(Item={"id": "b"})
    assert owner(target, items) is None
    assert target.follow(items.table_arn) == owner(target, items)
    assert target.athena.rows("SELECT id FROM items") == [("b",)]


def test_sources_and_targets_combine_unless_they_would_share_a_table(target, new_items):
    first, second, third, elsewhere = new_items(), new_items(), new_items(), Target(target.server)
    for table in first, third:
        target.configure(table.name, TargetTableName="items")
    arn = target.follow(first.table_arn)
    elsewhere.follow(first.table_arn)
    target.follow(second.table_arn)
    with refused("ConflictException", arn):
        target.integrate(third.table_arn)
    # The bucket's catalog is another way to the same namespace.
    catalog = f"{GLUE}:catalog/s3tablescatalog/{target.name}"
    target.admit(catalog)
    with refused("ConflictException", second.name):
        target.integrate(second.table_arn, TargetArn=catalog, IntegrationConfig={"TargetNamespace": "shop"})


def test_a_buckets_catalog_gets_a_namespace_for_each_integration(target, new_items):
    items, catalog = new_items(), f"{GLUE}:catalog/s3tablescatalog/{target.name}"
    items.put_item(Item={"id": "a"})
    target.admit(catalog)
    arn = target.follow(items.table_arn, TargetArn=catalog)
    namespace = "zetl_" + arn.rpartition(":")[2].replace("-", "")
    assert target.athena.rows(f"SELECT id FROM {namespace}.{items.name}") == [("a",)]


def test_a_glue_database_needs_a_location_and_its_tables_are_maintained(target, new_items):
    items, glue, arn = new_items(), target.glue, f"{GLUE}:database/sales"
    items.put_item(Item={"id": "a"})
    target.admit(arn)
    with refused("ResourceNotFoundException", "sales"):
        target.integrate(items.table_arn, TargetArn=arn)
    glue.create_database(DatabaseInput={"Name": "sales"})
    with refused("ValidationException", "needs a LocationUri"):
        target.integrate(items.table_arn, TargetArn=arn)
    target.server.client("s3").create_bucket(Bucket="sales")
    glue.update_database(Name="sales", DatabaseInput={"Name": "sales", "LocationUri": "s3://sales/db"})
    target.follow(items.table_arn, TargetArn=arn)
    assert Athena(target.server, database="sales").rows(f"SELECT id FROM {items.name}") == [("a",)]
    assert target.server.glue_catalog().load_table(("sales", items.name)).scan().to_arrow()["id"].to_pylist() == ["a"]
    named = {"CatalogId": target.role.account, "DatabaseName": "sales", "TableName": items.name}
    assert glue.get_table_optimizer(**named, Type="compaction")["TableOptimizer"]["configuration"]["enabled"]


def test_creation_names_what_is_missing(target, new_items):
    source, glue = new_items().table_arn, target.glue
    for statement, missing in (MAY_CREATE, "AuthorizeInboundIntegration"), (MAY_AUTHORIZE, "CreateInboundIntegration"):
        glue.put_resource_policy(PolicyInJson=policy(statement))
        with refused("AccessDeniedException", f"does not allow glue:{missing}"):
            target.integrate(source)
    glue.put_resource_policy(PolicyInJson=policy(MAY_CREATE, MAY_AUTHORIZE))
    with refused("ValidationException", "ResourceNotFoundException"):
        target.integrate(source + "_absent")
    user = make_user(target.server, allow("glue:*"))
    with refused("AccessDeniedException", "firn:ReadDynamoDb"):
        target.server.client("glue", keys=user.keys).create_integration(
            IntegrationName="mine", SourceArn=source, TargetArn=target.arn
        )
    glue.delete_integration_resource_property(ResourceArn=target.arn)
    with refused("ValidationException", r"TargetProcessingProperties\.RoleArn"):
        target.integrate(source)
    assert glue.describe_integrations()["Integrations"] == []


def test_a_server_without_dynamodb_says_which_setting_it_lacks(own_server, new_items):
    with refused("ValidationException", "set dynamodb-endpoint"):
        Target(own_server).integrate(new_items().table_arn)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"KmsKeyId": "key"}, "KmsKeyId"),
        ({"DataFilter": "everything"}, "begins with include"),
        ({"DataFilter": "include: /a+/"}, "regular expressions"),
        ({"DataFilter": "include: *, exclude: items_*"}, "leaves out"),
        ({"IntegrationConfig": {"RefreshInterval": "8641"}}, "1 to 8640 minutes"),
        ({"IntegrationConfig": {"SourceProperties": {"a": "b"}}}, "SourceProperties"),
        ({"SourceArn": "arn:aws:rds:eu-west-1:123456789012:cluster:a"}, "must be a DynamoDB table"),
        ({"TargetArn": "arn:aws:redshift:eu-west-1:123456789012:namespace:a"}, "not the ARN of a Glue database"),
        ({"TargetArn": "arn:aws:glue:us-east-1:123456789012:database/a"}, "account and region"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(target, new_items, options, reason):
    with refused("ValidationException", reason):
        target.integrate(new_items().table_arn, **options)


def test_a_lost_right_needs_attention_until_it_is_back(target, new_items):
    items = new_items()
    arn = target.follow(items.table_arn)
    set_rights(target.server, target.role, allow("glue:*"))
    items.put_item(Item={"id": "a"})
    assert "s3tables:" in target.reaches(arn, "NEEDS_ATTENTION")
    assert target.athena.rows(f"SELECT id FROM {items.name}") == []
    set_rights(target.server, target.role, EVERYTHING)
    assert target.reaches(arn, "ACTIVE") == ""
    target.shows(f"SELECT id FROM {items.name}", [("a",)])


def test_a_table_that_is_not_its_copy_is_never_overwritten(target, new_items):
    items = new_items()
    items.put_item(Item={"id": "new"})
    target.athena.run(f"CREATE TABLE {items.name} AS SELECT 'mine' AS id")
    arn = target.integrate(items.table_arn)
    assert "is not a copy of the source table" in target.reaches(arn, "NEEDS_ATTENTION")
    target.athena.run(f"ALTER TABLE {items.name} RENAME TO mine")
    target.shows(f"SELECT id FROM {items.name}", [("new",)])
    assert target.athena.rows("SELECT id FROM mine") == [("mine",)]


def test_a_dropped_target_is_copied_anew(target, new_items):
    items = new_items()
    items.put_item(Item={"id": "a"})
    target.follow(items.table_arn)
    target.athena.run(f"DROP TABLE {items.name}")
    items.put_item(Item={"id": "b"})
    target.shows(f"SELECT id FROM {items.name} ORDER BY id", [("a",), ("b",)])


def test_integrations_are_described_filtered_paged_and_modified(target, new_items):
    glue, sources = target.glue, [new_items().table_arn for _ in range(3)]
    tags = [{"key": "team", "value": "sales"}]
    arns = [target.follow(source, IntegrationName=f"copy-{n}", Tags=tags) for n, source in enumerate(sources)]
    assert target.describe(arns[0])["Tags"] == tags

    def found(**filters):
        reply = glue.describe_integrations(Filters=[{"Name": n, "Values": v} for n, v in filters.items()])
        return {one["IntegrationArn"] for one in reply["Integrations"]}

    assert found(Status=["ACTIVE", "FAILED"]) == set(arns)
    assert found(SourceArn=sources[1:], IntegrationName=["copy-1"]) == {arns[1]}
    with refused("ValidationException", "Colour"):
        found(Colour=["red"])
    first = glue.describe_integrations(MaxRecords=2)
    rest = glue.describe_integrations(Marker=first["Marker"])
    assert [one["IntegrationArn"] for one in first["Integrations"] + rest["Integrations"]] == sorted(arns)
    assert "Marker" not in rest
    assert len(glue.describe_inbound_integrations(TargetArn=target.arn)["InboundIntegrations"]) == 3
    assert glue.describe_inbound_integrations(TargetArn=f"{GLUE}:database/none")["InboundIntegrations"] == []

    change = {"IntegrationName": "new", "Description": "A copy", "IntegrationConfig": {"RefreshInterval": "30"}}
    assert glue.modify_integration(IntegrationIdentifier=arns[0], **change)["Status"] == "MODIFYING"
    target.reaches(arns[0], "ACTIVE")
    assert target.describe(arns[0]).items() >= change.items()
    with refused("ConflictException", "has the name new"):
        glue.modify_integration(IntegrationIdentifier=arns[1], IntegrationName="new")
    with refused("ValidationException", "fixed when"):
        glue.modify_integration(IntegrationIdentifier=arns[1], IntegrationConfig={"ContinuousSync": False})
    target.remove(arns[0])
    with refused("IntegrationNotFoundFault"):
        target.describe(arns[0])


def test_properties_are_stored_listed_and_frozen_while_owned(target, new_items):
    glue, items = target.glue, new_items()
    with refused("ConflictException"):
        target.admit(target.arn)
    [resource] = glue.list_integration_resource_properties()["IntegrationResourcePropertyList"]
    assert (resource["ResourceArn"], resource["TargetProcessingProperties"]) == (
        target.arn,
        {"RoleArn": target.role.arn},
    )
    with refused("ValidationException", "KmsArn"):
        glue.update_integration_resource_property(ResourceArn=target.arn, TargetProcessingProperties={"KmsArn": "a"})

    pair, config = {"ResourceArn": target.arn, "TableName": items.name}, {"TargetTableName": "items"}
    with refused("ResourceNotFoundException"):
        glue.get_integration_table_properties(**pair)
    target.configure(items.name, UnnestSpec="TOPLEVEL")
    target.configure("other")
    glue.update_integration_table_properties(**pair, TargetTableConfig=config)
    arn = target.follow(items.table_arn)
    filters = {"SourceArn": items.table_arn, "SourceTableName": items.name, "TargetTableName": "items"}
    for name, value in filters.items():
        reply = glue.list_integration_table_properties(Filters=[{"Name": name, "Values": [value]}])
        assert reply["IntegrationTablePropertiesList"] == [
            pair | {"TargetTableConfig": config | {"IntegrationArn": arn}}
        ]
    with refused("ValidationException", arn):
        glue.update_integration_table_properties(**pair, TargetTableConfig={"TargetTableName": "renamed"})
    with refused("ValidationException", arn):
        glue.delete_integration_table_properties(**pair)
    target.remove(arn)
    glue.delete_integration_table_properties(**pair)
    assert len(glue.list_integration_table_properties()["IntegrationTablePropertiesList"]) == 1


def test_the_number_of_integrations_has_a_limit(tmp_path, moto_url, new_items):
    with server_reading(moto_url, tmp_path, "--max-integrations", "1") as server:
        target = Target(server)
        target.follow(new_items().table_arn)
        with refused("IntegrationQuotaExceededFault", "limit of 1"):
            target.integrate(new_items().table_arn)


def test_the_walk_through_works_as_typed(tmp_path, moto_url):
    variables = f"PATH={BINARY.parent}{os.pathsep}{os.environ['PATH']}", f"AWS_ENDPOINT_URL_DYNAMODB={moto_url}"
    with server_reading(moto_url, tmp_path) as server:
        printed = server.run("env", *variables, REPOSITORY / "examples/ownership.sh", timeout=600).stdout
        before, status, first, conflict, after, last = printed.splitlines()
        assert (before, status, after, last) == ("None", "CREATING", "None", "CREATING")
        assert "ConflictException" in conflict
        assert first in conflict
        becomes(lambda: Athena(server, database="shop").rows("SELECT order_id FROM orders_copy"), [("a",)])
