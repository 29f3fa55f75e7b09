import json

import pytest

from support.checks import refused
from support.s3_objects import Bucket, Upload


@pytest.fixture
def table(s3tables, lake):
    address = {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    schema = {"fields": [{"name": "id", "type": "long"}]}
    s3tables.create_table(**address, format="ICEBERG", metadata={"iceberg": {"schema": schema}})
    return s3tables.get_table_metadata_location(**address)


@pytest.fixture
def warehouse(s3, table):
    return Bucket(s3, table["warehouseLocation"].removeprefix("s3://"))


@pytest.fixture
def metadata_key(table):
    return table["metadataLocation"].removeprefix(table["warehouseLocation"] + "/")


@pytest.mark.parametrize("batch", [False, True], ids=["single", "batch"])
def test_a_delete_only_hides(server, warehouse, batch):
    warehouse.put("data/file", b"rows")
    if batch:
        warehouse.delete_batch("data/file")
    else:
        warehouse.delete_object(Key="data/file")
    with refused("NoSuchKey"):
        warehouse.read("data/file")
    with refused("NoSuchKey"):
        warehouse.copy_object(Key="copy", CopySource=f"{warehouse.name}/data/file")
    assert warehouse.list_objects_v2(Delimiter="/")["CommonPrefixes"] == [{"Prefix": "metadata/"}]
    assert (warehouse.folder(server) / "data/file").read_bytes() == b"rows"


def test_pages_skip_hidden_objects(warehouse):
    keys = [f"data/{number}" for number in range(10)]
    for key in keys:
        warehouse.put(key)
    warehouse.delete_batch(*keys[:3], *keys[4:7], keys[9])
    pages = warehouse.pages("list_objects_v2", 2, Prefix="data/")
    assert [[entry["Key"] for entry in page["Contents"]] for page in pages] == [["data/3", "data/7"], ["data/8"]]


def test_a_hidden_key_counts_as_absent_for_writes(warehouse):
    old = warehouse.put("data/file", b"old")["ETag"]
    warehouse.delete_object(Key="data/file")
    with refused("NoSuchKey"):
        warehouse.put("data/file", b"new", IfMatch=old)
    warehouse.put("data/file", b"new", IfNoneMatch="*")
    assert (warehouse.keys(Prefix="data/"), warehouse.read("data/file")) == (["data/file"], b"new")


def test_a_late_repeat_of_complete_does_not_bring_back_a_deleted_object(warehouse):
    upload = Upload(warehouse, "data/file", b"rows")
    upload.complete()
    warehouse.delete_object(Key="data/file")
    with refused("NoSuchUpload"):
        upload.complete()
    assert warehouse.keys(Prefix="data/") == []


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda warehouse, key: warehouse.delete_object(Key=key), id="delete"),
        pytest.param(lambda warehouse, key: warehouse.put(key, b"{}"), id="put"),
        pytest.param(lambda warehouse, key: Upload(warehouse, key, b"{}").complete(), id="multipart"),
        pytest.param(
            lambda warehouse, key: warehouse.copy_object(Key=key, CopySource=f"{warehouse.name}/x"), id="copy"
        ),
    ],
)
def test_the_current_metadata_file_cannot_be_changed(warehouse, metadata_key, change):
    warehouse.put("x", b"{}")
    with refused("AccessDenied", "orders"):
        change(warehouse, metadata_key)
    assert "table-uuid" in json.loads(warehouse.read(metadata_key))


def test_a_batch_spares_the_current_metadata_file_and_deletes_the_rest(warehouse, metadata_key):
    warehouse.put("data/file")
    reply = warehouse.delete_batch(metadata_key, "data/file")
    assert [(entry["Key"], entry["Code"]) for entry in reply["Errors"]] == [(metadata_key, "AccessDenied")]
    assert warehouse.keys() == [metadata_key]


def test_a_warehouse_is_not_among_the_ordinary_buckets(s3, warehouse):
    assert s3.list_buckets(Prefix=warehouse.name)["Buckets"] == []
    with refused("AccessDenied"):
        warehouse.delete_bucket()
