"""Storage classes and encryption: set on a bucket, inherited by its tables."""

import uuid

import pyarrow as pa
import pytest

from support.checks import refused
from support.rest import bucket_and_key
from support.server import ACCOUNT, REGION

STANDARD, TIERING = {"storageClass": "STANDARD"}, {"storageClass": "INTELLIGENT_TIERING"}
AES = {"sseAlgorithm": "AES256"}
KMS = {"sseAlgorithm": "aws:kms", "kmsKeyArn": f"arn:aws:kms:{REGION}:{ACCOUNT}:key/{uuid.uuid4()}"}
SCHEMA = pa.schema([("id", pa.int64())])


def class_of(s3tables, lake, name):
    return s3tables.get_table_storage_class(tableBucketARN=lake, namespace="shop", name=name)[
        "storageClassConfiguration"
    ]


def test_the_defaults_are_standard_and_aes256(s3tables, lake, orders):
    assert s3tables.get_table_bucket_storage_class(tableBucketARN=lake)["storageClassConfiguration"] == STANDARD
    assert s3tables.get_table_bucket_encryption(tableBucketARN=lake)["encryptionConfiguration"] == AES
    assert class_of(s3tables, lake, "orders") == STANDARD
    assert s3tables.get_table_encryption(**orders)["encryptionConfiguration"] == AES


def test_a_bucket_is_created_with_its_settings_and_a_successor_without_them(s3tables):
    name = f"lake-{uuid.uuid4().hex}"
    arn = s3tables.create_table_bucket(name=name, storageClassConfiguration=TIERING, encryptionConfiguration=AES)["arn"]
    assert s3tables.get_table_bucket_storage_class(tableBucketARN=arn)["storageClassConfiguration"] == TIERING
    with refused("ConflictException"):
        s3tables.create_table_bucket(name=name, storageClassConfiguration=STANDARD)
    assert s3tables.get_table_bucket_storage_class(tableBucketARN=arn)["storageClassConfiguration"] == TIERING
    s3tables.delete_table_bucket_encryption(tableBucketARN=arn)

    s3tables.delete_table_bucket(tableBucketARN=arn)
    s3tables.create_table_bucket(name=name)
    assert s3tables.get_table_bucket_storage_class(tableBucketARN=arn)["storageClassConfiguration"] == STANDARD


def test_a_table_keeps_the_class_that_its_bucket_had_at_its_creation(s3tables, catalog, lake, create_table):
    create_table("before")
    s3tables.put_table_bucket_storage_class(tableBucketARN=lake, storageClassConfiguration=TIERING)
    create_table("by_api")
    catalog.create_table("shop.by_rest", SCHEMA)
    with catalog.create_table_transaction("shop.staged", SCHEMA) as change:
        change.append(pa.table({"id": [1]}))
    s3tables.put_table_bucket_storage_class(tableBucketARN=lake, storageClassConfiguration=STANDARD)
    create_table("after")
    catalog.rename_table("shop.by_rest", "shop.renamed")
    names = ["before", "by_api", "renamed", "staged", "after"]
    assert [class_of(s3tables, lake, name) for name in names] == [STANDARD, TIERING, TIERING, TIERING, STANDARD]


@pytest.mark.parametrize(("of_bucket", "own"), [(STANDARD, TIERING), (TIERING, STANDARD)])
def test_a_tables_own_class_wins_and_shows_on_its_objects(s3tables, s3, lake, of_bucket, own):
    s3tables.put_table_bucket_storage_class(tableBucketARN=lake, storageClassConfiguration=of_bucket)
    table = {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    s3tables.create_table(**table, format="ICEBERG", storageClassConfiguration=own, encryptionConfiguration=AES)
    assert class_of(s3tables, lake, "orders") == own

    where = bucket_and_key(s3tables.get_table(**table)["warehouseLocation"] + "/data/file")
    s3.put_object(**where, Body=b"content", StorageClass="STANDARD")
    [listed] = s3.list_objects_v2(Bucket=where["Bucket"])["Contents"]
    assert listed["StorageClass"] == s3.head_object(**where).get("StorageClass", "STANDARD") == own["storageClass"]


def test_only_an_encryption_that_was_set_can_be_deleted(s3tables, lake):
    s3tables.put_table_bucket_encryption(tableBucketARN=lake, encryptionConfiguration=AES)
    s3tables.delete_table_bucket_encryption(tableBucketARN=lake)
    with refused("NotFoundException", "no encryption configuration"):
        s3tables.delete_table_bucket_encryption(tableBucketARN=lake)
    assert s3tables.get_table_bucket_encryption(tableBucketARN=lake)["encryptionConfiguration"] == AES


@pytest.mark.parametrize(
    ("member", "value", "cause"),
    [
        pytest.param(
            "encryptionConfiguration",
            KMS,
            "needs a key service, and this server keeps tables on local disk",
            marks=pytest.mark.embedded,
        ),
        ("encryptionConfiguration", KMS | AES, "kmsKeyArn with aws:kms, and only then"),
        ("encryptionConfiguration", {"sseAlgorithm": "rot13"}, "must be AES256 or aws:kms"),
        ("encryptionConfiguration", {}, "sseAlgorithm"),
        ("storageClassConfiguration", {"storageClass": "GLACIER"}, "must be STANDARD or INTELLIGENT_TIERING"),
        ("storageClassConfiguration", {}, "storageClass"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_with_the_reason(unchecked, lake, member, value, cause):
    put = unchecked.put_table_bucket_encryption if "encryption" in member else unchecked.put_table_bucket_storage_class
    for operation, arguments in [
        (put, {"tableBucketARN": lake}),
        (unchecked.create_table_bucket, {"name": "never-created"}),
        (unchecked.create_table, {"tableBucketARN": lake, "namespace": "shop", "name": "orders", "format": "ICEBERG"}),
    ]:
        with refused("BadRequestException", cause):
            operation(**arguments, **{member: value})
    assert unchecked.list_table_buckets(prefix="never-created")["tableBuckets"] == []
    assert unchecked.list_tables(tableBucketARN=lake)["tables"] == []


def test_what_does_not_exist_has_no_settings(s3tables, lake):
    bucket = {"tableBucketARN": lake + "-absent"}
    table = {"tableBucketARN": lake, "namespace": "shop", "name": "absent"}
    for operation, arguments in [
        (s3tables.get_table_bucket_storage_class, bucket),
        (s3tables.put_table_bucket_storage_class, bucket | {"storageClassConfiguration": TIERING}),
        (s3tables.get_table_bucket_encryption, bucket),
        (s3tables.put_table_bucket_encryption, bucket | {"encryptionConfiguration": AES}),
        (s3tables.delete_table_bucket_encryption, bucket),
        (s3tables.get_table_bucket_metrics_configuration, bucket),
        (s3tables.put_table_bucket_metrics_configuration, bucket),
        (s3tables.delete_table_bucket_metrics_configuration, bucket),
        (s3tables.get_table_storage_class, table),
        (s3tables.get_table_encryption, table),
    ]:
        with refused("NotFoundException", "does not exist"):
            operation(**arguments)
