import pytest

from support.checks import refused
from support.s3_objects import Bucket, Upload
from support.server import REGION
from support.wire import Request


def test_a_bucket_exists_from_creation_to_deletion(s3, files):
    assert files.head_bucket()["BucketRegion"] == REGION
    assert [entry["Name"] for entry in s3.list_buckets(Prefix=files.name)["Buckets"]] == [files.name]
    files.delete_bucket()
    assert s3.list_buckets(Prefix=files.name)["Buckets"] == []
    with refused("404"):
        files.head_bucket()


def test_creating_a_bucket_again_is_an_error_except_in_the_oldest_region(server, files):
    with refused("BucketAlreadyOwnedByYou"):
        files.create_bucket()
    classic = Bucket.create(server, f"{files.name}-us", region="us-east-1")
    classic.create_bucket()
    assert classic.get_bucket_location()["LocationConstraint"] is None


def test_a_bucket_keeps_its_location_constraint(s3, bucket):
    placed = Bucket(s3, f"{bucket}-ap")
    placed.create_bucket(CreateBucketConfiguration={"LocationConstraint": "ap-south-1"})
    assert placed.get_bucket_location()["LocationConstraint"] == "ap-south-1"
    assert [entry["Name"] for entry in s3.list_buckets(Prefix=bucket, BucketRegion="ap-south-1")["Buckets"]] == [
        placed.name
    ]


def test_buckets_are_listed_in_pages(s3, bucket):
    names = [f"{bucket}-{number}" for number in range(5)]
    for name in reversed(names):
        s3.create_bucket(Bucket=name)
    pages = s3.get_paginator("list_buckets").paginate(Prefix=f"{bucket}-", PaginationConfig={"PageSize": 2})
    assert [[entry["Name"] for entry in page["Buckets"]] for page in pages] == [names[:2], names[2:4], names[4:]]


@pytest.mark.parametrize(
    "name", ["ab", "a" * 64, "Upper", "under_score", "-edge", "a..b", "127.0.0.1", "..", "a%2Fb", "mine--table-s3"]
)
def test_a_bad_bucket_name_is_refused(server, name):
    assert Request(server, "PUT", f"/{name}").send().error == (400, "InvalidBucketName")


def test_the_paths_of_other_apis_are_usable_as_bucket_names(own_server):
    s3 = own_server.client("s3")
    for name in ["buckets", "tables", "iceberg", "metrics", "healthz"]:
        files = Bucket(s3, name)
        files.create_bucket()
        files.put("v1/config", b"mine")
        assert (files.keys(), files.read("v1/config")) == (["v1/config"], b"mine")


def test_only_an_empty_bucket_can_be_deleted(files):
    files.put("deep/down/key")
    with refused("BucketNotEmpty"):
        files.delete_bucket()
    files.delete_object(Key="deep/down/key")
    files.delete_bucket()


def test_open_uploads_do_not_outlive_their_bucket(files):
    upload = Upload(files, "key", b"part")
    files.delete_bucket()
    files.create_bucket()
    with refused("NoSuchUpload"):
        upload.complete()


@pytest.mark.parametrize(
    ("method", "rest"),
    [("GET", ""), ("DELETE", ""), ("GET", "/k"), ("PUT", "/k"), ("DELETE", "/k"), ("POST", "/k?uploads")],
)
def test_a_missing_bucket_is_reported(server, method, rest):
    assert Request(server, method, f"/never-created{rest}").send().error == (404, "NoSuchBucket")
