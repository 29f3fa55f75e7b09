import pytest

from support.checks import refused
from support.server import ACCOUNT


def test_a_namespace_is_described_and_deleted(s3tables, lake):
    shop = s3tables.get_namespace(tableBucketARN=lake, namespace="shop")
    assert (shop["namespace"], shop["createdBy"], shop["ownerAccountId"]) == (["shop"], ACCOUNT, ACCOUNT)
    s3tables.delete_namespace(tableBucketARN=lake, namespace="shop")
    for operation in (s3tables.get_namespace, s3tables.delete_namespace, s3tables.list_tables):
        with refused("NotFoundException"):
            operation(tableBucketARN=lake, namespace="shop")


def test_a_name_is_used_once(s3tables, lake):
    with refused("ConflictException"):
        s3tables.create_namespace(tableBucketARN=lake, namespace=["shop"])


def test_a_table_keeps_its_namespace(s3tables, lake, orders):
    with refused("BadRequestException", "not empty"):
        s3tables.delete_namespace(tableBucketARN=lake, namespace="shop")
    s3tables.delete_table(**orders)
    s3tables.delete_namespace(tableBucketARN=lake, namespace="shop")


@pytest.mark.parametrize(
    "levels", [[], [""], ["Shop"], ["_a"], ["a-b"], ["shop.a"], ["shop", "a"], ["aws_a"], ["a" * 256]]
)
def test_a_bad_name_is_refused(unchecked, lake, levels):
    with refused("BadRequestException"):
        unchecked.create_namespace(tableBucketARN=lake, namespace=levels)
