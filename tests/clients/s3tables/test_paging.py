import uuid

import pytest

from support.checks import refused


def pages(client, operation, member, **arguments):
    paginator = client.get_paginator(operation)
    return [page[member] for page in paginator.paginate(**arguments, PaginationConfig={"PageSize": 2})]


def test_buckets_come_in_pages_and_a_full_last_page_has_no_token(s3tables):
    prefix = f"paged-{uuid.uuid4().hex}-"
    for letter in "dbca":
        s3tables.create_table_bucket(name=prefix + letter)
    found = pages(s3tables, "list_table_buckets", "tableBuckets", prefix=prefix)
    assert [[one["name"][-1] for one in page] for page in found] == [["a", "b"], ["c", "d"]]


def test_a_namespace_prefix_is_literal(s3tables, lake):
    for name in ("a_c", "axb", "a_", "a_b", "a"):
        s3tables.create_namespace(tableBucketARN=lake, namespace=[name])
    found = pages(s3tables, "list_namespaces", "namespaces", tableBucketARN=lake, prefix="a_")
    assert [[one["namespace"][0] for one in page] for page in found] == [["a_", "a_b"], ["a_c"]]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["shop.a", "shop.b", "shop.b2", "shop2.a", "shop2.b"]),
        ({"namespace": "shop"}, ["shop.a", "shop.b", "shop.b2"]),
        ({"prefix": "b"}, ["shop.b", "shop.b2", "shop2.b"]),
        ({"namespace": "shop2", "prefix": "b"}, ["shop2.b"]),
    ],
)
def test_tables_are_listed_in_order_across_pages(s3tables, lake, create_table, filters, expected):
    s3tables.create_namespace(tableBucketARN=lake, namespace=["shop2"])
    for namespace, name in [("shop2", "b"), ("shop", "b2"), ("shop", "b"), ("shop2", "a"), ("shop", "a")]:
        create_table(name, namespace)
    found = pages(s3tables, "list_tables", "tables", tableBucketARN=lake, **filters)
    assert [f"{one['namespace'][0]}.{one['name']}" for page in found for one in page] == expected


def test_a_token_outlives_the_table_that_it_follows(s3tables, lake, create_table):
    first, _ = create_table("a"), create_table("b")
    token = s3tables.list_tables(tableBucketARN=lake, maxTables=1)["continuationToken"]
    s3tables.delete_table(**first)
    assert [one["name"] for one in s3tables.list_tables(tableBucketARN=lake, continuationToken=token)["tables"]] == [
        "b"
    ]


@pytest.mark.parametrize("arguments", [{"maxTables": 0}, {"maxTables": 1001}, {"continuationToken": "nonsense"}])
def test_a_bad_limit_or_token_is_refused(unchecked, lake, arguments):
    with refused("BadRequestException"):
        unchecked.list_tables(tableBucketARN=lake, **arguments)
