import pytest

from support.checks import refused
from support.s3_objects import SMALLEST_PART, Bucket, Upload, etag

KEY = "from/a b+c%2F?é"


@pytest.fixture
def source(files):
    files.put(KEY, b"content", ContentType="text/plain", Metadata={"kept": "yes"})
    return {"Bucket": files.name, "Key": KEY}


def test_a_copy_in_another_bucket_has_the_content_and_metadata_and_outlives_its_source(s3, files, source):
    other = Bucket(s3, f"{files.name}-2")
    other.create_bucket()
    reply = other.copy_object(Key="copy", CopySource=source, Metadata={"ignored": "yes"})
    files.delete_object(Key=KEY)
    copy = other.get_object(Key="copy")
    assert reply["CopyObjectResult"]["ETag"] == etag(b"content")
    assert (copy["Body"].read(), copy["ContentType"], copy["Metadata"]) == (b"content", "text/plain", {"kept": "yes"})


def test_a_copy_onto_itself_can_replace_the_metadata(files, source):
    files.copy_object(Key=KEY, CopySource=source, MetadataDirective="REPLACE", Metadata={"new": "yes"})
    assert (files.read(KEY), files.head_object(Key=KEY)["Metadata"]) == (b"content", {"new": "yes"})


@pytest.mark.parametrize(
    ("change", "code"),
    [({"Key": "absent"}, "NoSuchKey"), ({"Bucket": "absent"}, "NoSuchBucket"), ({"VersionId": "7"}, "NotImplemented")],
)
def test_a_copy_needs_its_source(files, source, change, code):
    with refused(code):
        files.copy_object(Key="copy", CopySource=source | change)


@pytest.mark.parametrize(
    "condition",
    [
        {"CopySourceIfMatch": '"other"'},
        {"CopySourceIfNoneMatch": etag(b"content")},
        {"CopySourceIfUnmodifiedSince": "2000-01-01"},
    ],
    ids=str,
)
def test_a_false_condition_on_the_source_stops_a_copy(files, source, condition):
    with refused("PreconditionFailed"):
        files.copy_object(Key="copy", CopySource=source, **condition)
    assert files.keys() == [KEY]


def test_parts_can_be_copied_whole_or_by_range(files, source):
    files.put("large", SMALLEST_PART)
    upload = Upload(files, "joined")
    origins = [{"CopySource": source | {"Key": "large"}}, {"CopySource": source, "CopySourceRange": "bytes=1-3"}]
    for number, origin in enumerate(origins, 1):
        result = files.upload_part_copy(**upload.address, PartNumber=number, **origin)["CopyPartResult"]
        upload.parts.append({"PartNumber": number, "ETag": result["ETag"]})
    upload.complete()
    assert etag(files.read("joined")) == etag(SMALLEST_PART + b"ont")


@pytest.mark.parametrize("asked", ["bytes=0-7", "bytes=2-", "bytes=-2", "bytes=3-1", "0-1"])
def test_the_range_of_a_part_copy_must_be_exact(files, source, asked):
    with refused("InvalidArgument"):
        files.upload_part_copy(**Upload(files, "key").address, PartNumber=1, CopySource=source, CopySourceRange=asked)
