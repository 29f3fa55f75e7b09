from datetime import timedelta

import pytest

from support.checks import refused
from support.s3_objects import etag
from support.wire import Connection, Request

BODY = b"0123456789"
PAST, FUTURE = "Sat, 01 Jan 2000 00:00:00 GMT", "Fri, 01 Jan 2100 00:00:00 GMT"


@pytest.fixture
def get(server, files):
    files.put("key", BODY)
    return lambda headers: Request(server, "GET", f"/{files.name}/key", headers=headers).send()


@pytest.mark.parametrize("body", [b"", BODY, bytes(range(256)) * 4096], ids=["empty", "small", "1 MiB"])
def test_an_object_reads_back_as_it_was_written(files, body):
    assert files.put("key", body)["ETag"] == etag(body)
    head = files.head_object(Key="key")
    assert (head["ContentLength"], head["ETag"], head["AcceptRanges"]) == (len(body), etag(body), "bytes")
    assert files.read("key") == body


def test_a_missing_key_is_reported(files):
    files.put("folder/key")
    with refused("NoSuchKey"):
        files.read("folder")
    with refused("404"):
        files.head_object(Key="folder/key/below")


@pytest.mark.parametrize(
    ("asked", "first", "last"),
    [("2-4", 2, 4), ("0-0", 0, 0), ("7-", 7, 9), ("-3", 7, 9), ("-99", 0, 9), ("8-99", 8, 9)],
)
def test_a_range_gives_those_bytes_and_no_checksum(get, asked, first, last):
    reply = get({"range": f"bytes={asked}", "x-amz-checksum-mode": "ENABLED"})
    assert (reply.status, reply.body) == (206, BODY[first : last + 1])
    assert reply.headers["content-range"] == f"bytes {first}-{last}/10"
    assert "x-amz-checksum-crc32" not in reply.headers


@pytest.mark.parametrize("asked", ["10-", "10-20", "-0"])
def test_a_range_outside_the_object_is_refused(get, asked):
    assert get({"range": f"bytes={asked}"}).error == (416, "InvalidRange")


@pytest.mark.parametrize("header", ["bytes=5-2", "bytes=0-1,4-5", "bytes=-", "bytes=a-b", "lines=1-2"])
def test_a_range_that_makes_no_sense_is_ignored(get, header):
    reply = get({"range": header})
    assert (reply.status, reply.body) == (200, BODY)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"if-match": etag(BODY)}, 200),
        ({"if-match": f'"other", {etag(BODY)}'}, 200),
        ({"if-match": '"other"'}, 412),
        ({"if-none-match": etag(BODY)}, 304),
        ({"if-none-match": "*"}, 304),
        ({"if-none-match": '"other"'}, 200),
        ({"if-modified-since": PAST}, 200),
        ({"if-modified-since": "yesterday"}, 200),
        ({"if-unmodified-since": PAST}, 412),
        ({"if-unmodified-since": FUTURE}, 200),
        ({"if-match": etag(BODY), "if-unmodified-since": PAST}, 200),
        ({"if-none-match": etag(BODY), "if-modified-since": PAST}, 304),
        ({"if-range": etag(BODY), "range": "bytes=1-2"}, 206),
        ({"if-range": '"other"', "range": "bytes=1-2"}, 200),
    ],
    ids=str,
)
def test_conditions_decide_the_status_of_a_read(get, headers, status):
    assert get(headers).status == status


def test_an_object_is_unmodified_since_its_own_date(files):
    files.put("key", BODY)
    modified = files.head_object(Key="key")["LastModified"]
    with refused("304"):
        files.read("key", IfModifiedSince=modified)
    assert files.read("key", IfModifiedSince=modified - timedelta(seconds=1), IfUnmodifiedSince=modified) == BODY


def test_a_download_keeps_its_version_while_the_key_is_replaced(server, files):
    old = b"o" * (16 << 20)
    files.put("key", old)
    with Connection(server) as connection:
        connection.send(Request(server, "GET", f"/{files.name}/key").head()).reply_head()
        files.put("key", b"new")
        assert etag(connection.input.read(len(old))) == etag(old)
