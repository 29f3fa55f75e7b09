import uuid

import pytest

from support.checks import refused
from support.server import ACCOUNT, REGION


def test_a_bucket_is_created_described_and_deleted(s3tables):
    name = f"lake-{uuid.uuid4().hex}"
    arn = s3tables.create_table_bucket(name=name)["arn"]
    assert arn == f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/{name}"
    bucket = s3tables.get_table_bucket(tableBucketARN=arn)
    assert (bucket["name"], bucket["ownerAccountId"], bucket["type"]) == (name, ACCOUNT, "customer")
    with refused("ConflictException"):
        s3tables.create_table_bucket(name=name)

    s3tables.delete_table_bucket(tableBucketARN=arn)
    for operation in (s3tables.get_table_bucket, s3tables.delete_table_bucket, s3tables.list_namespaces):
        with refused("NotFoundException"):
            operation(tableBucketARN=arn)


def test_a_deleted_buckets_name_is_free_for_a_new_one(s3tables):
    name = f"lake-{uuid.uuid4().hex}"
    arn = s3tables.create_table_bucket(name=name, tags={"old": "yes"})["arn"]
    first_id = s3tables.get_table_bucket(tableBucketARN=arn)["tableBucketId"]
    s3tables.delete_table_bucket(tableBucketARN=arn)
    s3tables.create_table_bucket(name=name)
    assert s3tables.get_table_bucket(tableBucketARN=arn)["tableBucketId"] != first_id
    assert s3tables.list_tags_for_resource(resourceArn=arn)["tags"] == {}


def test_even_an_empty_namespace_keeps_its_bucket(s3tables, lake):
    with refused("BadRequestException", "not empty"):
        s3tables.delete_table_bucket(tableBucketARN=lake)


@pytest.mark.parametrize(
    "name",
    [
        *["ab", "a" * 64, "Upper", "under_score", "dot.ted", "-lead", "trail-", "a/b/c", "café"],
        *["xn--a", "sthree-a", "amzn-s3-demo-a", "awsome", "a-s3alias", "a--ol-s3", "a--x-s3", "a--table-s3"],
    ],
)
def test_a_bad_or_reserved_name_is_refused(unchecked, name):
    with refused("BadRequestException"):
        unchecked.create_table_bucket(name=name)


@pytest.mark.parametrize(
    "arn",
    [
        "lake",
        "arn:aws:s3:::lake",
        f"arn:aws:s3tables:{REGION}:12:bucket/lake",
        f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/",
        f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/lake/table/1",
    ],
)
def test_a_malformed_arn_is_refused(s3tables, arn):
    with refused("BadRequestException"):
        s3tables.get_table_bucket(tableBucketARN=arn)


def test_each_region_has_its_own_buckets(server, s3tables, lake):
    name = lake.split("/")[1]
    tokyo = server.client("s3tables", region="ap-northeast-1")
    assert tokyo.list_table_buckets(prefix=name)["tableBuckets"] == []
    with refused("BadRequestException", "region"):
        tokyo.get_table_bucket(tableBucketARN=lake)

    twin = tokyo.create_table_bucket(name=name)["arn"]
    assert twin == lake.replace(REGION, "ap-northeast-1")
    assert tokyo.list_namespaces(tableBucketARN=twin)["namespaces"] == []
    assert [one["arn"] for one in s3tables.list_table_buckets(prefix=name)["tableBuckets"]] == [lake]


@pytest.mark.parametrize("operation", ["get_table_bucket", "delete_table_bucket", "list_namespaces", "list_tables"])
def test_another_accounts_bucket_is_forbidden(s3tables, lake, operation):
    with refused("ForbiddenException"):
        getattr(s3tables, operation)(tableBucketARN=lake.replace(ACCOUNT, "210987654321"))
