import re

import pytest

from support.checks import refused
from support.rest import column, download

FLAT = {"fields": [{"name": "id", "type": "long", "required": True}, {"name": "at", "type": "timestamp"}]}


@pytest.fixture
def metadata_of(s3tables, s3):
    return lambda table: download(s3, s3tables.get_table(**table)["metadataLocation"])


def test_a_table_has_aws_shaped_names(s3tables, lake, orders):
    table = s3tables.get_table(**orders)
    warehouse = table["warehouseLocation"]
    assert re.fullmatch(re.escape(lake) + r"/table/[0-9a-f-]{36}", table["tableARN"])
    assert re.fullmatch(r"[0-9a-f]{20}", table["versionToken"])
    assert re.fullmatch(r"s3://[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[a-z0-9]{34}--table-s3", warehouse)
    assert re.fullmatch(warehouse + r"/metadata/00000-[0-9a-f-]{36}\.metadata\.json", table["metadataLocation"])
    assert (table["namespace"], table["name"], table["format"]) == (["shop"], "orders", "ICEBERG")


def test_a_table_is_found_by_arn_or_by_name_but_not_both(s3tables, orders):
    arn = s3tables.get_table(**orders)["tableARN"]
    assert s3tables.get_table(tableArn=arn)["name"] == "orders"
    for arguments in ({}, {"tableArn": arn, **orders}, {"name": "orders"}):
        with refused("BadRequestException"):
            s3tables.get_table(**arguments)


def test_a_flat_schema_becomes_format_2_metadata(create_table, metadata_of):
    metadata = metadata_of(create_table(schema=FLAT, properties={"owner": "ann"}))
    assert metadata["format-version"] == 2
    assert metadata["schemas"][0]["fields"] == [column(1, "id", "long", required=True), column(2, "at", "timestamp")]
    assert metadata["properties"] == {"owner": "ann", "write.parquet.compression-codec": "zstd"}


def test_nested_fields_are_renumbered_and_the_layout_follows(create_table, metadata_of):
    labels = {"type": "list", "element-id": 70, "element": "string", "element-required": False}
    fields = [column(30, "labels", labels), column(20, "id", "long", required=True), column(10, "at", "timestamp")]
    order = {"sourceId": 20, "transform": "identity", "direction": "desc", "nullOrder": "nulls-last"}
    table = create_table(
        schemaV2={"type": "struct", "fields": fields, "identifierFieldIds": [20]},
        partitionSpec={"fields": [{"sourceId": 10, "transform": "day", "name": "day"}]},
        writeOrder={"orderId": 1, "fields": [order]},
    )
    metadata = metadata_of(table)
    (schema,), (spec,), (order,) = metadata["schemas"], metadata["partition-specs"], metadata["sort-orders"]
    assert [field["id"] for field in schema["fields"]] == [1, 2, 3]
    assert schema["fields"][0]["type"]["element-id"] == metadata["last-column-id"] == 4
    assert schema["identifier-field-ids"] == [2]
    assert spec["fields"] == [{"source-id": 3, "field-id": 1000, "transform": "day", "name": "day"}]
    assert order["fields"] == [
        {"source-id": 2, "transform": "identity", "direction": "desc", "null-order": "nulls-last"}
    ]
    assert metadata["default-sort-order-id"] == order["order-id"]


def test_a_table_without_metadata_has_a_warehouse_but_no_pointer(s3tables, create_table):
    table = create_table()
    for reply in (s3tables.get_table(**table), s3tables.get_table_metadata_location(**table)):
        assert "metadataLocation" not in reply
        assert reply["warehouseLocation"].endswith("--table-s3")


BAD_DEFINITIONS = {
    "no schema": {"properties": {"a": "b"}},
    "no fields": {"schema": {"fields": []}},
    "both schemas": {"schema": FLAT, "schemaV2": {"type": "struct", "fields": [column(1, "id", "long")]}},
    "a repeated name": {"schema": {"fields": [{"name": "a", "type": "int"}] * 2}},
    "an unknown type": {"schema": {"fields": [{"name": "a", "type": "varchar"}]}},
    "a type of format 3": {"schema": {"fields": [{"name": "a", "type": "variant"}]}},
    "an unknown source": {
        "schema": FLAT,
        "partitionSpec": {"fields": [{"sourceId": 9, "transform": "day", "name": "d"}]},
    },
    "the day of a long": {
        "schema": FLAT,
        "partitionSpec": {"fields": [{"sourceId": 1, "transform": "day", "name": "d"}]},
    },
    "format 9": {"schema": FLAT, "properties": {"format-version": "9"}},
    "data elsewhere": {"schema": FLAT, "properties": {"write.data.path": "s3://elsewhere/data"}},
}


@pytest.mark.parametrize("case", BAD_DEFINITIONS)
def test_a_bad_definition_creates_nothing(s3tables, lake, create_table, case):
    with refused("BadRequestException"):
        create_table(**BAD_DEFINITIONS[case])
    assert s3tables.list_tables(tableBucketARN=lake)["tables"] == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "ConflictException"),
        ({"namespace": "absent"}, "NotFoundException"),
        ({"name": "other", "format": "DELTA"}, "BadRequestException"),
        *[({"name": name}, "BadRequestException") for name in ("Orders", "_a", "a-b", "a.b", "a" * 256)],
    ],
)
def test_a_creation_is_refused_with_aws_codes(s3tables, orders, arguments, code):
    with refused(code):
        s3tables.create_table(**orders | {"format": "ICEBERG"} | arguments)


def test_a_rename_keeps_the_arn_token_and_files(s3tables, lake, orders):
    before = s3tables.get_table(**orders)
    s3tables.create_namespace(tableBucketARN=lake, namespace=["archive"])
    s3tables.rename_table(**orders, newNamespaceName="archive", newName="aws_old", versionToken=before["versionToken"])
    after = s3tables.get_table(tableArn=before["tableARN"])
    assert (after["namespace"], after["name"]) == (["archive"], "aws_old")
    assert (after["versionToken"], after["metadataLocation"]) == (before["versionToken"], before["metadataLocation"])
    with refused("NotFoundException"):
        s3tables.get_table(**orders)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "BadRequestException"),
        ({"newName": "Bad"}, "BadRequestException"),
        ({"newName": "orders"}, "ConflictException"),
        ({"newName": "taken"}, "ConflictException"),
        ({"newName": "free", "versionToken": "0" * 20}, "ConflictException"),
        ({"newNamespaceName": "absent"}, "NotFoundException"),
    ],
)
def test_a_rename_is_refused_with_aws_codes(s3tables, create_table, orders, arguments, code):
    create_table("taken")
    with refused(code):
        s3tables.rename_table(**orders, **arguments)


def test_a_delete_checks_the_token_and_frees_the_name(s3tables, create_table, orders):
    old = s3tables.get_table(**orders)
    with refused("ConflictException"):
        s3tables.delete_table(**orders, versionToken="0" * 20)
    s3tables.delete_table(**orders, versionToken=old["versionToken"])
    with refused("NotFoundException"):
        s3tables.delete_table(**orders)
    assert s3tables.get_table(**create_table())["warehouseLocation"] != old["warehouseLocation"]
    with refused("NotFoundException"):
        s3tables.get_table(tableArn=old["tableARN"])
