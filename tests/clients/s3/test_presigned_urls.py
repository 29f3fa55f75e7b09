from datetime import UTC, datetime, timedelta

import pytest

from support.wire import open_url, presign, send_unsigned

KEY = "a b+c/é=%41"


def url_for(files, operation, key=KEY, **parameters):
    return files.s3.generate_presigned_url(operation, {"Bucket": files.name, "Key": key, **parameters}, ExpiresIn=600)


def test_presigned_urls_write_read_and_delete(server, files):
    assert open_url(server, "PUT", url_for(files, "put_object"), b"body").status == 200
    assert files.read(KEY) == open_url(server, "GET", url_for(files, "get_object")).body == b"body"
    assert open_url(server, "DELETE", url_for(files, "delete_object")).status == 204
    assert files.keys() == []


@pytest.mark.parametrize(
    ("method", "old", "new"),
    [
        ("DELETE", "", ""),
        ("GET", "/key?", "/other?"),
        ("GET", "Expires=600", "Expires=601"),
        ("GET", "?", "?response-content-type=text&"),
        ("GET", "Signature=", "Signature=0"),
    ],
)
def test_a_changed_url_is_refused(server, files, method, old, new):
    url = url_for(files, "get_object", "key").replace(old, new)
    assert open_url(server, method, url).error == (403, "SignatureDoesNotMatch")


def test_an_unsigned_header_cannot_turn_an_upload_into_a_copy(server, files):
    files.put("private", b"private")
    headers = {"x-amz-copy-source": f"{files.name}/private"}
    assert open_url(server, "PUT", url_for(files, "put_object"), headers=headers).error == (403, "AccessDenied")


@pytest.mark.parametrize(
    ("age_hours", "life_hours", "error"),
    [
        (2, 1, (403, "AccessDenied")),
        (-2, 3, (403, "RequestTimeTooSkewed")),
        (0, 7 * 24 + 1, (400, "AuthorizationHeaderMalformed")),
        (6 * 24, 7 * 24, (404, "NoSuchKey")),
    ],
    ids=["expired", "not yet valid", "longer than a week", "old but valid"],
)
def test_a_url_is_honoured_only_within_its_life(server, bucket, age_hours, life_hours, error):
    signed_at = datetime.now(UTC) - timedelta(hours=age_hours)
    target = presign(server, "GET", f"/{bucket}/absent", expires=life_hours * 3600, at=signed_at)
    assert send_unsigned(server, "GET", target).error == error


@pytest.mark.parametrize("name", ["x-amz-meta-owner", "X-Amz-Meta-Owner"])
def test_headers_may_travel_in_the_query(server, files, name):
    assert send_unsigned(server, "PUT", presign(server, "PUT", f"/{files.name}/key", {name: "ada"})).status == 200
    assert files.head_object(Key="key")["Metadata"] == {"owner": "ada"}


def test_a_version_2_url_is_refused_with_the_remedy(server, bucket):
    legacy = server.client("s3", signature_version="s3")
    reply = open_url(server, "GET", legacy.generate_presigned_url("get_object", {"Bucket": bucket, "Key": "key"}))
    assert reply.error == (400, "AuthorizationHeaderMalformed")
    assert b"Version 2" in reply.body
    assert b"s3v4" in reply.body
