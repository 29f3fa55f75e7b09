import pytest

from support.checks import refused
from support.server import ACCOUNT
from support.wire import Request


@pytest.mark.parametrize(
    ("setting", "header"),
    [
        ({"ACL": "public-read"}, "x-amz-acl"),
        ({"GrantRead": "id=someone"}, "x-amz-grant-read"),
        ({"ObjectLockLegalHoldStatus": "ON"}, "x-amz-object-lock-legal-hold"),
        ({"ServerSideEncryption": "aws:kms"}, "x-amz-server-side-encryption"),
        ({"SSECustomerAlgorithm": "AES256", "SSECustomerKey": "k" * 32}, "x-amz-server-side-encryption-customer"),
        ({"StorageClass": "GLACIER"}, "x-amz-storage-class"),
        ({"Tagging": "a=b"}, "x-amz-tagging"),
        ({"WebsiteRedirectLocation": "/other"}, "x-amz-website-redirect-location"),
    ],
)
def test_a_setting_that_would_not_be_honoured_is_refused_by_name(files, setting, header):
    for operation in [files.put_object, files.create_multipart_upload]:
        with refused("NotImplemented", header):
            operation(Key="key", **setting)
    assert files.keys() == []


def test_settings_that_ask_for_the_usual_are_accepted(files):
    files.put("key", b"body", ACL="bucket-owner-full-control", StorageClass="STANDARD", ExpectedBucketOwner=ACCOUNT)
    assert files.read("key", VersionId="null") == b"body"
    assert files.get_object_tagging(Key="key")["TagSet"] == []
    assert "Status" not in files.get_bucket_versioning()


def test_another_expected_owner_is_denied(files):
    with refused("AccessDenied"):
        files.put("key", ExpectedBucketOwner="999999999999")


@pytest.mark.parametrize(
    ("method", "rest", "name"),
    [
        ("PUT", "/key?acl", "acl"),
        ("PUT", "/key?tagging", "tagging"),
        ("DELETE", "/key?tagging", "tagging"),
        ("DELETE", "/key?versionId=7", "versionId"),
        ("PUT", "?versioning", "versioning"),
        ("GET", "?versions", "versions"),
        ("DELETE", "?lifecycle", "lifecycle"),
    ],
)
def test_an_unknown_operation_is_not_taken_for_a_known_one(server, files, method, rest, name):
    files.put("key", b"body")
    reply = Request(server, method, f"/{files.name}{rest}").send()
    assert reply.error == (501, "NotImplemented")
    assert name.encode() in reply.body
    assert files.read("key") == b"body"
